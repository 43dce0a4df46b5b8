//! Tells of each check's runs, and of what makes them say less than they seem to.

use super::model::{CheckHistory, Fact, ReviewLine, Tone};
use super::timeline::{TimedChange, TimedCheck, Timeline, is_before_any_change};
use crate::review::{Check, CheckKind, CheckOutcome, CheckRun, Evidence, WorkVerdict};
use crate::view::Viewer;
use crate::words::Words;
use crate::{paths, text};

const MAX_COMMAND_CHARS: usize = 80;
/// Older runs of a check are left out of its line.
const MAX_EARLIER_RUNS_SHOWN: usize = 3;
/// Further checks are only counted at the end of a turn.
const MAX_CHECKS_IN_TURN: usize = 4;
const MAX_TESTS_IN_FOLLOW_UP: usize = 10;

pub struct ChecksReview {
    pub histories: Vec<CheckHistory>,
    pub lines: Vec<ReviewLine>,
    pub follow_up: Option<String>,
}

/// The runs of one check, oldest first. There is at least one.
struct Runs<'t, 's> {
    all: Vec<&'t TimedCheck<'s>>,
    /// The one that the verdict rests on, if any is. A later one may have found no tests.
    standing: Option<&'t TimedCheck<'s>>,
}

pub fn review(
    viewer: &Viewer<'_>,
    timeline: &Timeline<'_>,
    evidence: &Evidence,
    verdict: Option<WorkVerdict>,
    is_whole_session: bool,
) -> ChecksReview {
    let words = viewer.words;
    let checks = runs_by_check(timeline, evidence);
    let mut standing: Vec<(&Runs<'_, '_>, &TimedCheck<'_>)> =
        checks.iter().filter_map(|runs| Some((runs, runs.standing?))).collect();
    standing.sort_by_key(|(_, timed)| timed.run.outcome != CheckOutcome::Failed);

    let limit = if is_whole_session { usize::MAX } else { MAX_CHECKS_IN_TURN };
    let mut lines = Vec::new();
    for &(runs, timed) in standing.iter().take(limit) {
        let mut line = runs_line(runs, words);
        let is_lookalike = |other: &TimedCheck<'_>| {
            other.check.command == timed.check.command
                && other.run.scope.folder != timed.run.scope.folder
        };
        if standing.iter().any(|(_, other)| is_lookalike(other)) {
            let folder = paths::name(&timed.check.scope.folder);
            line.insert(1, Fact::plain(words.named("review.in-folder", folder)));
        }
        lines.push(line);
        if timed.run.outcome == CheckOutcome::Failed {
            lines.extend(caveats_of_failure(viewer, timeline, runs, timed));
        }
    }
    if standing.len() > limit {
        lines.push(vec![Fact::plain(words.counted("review.more-checks", standing.len() - limit))]);
    }

    let standing: Vec<&TimedCheck<'_>> = standing.into_iter().map(|(_, timed)| timed).collect();
    let stale = stale_fact(viewer, timeline, evidence, &standing);
    lines.extend(stale.clone().map(|fact| vec![fact]));
    // Most turns that edit run no test. The chip says so, and a line after each would be noise.
    if verdict == Some(WorkVerdict::NotRun) && (is_whole_session || !lines.is_empty()) {
        lines.push(vec![Fact::plain(words.say("review.no-tests-ran"))]);
    }
    let needs_follow_up = matches!(verdict, Some(WorkVerdict::Failed | WorkVerdict::Stale));
    ChecksReview {
        histories: checks.iter().map(|runs| history(runs, evidence)).collect(),
        lines,
        follow_up: needs_follow_up.then(|| follow_up(&standing, evidence, verdict, stale, words)),
    }
}

fn runs_by_check<'t, 's>(timeline: &'t Timeline<'s>, evidence: &Evidence) -> Vec<Runs<'t, 's>> {
    let standing_runs = evidence.standing_runs();
    let mut checks: Vec<Runs<'t, 's>> = Vec::new();
    for timed in &timeline.runs {
        let known = checks.iter().position(|runs| runs.all[0].run.is_same_check(&timed.run));
        let index = known.unwrap_or(checks.len());
        if known.is_none() {
            checks.push(Runs { all: Vec::new(), standing: None });
        }
        checks[index].all.push(timed);
        if standing_runs.contains(&&timed.run) {
            checks[index].standing.get_or_insert(timed);
        }
    }
    checks
}

fn history(runs: &Runs<'_, '_>, evidence: &Evidence) -> CheckHistory {
    let last = runs.all[runs.all.len() - 1];
    CheckHistory {
        kind: last.check.kind,
        command: last.check.command.clone(),
        outcome: last.check.outcome,
        is_stale: evidence.is_stale(&last.run),
        is_covered: runs.standing.is_none(),
        runs: runs.all.iter().map(|timed| timed.call).collect(),
    }
}

fn shown_command(check: &Check) -> String {
    text::cut_to(&text::one_line(&check.command), MAX_COMMAND_CHARS)
}

/// `pytest: failed, failed, passed (40 tests, 1 skipped)`. If all its runs had one outcome, that is said once.
fn runs_line(runs: &Runs<'_, '_>, words: &Words) -> ReviewLine {
    let last = runs.all[runs.all.len() - 1];
    let mut line = vec![
        Fact::code(shown_command(last.check), last.call),
        Fact::plain(words.say("review.colon")),
    ];
    let mut earlier = &runs.all[..runs.all.len() - 1];
    if earlier.iter().all(|timed| timed.check.outcome == last.check.outcome) {
        earlier = &[];
    }
    let left_out = earlier.len().saturating_sub(MAX_EARLIER_RUNS_SHOWN);
    if left_out > 0 {
        line.push(Fact::plain("… "));
    }
    for timed in &earlier[left_out..] {
        line.push(Fact::of_call(outcome_word(timed.check, words), Tone::Plain, timed.call));
        line.push(Fact::plain(words.say("review.comma")));
    }
    let tone = match last.check.outcome {
        CheckOutcome::Passed => Tone::Good,
        CheckOutcome::Failed => Tone::Bad,
        CheckOutcome::NoTests | CheckOutcome::Unknown => Tone::Plain,
    };
    line.push(Fact::of_call(outcome_word(last.check, words), tone, last.call));
    line.extend(counts_text(last.check, words).map(Fact::plain));
    line
}

fn outcome_word(check: &Check, words: &Words) -> String {
    words.say(&format!("check-outcome.{}", check.outcome.key()))
}

/// ` (1 of 41)` for a failure, and ` (40 tests, 1 skipped)` for a pass.
fn counts_text(check: &Check, words: &Words) -> Option<String> {
    let above_zero =
        |count: Option<u32>| count.filter(|&count| count > 0).map(|count| count as usize);
    let mut parts = Vec::new();
    match (above_zero(check.counts.failed), above_zero(check.counts.passed)) {
        (Some(failed), Some(passed)) => parts.push(
            words
                .with("review.failed-of", &[("x", failed.into()), ("y", (failed + passed).into())]),
        ),
        (Some(failed), None) => parts.push(words.counted("review.tests", failed)),
        (None, Some(passed)) if check.outcome == CheckOutcome::Passed => {
            parts.push(words.counted("review.tests", passed))
        }
        (None, _) => {}
    }
    parts.extend(
        above_zero(check.counts.skipped).map(|count| words.counted("review.skipped", count)),
    );
    let joined = parts.join(&words.say("review.comma"));
    (!parts.is_empty()).then(|| words.named("review.in-brackets", &joined))
}

/// Says that only a part of a failed check has passed since, and that it failed before any change.
fn caveats_of_failure(
    viewer: &Viewer<'_>,
    timeline: &Timeline<'_>,
    runs: &Runs<'_, '_>,
    failure: &TimedCheck<'_>,
) -> Vec<ReviewLine> {
    let mut lines = Vec::new();
    let is_later_part = |other: &CheckRun| {
        other.outcome == CheckOutcome::Passed
            && other.moment > failure.run.moment
            && other.kind == failure.run.kind
            && failure.run.includes(other)
    };
    if let Some(part) = timeline.runs.iter().rfind(|timed| is_later_part(&timed.run)) {
        let text = viewer.words.say("review.only-part-passed");
        lines.push(vec![Fact::of_call(text, Tone::Warning, part.call)]);
    }
    let first = runs.all[0];
    let has_never_passed = runs.all.iter().all(|timed| timed.run.outcome != CheckOutcome::Passed);
    if first.run.outcome == CheckOutcome::Failed
        && has_never_passed
        && timeline.code_changes().next().is_some()
        && is_before_any_change(viewer.session, first.run.moment)
    {
        let text = viewer.words.say("review.failed-before");
        lines.push(vec![Fact::of_call(text, Tone::Plain, first.call)]);
    }
    lines
}

/// `cart.py changed after the last run`, if code changed after a check that the verdict rests on.
fn stale_fact(
    viewer: &Viewer<'_>,
    timeline: &Timeline<'_>,
    evidence: &Evidence,
    standing: &[&TimedCheck<'_>],
) -> Option<Fact> {
    let counted = || standing.iter().filter(|timed| timed.run.outcome != CheckOutcome::NoTests);
    let stale: Vec<_> = counted().filter(|timed| evidence.is_stale(&timed.run)).collect();
    let newest = stale.iter().max_by_key(|timed| timed.run.moment)?;
    let since: Vec<&TimedChange<'_>> =
        timeline.code_changes().filter(|change| change.moment > newest.run.moment).collect();
    let Some(last) = since.last() else {
        let (call, _) = timeline.unnamed_change?;
        return Some(Fact::of_call(viewer.words.say("review.stale-unnamed"), Tone::Warning, call));
    };
    let mut paths: Vec<&str> = since.iter().map(|change| change.path).collect();
    paths.sort_unstable();
    paths.dedup();
    let words = viewer.words;
    let files = words.with(
        "review.files",
        &[("x", viewer.short_path(last.path).into()), ("n", (paths.len() - 1).into())],
    );
    let text = if stale.len() == counted().count() {
        words.named("review.stale", &files)
    } else {
        let check = shown_command(newest.check);
        let args = [("x", files.into()), ("y", check.into()), ("n", (stale.len() - 1).into())];
        words.with("review.stale-check", &args)
    };
    Some(Fact::of_call(text, Tone::Warning, last.call))
}

fn follow_up(
    standing: &[&TimedCheck<'_>],
    evidence: &Evidence,
    verdict: Option<WorkVerdict>,
    stale: Option<Fact>,
    words: &Words,
) -> String {
    let mut lines = Vec::new();
    for timed in standing {
        let check = timed.check;
        if check.outcome == CheckOutcome::Failed {
            lines.push(words.named("follow-up-draft.failed", &check.command));
            if check.kind == CheckKind::Test {
                let tests = check.failing_tests.iter().take(MAX_TESTS_IN_FOLLOW_UP);
                lines.extend(tests.map(|name| format!("- {name}")));
            }
        } else if check.outcome != CheckOutcome::NoTests && evidence.is_stale(&timed.run) {
            lines.push(words.named("follow-up-draft.stale", &check.command));
        }
    }
    lines.extend(stale.map(|fact| words.named("follow-up-draft.sentence", &fact.text)));
    let has_failure = verdict == Some(WorkVerdict::Failed);
    lines.push(words.say(if has_failure {
        "follow-up-draft.fix"
    } else {
        "follow-up-draft.rerun"
    }));
    lines.join("\n")
}
