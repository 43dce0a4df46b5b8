//! Finds the checks in a command line, and reads their outcomes.
//!
//! A line is laid out as `steps`, and `recognition` tells which of them are checks. `shares` gives
//! each its part of the output, `exits` its exit code, and `outcome` decides from the two.

mod arguments;
mod blame;
mod echoes;
mod exits;
mod filters;
mod invocation;
mod launchers;
mod outcome;
mod pattern;
mod reading;
mod recognition;
mod runners;
mod shares;
mod steps;
mod variation;
mod wrappers;

use self::echoes::Echo;
use self::exits::{Exit, Trace};
use self::shares::Share;
use self::steps::Step;
pub use super::check::OwnCheck;
use super::check::{Check, CheckKind, CheckOutcome, CheckScope, TestCounts};
use super::shell_run::{ShellCommand, ShellRun};
use crate::classify::shell::lex::CommandLine;
use crate::paths;

/// What shells print when `cd` or `source` fails.
const BUILTIN_FAILURES: &[&str] = &["*cd: *", "*cd:{n}: *", "*sh: *: No such file or directory"];

/// True if the command tries to run a check. It is asked of every command, so it must be quick.
pub fn has_checks(command: &ShellCommand, own_checks: &[OwnCheck]) -> bool {
    line_has_checks(&command.line, own_checks, 0)
}

fn line_has_checks(line: &CommandLine, own_checks: &[OwnCheck], nesting: usize) -> bool {
    line.commands.iter().any(|simple| {
        let words = steps::without_keywords(&simple.words);
        match steps::inner_line(words) {
            Some(inner) => {
                nesting < steps::MAX_NESTING && line_has_checks(&inner, own_checks, nesting + 1)
            }
            None => recognition::recognize(words, own_checks).is_some(),
        }
    })
}

/// Each check that the command tried to run, in order.
pub fn read(run: ShellRun<'_>, own_checks: &[OwnCheck]) -> Vec<Check> {
    let steps = steps::of(run.command, own_checks);
    let echoes = echoes::find(&steps, run.output);
    let shares = shares::of(&steps, &echoes, run.output);
    let exits = exits::of(&steps, &echoes, &traces(&steps, &echoes, &shares, run.output), run.end);
    let has_ended = Exit::of(run.end) != Exit::Stopped;
    let mut checks = Vec::new();
    for share in shares.iter().filter(|share| exits[share.position] != Exit::NotReached) {
        let outcome = outcome::decide(share, &shares, &exits, has_ended);
        checks.push(check(share, &shares, outcome, run.output));
    }
    checks
}

/// What the output shows of each step. A line that two checks could have printed shows that the
/// first of them ran.
fn traces(
    steps: &[Step],
    echoes: &[Option<Echo>],
    shares: &[Share<'_>],
    output: &str,
) -> Vec<Trace> {
    let mut traces = vec![Trace::default(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        traces[index].has_run = echoes[index].is_some();
        if arguments::is_listed("cd source .", step.program())
            && let Some(path) = step.words.get(1)
        {
            let names_path = |found: &pattern::Match<'_>| {
                let line = output[found.at..].lines().next().unwrap_or_default();
                line.contains(&format!(" {path}:")) || line.ends_with(&format!(" {path}"))
            };
            traces[index].has_failed =
                pattern::find(BUILTIN_FAILURES, output).iter().any(names_path);
        }
    }
    let mut claimed = std::collections::BTreeSet::new();
    for share in shares {
        let reading = &share.reading;
        let trace = &mut traces[share.position];
        for at in reading.failures.iter().chain(&reading.summaries).chain(&reading.count_lines) {
            trace.has_run |= claimed.insert(share.range.start + at);
        }
        trace.has_run |= share.starts_at_banner;
        trace.has_summary = !reading.summaries.is_empty();
        let is_contested =
            shares.iter().any(|other| share.overlaps(other) && other.reading.has_failure());
        trace.has_failed =
            reading.has_failure() && !(is_contested && (trace.has_summary || share.is_quiet()));
    }
    traces
}

fn check(share: &Share<'_>, all: &[Share<'_>], outcome: CheckOutcome, output: &str) -> Check {
    let Share { step, check, reading, sight, .. } = share;
    let has_same_counts = |other: &Share<'_>| {
        share.overlaps(other)
            && (other.reading.counts == reading.counts
                || (check.runner.is_none() && !other.reading.count_lines.is_empty()))
            && other.check.kind == CheckKind::Test
    };
    let is_cut = sight.lacks_start || sight.lacks_end;
    let is_partial = is_cut && (reading.counts_each_suite || share.has_many_parts());
    let has_counts = outcome != CheckOutcome::Unknown && !all.iter().any(has_same_counts);
    let has_failed_tests = reading.counts.failed.is_some_and(|count| count > 0);
    let has_all_counts = !is_partial || (has_failed_tests && reading.count_lines.len() == 1);
    let is_failed = outcome == CheckOutcome::Failed;
    let line_of = |at: usize| {
        memchr::memchr_iter(b'\n', &output.as_bytes()[..share.range.start + at]).count()
    };
    Check {
        kind: check.kind,
        command: written(&step.words),
        scope: CheckScope {
            folder: check
                .folder
                .as_ref()
                .map_or(step.folder.clone(), |folder| paths::join(&step.folder, folder)),
            runner: check.name.clone(),
            selection: check.selection.clone(),
            variation: variation::of(&step.words),
        },
        step: step.index,
        outcome,
        counts: if has_counts && has_all_counts { reading.counts } else { TestCounts::default() },
        failing_tests: if is_failed { reading.failing_tests.clone() } else { Vec::new() },
        first_failure_line: reading.first_failure().filter(|_| is_failed).map(line_of),
    }
}

/// The words as a shell would take them. Assignments are left out, since they may hold secrets.
fn written(words: &[String]) -> String {
    let program = launchers::strip(words).map_or(0, |launched| launched.before.len());
    let mut parts = Vec::new();
    for (index, word) in words.iter().enumerate() {
        if index < program && launchers::is_assignment(word) {
            continue;
        }
        let needs_quotes = word.is_empty() || word.contains([' ', '|', '&', ';', '(', '\n']);
        parts.push(if needs_quotes {
            format!("\"{}\"", word.replace('"', "\\\""))
        } else {
            word.clone()
        });
    }
    parts.join(" ")
}
