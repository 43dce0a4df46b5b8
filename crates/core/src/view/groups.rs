//! Gives a run of calls and thinking its summary line.

use super::{CallView, Entry, GroupItem, GroupView, Viewer};
use crate::classify::tools::Tool;
use crate::classify::{Act, ActKind};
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
        Some(self.group_of_calls(calls, groups().any(|group| group.live)))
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
        for item in &items {
            match item {
                GroupItem::Thinking { .. } => group.has_thinking = true,
                GroupItem::Call(call) => self.add_member(*call, &mut group),
            }
        }
        let summary = group.summary(self.words);
        let failure_note =
            (summary.failed > 0).then(|| self.words.counted("group.failed", summary.failed));
        GroupView { summary, failure_note, tag: None, verdict: None, live, items }
    }

    fn add_member(&self, view: CallView, group: &mut Group<'s>) {
        let call = self.session.call(view.id);
        for inner in self.script_calls(view) {
            self.add_member(inner, group);
        }
        if call.tool == Tool::Thinking {
            group.has_thinking = true;
        }
        if call.tool == Tool::Agent {
            group.agents.push(SubAgent { name: call.target(), status: view.agent });
        }
        if call.nested.is_empty() {
            group.calls.push(GroupCall { acts: &call.acts, state: view.state });
        } else if self.has_own_state(view) {
            group.calls.push(GroupCall { acts: &SCRIPT_ACTS, state: view.state });
        }
    }
}
