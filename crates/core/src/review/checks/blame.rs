//! Tells whose a line of failure is, where several checks share a part of the output.

use super::exits::Exit;
use super::shares::Share;
use crate::review::CheckKind;

/// Only this many lines of failure are compared with those of other checks.
const MAX_WEIGHED_FAILURES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// There is no failure, or each is another check's.
    NoFailure,
    Own,
    Unclear,
}

/// A check, with the places in the whole output of the lines that it could have printed.
struct Claim<'a> {
    share: &'a Share<'a>,
    has_succeeded: bool,
    /// They are sorted.
    failures: Vec<usize>,
    last_summary: Option<usize>,
}

impl<'a> Claim<'a> {
    fn new(share: &'a Share<'a>, exits: &[Exit]) -> Self {
        let reading = &share.reading;
        let has_succeeded = exits[share.position] == Exit::Success;
        let errors = if has_succeeded { &[][..] } else { &reading.errors };
        let place = |at: &usize| share.range.start + at;
        let mut failures: Vec<usize> = reading.failures.iter().chain(errors).map(place).collect();
        failures.sort_unstable();
        Self { share, has_succeeded, failures, last_summary: reading.summaries.last().map(place) }
    }

    fn has(&self, at: usize) -> bool {
        self.failures.binary_search(&at).is_ok()
    }

    fn shows_no_pass(&self) -> bool {
        !self.has_succeeded && self.last_summary.is_none()
    }

    fn is_test(&self) -> bool {
        self.share.check.kind == CheckKind::Test
    }

    /// True if the line at `at`, which both could have printed, cannot be this check's.
    fn yields_to(&self, other: &Self, at: usize) -> bool {
        if self.has_succeeded || other.has_succeeded {
            return self.has_succeeded && !other.has_succeeded;
        }
        let is_first = self.share.position < other.share.position;
        if self.is_test() {
            // Tests that went on to a summary were not stopped by a build's or a linter's error.
            return !other.is_test() && !is_first && self.last_summary > Some(at);
        }
        let has_failed_anyway = other.failures.iter().any(|&line| !self.has(line));
        let has_ended = self.last_summary.is_some_and(|summary| (summary < at) == is_first);
        has_ended && (other.shows_no_pass() || has_failed_anyway)
    }
}

pub fn of(share: &Share<'_>, rivals: &[&Share<'_>], exits: &[Exit]) -> Blame {
    let own = Claim::new(share, exits);
    let rivals: Vec<Claim<'_>> = rivals.iter().map(|rival| Claim::new(rival, exits)).collect();
    let mut blame = Blame::NoFailure;
    for (index, &at) in own.failures.iter().enumerate() {
        if index == MAX_WEIGHED_FAILURES {
            return Blame::Unclear;
        }
        let mut claimants = rivals.iter().filter(|rival| rival.has(at));
        if claimants.clone().any(|rival| own.yields_to(rival, at)) {
            continue;
        }
        let is_surely_own = own.shows_no_pass() && !share.is_quiet();
        let has_all_succeeded = own.has_succeeded && claimants.clone().all(|it| it.has_succeeded);
        if is_surely_own || has_all_succeeded || claimants.all(|rival| rival.yields_to(&own, at)) {
            return Blame::Own;
        }
        blame = Blame::Unclear;
    }
    blame
}
