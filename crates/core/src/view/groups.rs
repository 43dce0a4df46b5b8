//! Gives a run of calls and thinking its summary line.

use super::review::Tone;
use super::{CallView, Entry, GroupItem, GroupView, Viewer, Wait};
use crate::classify::tools::Tool;
use crate::classify::{Act, ActKind};
use crate::review::Findings;
use crate::state::{CallState, Status};
use crate::summary::{Group, GroupCall, LedgerRow, SubAgent};

/// What a script counts as, beside the calls that it made.
static SCRIPT_ACTS: [Act; 1] = [Act::Use(ActKind::Script, None)];

impl<'s> Viewer<'s> {
    /// One group of all the calls in a turn's entries. Returns `None` if the turn made no calls.
    pub fn turn_summary(&self, entries: &[Entry<'s>]) -> Option<GroupView<'s>> {
        let groups = || entries.iter().filter_map(Entry::group);
        let calls: Vec<CallView> = groups().flat_map(GroupView::calls).collect();
        if calls.is_empty() {
            return None;
        }
        let mut turn = self.group_of_calls(calls, groups().any(|group| group.live));
        // A failure note marks the whole turn as one that had failures, which a rejection is not.
        turn.failure_note = self.count_note("group.failed", turn.summary.failed);
        turn.tag = self.count_note("group.rejected", turn.summary.rejected);
        Some(turn)
    }

    pub(super) fn group_of_calls(&self, calls: Vec<CallView>, live: bool) -> GroupView<'s> {
        self.group(calls.into_iter().map(GroupItem::Call).collect(), live, &[])
    }

    /// A group with its summary, and with no tag or verdict yet.
    pub(super) fn group(
        &self,
        items: Vec<GroupItem<'s>>,
        live: bool,
        ledger: &'s [LedgerRow],
    ) -> GroupView<'s> {
        let mut group = Group { live, ledger, ..Group::default() };
        let mut waits = Vec::new();
        let mut calls = Vec::new();
        for item in &items {
            match item {
                GroupItem::Thinking { .. } => group.has_thinking = true,
                GroupItem::Call(call) => {
                    self.add_member(*call, &mut group);
                    waits.extend(self.wait_of(*call));
                    calls.extend(self.script_calls(*call));
                    calls.push(*call);
                }
            }
        }
        let summary = group.summary(self.words);
        let notes = self.notes(&calls);
        // `1 failed` would only repeat `tests failed`.
        let is_told_by_note = |call: &&CallView| {
            call.state == CallState::Error
                && notes.iter().any(|note| note.tone == Tone::Bad && note.call == Some(call.id))
        };
        let mut counts = Vec::new();
        if calls.iter().filter(is_told_by_note).count() < summary.failed {
            counts.extend(self.count_note("group.failed", summary.failed));
        }
        counts.extend(self.count_note("group.rejected", summary.rejected));
        let failure_note = (!counts.is_empty()).then(|| counts.join(" · "));
        let wait = Wait::longest(waits.into_iter());
        GroupView { summary, failure_note, notes, tag: None, verdict: None, live, wait, items }
    }

    /// A note such as `2 failed`. Returns `None` if the count is zero.
    fn count_note(&self, key: &str, count: usize) -> Option<String> {
        (count > 0).then(|| self.words.counted(key, count))
    }

    /// True if the call is drawn and counted as a failure: it failed, or a check in it did.
    pub fn has_failed(&self, view: CallView) -> bool {
        view.state == CallState::Error
            || self.session.call(view.id).findings().is_some_and(Findings::has_failed_check)
    }

    /// True if the user or a rule refused the call, and no later record says that it ran.
    pub fn is_rejected(&self, view: CallView) -> bool {
        self.session.call(view.id).is_rejected
            && !matches!(view.state, CallState::Success | CallState::Error)
    }

    fn add_member(&self, view: CallView, group: &mut Group<'s>) {
        let call = self.session.call(view.id);
        for inner in self.script_calls(view) {
            self.add_member(inner, group);
        }
        if call.tool == Tool::Thinking {
            group.has_thinking = true;
        }
        let state = if self.own_wait(view).is_some() {
            CallState::Waiting
        } else if call.is_unrecorded() {
            // The line tells what was done, and a note says that the results are not known.
            CallState::Success
        } else {
            view.state
        };
        let holds_waiting_call = state != CallState::Waiting && self.wait_of(view).is_some();
        // A sub-agent that waits to be allowed has not started, so it has no status yet.
        if call.tool == Tool::Agent && state != CallState::Waiting {
            let status = if holds_waiting_call { Some(Status::Blocked) } else { view.agent };
            group.agents.push(SubAgent { name: call.target(), status });
        }
        let is_rejected = self.is_rejected(view);
        if call.nested.is_empty() {
            group.calls.push(GroupCall { acts: &call.acts, state, is_rejected });
        } else if self.has_own_state(view) && !holds_waiting_call {
            group.calls.push(GroupCall { acts: &SCRIPT_ACTS, state, is_rejected });
        }
    }
}
