//! Gathers the flags of some calls, and adds the one that only their order shows.

use rustc_hash::FxHashSet;

use super::model::{Fact, ReviewLine, ReviewedFlag, Tone};
use super::timeline::{TimedCheck, Timeline};
use crate::review::{CheckKind, CheckOutcome, Flag, FlagKind, effects};
use crate::session::CallId;
use crate::view::Viewer;
use crate::words::Words;

/// Further flags of one kind are only counted.
const MAX_OF_ONE_KIND: usize = 3;

/// Each flag is given once. That a secret file was read is left out if more was done to it.
pub fn reviewed(viewer: &Viewer<'_>, timeline: &Timeline<'_>) -> Vec<ReviewedFlag> {
    let mut found: Vec<(CallId, &Flag)> = Vec::new();
    for &(call, findings) in &timeline.findings {
        for flag in &findings.flags {
            let is_same = |known: &Flag| known.kind == flag.kind && known.subject == flag.subject;
            match found.iter_mut().find(|(_, known)| is_same(known)) {
                Some(known) if is_only_read(known.1) && !is_only_read(flag) => {
                    *known = (call, flag)
                }
                Some((_, known)) if known.message == flag.message || is_only_read(flag) => {}
                Some(_) | None => found.push((call, flag)),
            }
        }
    }
    let mut flags = Vec::new();
    for (call, flag) in found {
        let text = viewer.words.named(&format!("flag.{}", flag.message), &flag.subject);
        flags.push(ReviewedFlag { kind: flag.kind, text, call });
    }
    for (index, timed) in timeline.runs.iter().enumerate() {
        flags.extend(test_changed(viewer, timeline, &timeline.runs[..index], timed));
    }
    let mut seen = FxHashSet::default();
    flags.retain(|flag| seen.insert(flag.text.clone()));
    flags
}

/// True for a flag that says no more than that a secret file was read.
fn is_only_read(flag: &Flag) -> bool {
    flag.message == "secret-read"
}

/// The flag for tests that failed and then passed, when only tests changed in between.
fn test_changed(
    viewer: &Viewer<'_>,
    timeline: &Timeline<'_>,
    earlier: &[TimedCheck<'_>],
    pass: &TimedCheck<'_>,
) -> Option<ReviewedFlag> {
    if pass.run.kind != CheckKind::Test || pass.run.outcome != CheckOutcome::Passed {
        return None;
    }
    let failure = earlier.iter().rfind(|timed| pass.run.includes(&timed.run))?;
    // A run with no failed test did not load or compile, and mending that is routine.
    let has_failed_tests = failure.check.counts.failed.is_some_and(|count| count > 0)
        || !failure.check.failing_tests.is_empty();
    if failure.run.outcome != CheckOutcome::Failed || !has_failed_tests {
        return None;
    }
    let span = failure.run.moment..pass.run.moment;
    let between: Vec<_> =
        timeline.code_changes().filter(|change| span.contains(&change.moment)).collect();
    // An agent that mends a test which it has just written is not bending an old one.
    let was_being_written = |path: &str| {
        timeline.code_changes().any(|change| change.path == path && change.moment < span.start)
    };
    let last = between.iter().rfind(|change| !was_being_written(change.path))?;
    let label = viewer.short_path(last.path);
    let is_test = |path: &str| effects::is_test_file(&viewer.short_path(path));
    between.iter().all(|change| is_test(change.path)).then(|| ReviewedFlag {
        kind: FlagKind::TestChanged,
        text: viewer.words.named("review.test-changed", &label),
        call: last.call,
    })
}

/// `a test was skipped · commit hooks were skipped`.
pub fn lines(flags: &[ReviewedFlag], words: &Words) -> Vec<ReviewLine> {
    let mut line = ReviewLine::new();
    let mut left_out = 0;
    for (index, flag) in flags.iter().enumerate() {
        if flags[..index].iter().filter(|other| other.kind == flag.kind).count() >= MAX_OF_ONE_KIND
        {
            left_out += 1;
            continue;
        }
        if !line.is_empty() {
            line.push(Fact::plain(" · "));
        }
        line.push(Fact::of_call(flag.text.clone(), Tone::Warning, flag.call));
    }
    if left_out > 0 {
        line.push(Fact::plain(words.counted("review.and-more", left_out)));
    }
    if line.is_empty() { Vec::new() } else { vec![line] }
}
