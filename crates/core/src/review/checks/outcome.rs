//! Decides a check's outcome from its exit code and its share of the output.
//!
//! Invariant: a pass needs proof. It is the check's own exit code, a summary that no unseen line
//! could overturn, or the whole of a silent run.

use super::arguments::is_listed;
use super::blame::{self, Blame};
use super::exits::Exit;
use super::recognition;
use super::shares::Share;
use crate::review::{CheckKind, CheckOutcome};

/// A missed limit is told within this many lines before a summary.
const LIMIT_LINES: usize = 2;
/// Lines that wrappers and agents print around a silent run.
const HARMLESS_STARTS: &[&str] = &[
    "> ",
    "$ ",
    "npm warn",
    "npm WARN",
    "npm notice",
    "Debugger attached.",
    "Waiting for the debugger",
    "(node:",
    "(Use `node",
    "yarn run",
    "Done in",
    "go: downloading",
    "(no output)",
    "(Bash completed with no output)",
    "(empty)",
    "Shell cwd was reset",
    "real",
    "user",
    "sys",
];
const WORDS_OF_TROUBLE: &str =
    "error errors fail fails failed failing failure failures fatal panic cannot ✗ ✘ ❌";

/// `exits` has an entry for each step. `has_ended` is false if the call was stopped or still runs.
pub fn decide(
    share: &Share<'_>,
    all: &[Share<'_>],
    exits: &[Exit],
    has_ended: bool,
) -> CheckOutcome {
    let Share { reading, sight, check, .. } = share;
    let exit = exits[share.position];
    let rivals: Vec<&Share<'_>> = all
        .iter()
        .filter(|other| share.overlaps(other) && exits[other.position] != Exit::NotReached)
        .collect();
    let blame = blame::of(share, &rivals, exits);
    if blame == Blame::Own {
        return CheckOutcome::Failed;
    }
    let is_all_counted = sight.is_whole() || !(reading.counts_each_suite || share.has_many_parts());
    let has_no_tests = check.kind == CheckKind::Test && reading.has_no_tests();
    if has_no_tests && is_all_counted && blame == Blame::NoFailure && exit != Exit::Stopped {
        return CheckOutcome::NoTests;
    }
    match exit {
        Exit::Success => return CheckOutcome::Passed,
        Exit::Failure => return CheckOutcome::Failed,
        Exit::Stopped | Exit::Unknown | Exit::NotReached => {}
    }
    let has_summary = !reading.summaries.is_empty();
    let has_ended = has_ended && exit != Exit::Stopped;
    let is_rivals_failure = rivals.iter().any(|rival| rival.reading.has_failure());
    if !reading.wrapper_failures.is_empty() && rivals.is_empty() {
        return CheckOutcome::Failed;
    }
    let has_trouble = !reading.general_errors.is_empty() || !reading.wrapper_failures.is_empty();
    let may_run_anything = check.runner.is_none() && check.kind != CheckKind::Test;
    if has_trouble && (may_run_anything || !is_rivals_failure || !has_summary) {
        let is_last_word = share.is_alone && has_ended && sight.has_whole_end() && !has_summary;
        return if is_last_word { CheckOutcome::Failed } else { CheckOutcome::Unknown };
    }
    let is_proved = if has_summary {
        is_summary_enough(share, &rivals, has_ended)
    } else {
        has_ended && is_silent_pass(share)
    };
    if is_proved && blame == Blame::NoFailure && !has_no_tests {
        CheckOutcome::Passed
    } else {
        CheckOutcome::Unknown
    }
}

fn is_summary_enough(share: &Share<'_>, rivals: &[&Share<'_>], has_ended: bool) -> bool {
    let Share { reading, sight, check, text, .. } = share;
    // Where several checks print the same summary, there must be one for each.
    let places = |share: &Share<'_>| -> Vec<usize> {
        share.reading.summaries.iter().map(|at| share.range.start + at).collect()
    };
    let own = places(share);
    let sharers = rivals.iter().filter(|rival| places(rival) == own).count();
    if own.len() <= sharers {
        return false;
    }
    // A wrapper may go on to a program that is not known.
    let last = reading.summaries[reading.summaries.len() - 1];
    let after = text[last..].split_once('\n').map_or("", |(_, after)| after);
    if check.runner.is_none() && share.is_alone && sounds_troubled(after) {
        return false;
    }
    if check.runner.is_none() && ends_in_unknown_program(text) {
        return false;
    }
    let first = reading.summaries[0];
    if check.has_limit && !sight.is_whole() {
        let lines_before = text[..first].lines().filter(|line| !line.trim().is_empty()).count();
        if !sight.has_whole_end() || lines_before < LIMIT_LINES {
            return false;
        }
    }
    // Behind a filter, the summary may be that of another command.
    if reading.has_whole_summary
        && (share.is_alone || sight.has_whole_end())
        && check.runner.is_some()
        && !share.has_many_parts()
        && !check.has_limit
    {
        return true;
    }
    if !has_ended || (share.has_many_parts() && !sight.is_whole()) {
        return false;
    }
    if check.has_timeout && (reading.counts_each_suite || share.has_many_parts()) {
        // It may have been stopped in a later suite, unless counts are the last that it printed.
        let last = reading.count_lines.last();
        if last.is_none_or(|&at| text[at..].trim().contains('\n')) {
            return false;
        }
    }
    if sight.is_whole() || (sight.has_whole_end() && reading.has_final_summary) {
        return true;
    }
    let telltales = if reading.has_whole_summary { &["1 failed"][..] } else { &reading.telltales };
    if check.kind != CheckKind::Test && !share.is_alone {
        return false;
    }
    (reading.has_final_summary || !sight.lacks_start) && sight.would_show(telltales)
}

/// True if a package manager has printed a script of several commands, whose last is not a check.
/// That one may have failed without a word.
fn ends_in_unknown_program(text: &str) -> bool {
    let mut scripts =
        text.lines().filter_map(|line| line.strip_prefix("> ").or(line.strip_prefix("$ ")));
    scripts.any(|script| {
        let Some((_, last)) = script.rsplit_once(" && ") else { return false };
        let words: Vec<String> = last.split_whitespace().map(str::to_owned).collect();
        recognition::recognize(&words, &[]).is_none()
    })
}

fn is_silent_pass(share: &Share<'_>) -> bool {
    let Share { sight, check, step, .. } = share;
    if !share.is_quiet() || check.has_timeout || (step.is_detached && !share.is_alone) {
        return false;
    }
    if check.announces_failure {
        return sight.has_whole_end();
    }
    if !sight.is_whole() {
        return false;
    }
    if share.is_alone && !check.runner.is_some_and(|runner| runner.output.may_warn) {
        let is_harmless = |line: &str| {
            line.is_empty() || HARMLESS_STARTS.iter().any(|start| line.starts_with(start))
        };
        // A script may fail in silence. A package manager names what it runs.
        let is_named = check.runner.is_some()
            || share.own_text.contains("> ")
            || share.own_text.contains("$ ");
        return is_named && share.own_text.lines().map(str::trim).all(is_harmless);
    }
    // The other lines may be another command's, if a known runner's failure would stand out.
    let knows_failures = check.runner.is_some_and(|runner| {
        !runner.output.failures.is_empty() || !runner.output.errors.is_empty()
    });
    knows_failures && !sounds_troubled(share.text)
}

/// True if the text has a word such as `failed`, other than beside a 0.
fn sounds_troubled(text: &str) -> bool {
    text.lines().any(|line| {
        let line = line.to_ascii_lowercase();
        let words: Vec<&str> = line
            .split_whitespace()
            .map(|word| word.trim_matches(|it: char| it.is_ascii_punctuation()))
            .collect();
        let is_zero = |index: usize| words.get(index) == Some(&"0");
        line.contains("not found")
            || (0..words.len()).any(|index| {
                is_listed(WORDS_OF_TROUBLE, words[index])
                    && !is_zero(index.wrapping_sub(1))
                    && !is_zero(index + 1)
            })
    })
}
