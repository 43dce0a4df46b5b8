//! What a session is busy with now, and which of its calls wait for the user.

use super::{CallView, Entry, Viewer};
use crate::ask::AskStage;
use crate::model::thread::Block;
use crate::session::{CallId, ThreadId};
use crate::state::{CallState, Status};

/// What an open turn is busy with.
pub enum CurrentActivity {
    Thinking,
    Typing,
    /// The summary line of the running group, and all the calls in that group.
    Calls(String, Vec<CallId>),
    Waiting,
}

impl Viewer<'_> {
    /// What the agent is busy with, given that its turn is open.
    pub fn doing(&self) -> CurrentActivity {
        if self.status() == Some(Status::Blocked) {
            return CurrentActivity::Waiting;
        }
        let newest = self.newest();
        let Some(group) = newest.as_ref().and_then(Entry::group) else {
            let thread = self.session.thread(ThreadId::MAIN);
            let is_replying =
                thread.is_chunked && matches!(thread.blocks.last(), Some(Block::Reply { .. }));
            return if is_replying { CurrentActivity::Typing } else { CurrentActivity::Thinking };
        };
        if !group.calls().any(|call| call.state.is_open()) {
            return CurrentActivity::Thinking;
        }
        let mut calls = Vec::new();
        for call in group.calls() {
            calls.extend(self.script_calls(call).iter().map(|inner| inner.id));
            calls.push(call.id);
        }
        CurrentActivity::Calls(group.summary.label.clone(), calls)
    }

    /// The calls that wait for the user. An agent's process may say that it waits without saying
    /// for which call. If just one call is open, it must be that one.
    pub fn waiting_on(&self) -> Vec<CallView> {
        if self.status() != Some(Status::Blocked) {
            return Vec::new();
        }
        let turn_count = self.session.thread(ThreadId::MAIN).turns.len();
        let last_turn = self.turn_entries(turn_count.saturating_sub(1)..turn_count);
        let mut candidates = Vec::new();
        self.walk(&last_turn, &mut |call| {
            let holds_other_calls = !self.session.children(call.id).is_empty()
                || !self.session.call(call.id).nested.is_empty();
            if call.state == CallState::Waiting || (call.state.is_open() && !holds_other_calls) {
                candidates.push(call);
            }
        });
        if candidates.len() > 1 {
            candidates.retain(|call| call.state == CallState::Waiting);
        }
        candidates
    }

    /// True if the call waits for the user or has just been answered, or if a call inside it waits.
    pub fn is_asking(&self, call: CallView) -> bool {
        if !call.state.is_open() {
            return false;
        }
        let is_answered = self.session.asks.of(call.id).is_some_and(|placed| {
            placed.card == call.id && matches!(placed.ask.stage, AskStage::Answered(..))
        });
        if call.state == CallState::Waiting || is_answered {
            return true;
        }
        let mut holds_waiting_call = false;
        if call.state == CallState::Running {
            self.walk(&self.nested(call), &mut |inner| {
                holds_waiting_call |= inner.state == CallState::Waiting;
            });
        }
        holds_waiting_call
    }
}
