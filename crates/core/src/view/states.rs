//! Works out the state of calls, turns and sub-agents.
//!
//! A killed agent leaves its turn open, so "running" is never stored. It
//! follows from an open turn and from whether the session is live.

use super::{CallView, MAX_DEPTH, Scope, Viewer};
use crate::ask::AskStage;
use crate::classify::tools::Tool;
use crate::event::Notice;
use crate::model::session::{CallId, ThreadId};
use crate::model::thread::{Block, Standing};
use crate::state::{CallState, Ending, Status};

impl Viewer<'_> {
    /// The session's status; `None` if its agent has not been given work.
    pub fn status(&self) -> Option<Status> {
        if self.live && self.session.is_waiting() {
            return Some(Status::Blocked);
        }
        let status = self.thread_status(self.main());
        let spawns = self.session.log(0).spawns.iter().rev();
        let mut own = spawns
            .map(|&index| CallId { file: 0, index })
            .filter(|id| !self.session.is_inherited(*id));
        let agent_works = |id: CallId| self.agent_status(id, false).is_some_and(Status::is_open);
        if status == Some(Status::Success) && self.live && own.any(agent_works) {
            Some(Status::Running)
        } else {
            status
        }
    }

    fn thread_status(&self, scope: Scope) -> Option<Status> {
        let turns = self.session.thread(scope.thread).turns.iter().enumerate().rev();
        let mut current = turns.filter(|(_, turn)| turn.standing == Standing::Current);
        current.find_map(|(index, _)| self.turn_status(scope, index))
    }

    pub(super) fn turn_status(&self, scope: Scope, index: usize) -> Option<Status> {
        let thread = self.session.thread(scope.thread);
        let (turn, blocks) = (&thread.turns[index], &thread.blocks[thread.range(index)]);
        let is_aside = |block: &&Block| matches!(block, Block::Notice(notice) if !matches!(notice, Notice::Error(_)));
        if blocks.iter().all(|block| is_aside(&block)) {
            return None;
        }
        if let Some(ending) = turn.ending {
            return Some(ending.into());
        }
        if !self.is_streaming(scope, index) {
            // Old versions write no end marker, and some write a reply's thinking after it.
            let last = blocks
                .iter()
                .rfind(|block| !is_aside(block) && !matches!(block, Block::Thinking(_)));
            let has_answered = matches!(last, Some(Block::Reply { may_end: true, .. }));
            let was_stopped = index + 1 == thread.turns.len() && self.has_stopped(scope);
            return Some(match (has_answered, was_stopped) {
                (true, _) => Status::Success,
                (false, true) => Status::Cancelled,
                (false, false) => Status::Interrupted,
            });
        }
        let log = self.session.log(scope.thread.file);
        let waits = |&index: &usize| {
            let call = &log.calls[index];
            (call.thread, call.block >= turn.start) == (scope.thread.index, true)
                && self.own_state(CallId { file: scope.thread.file, index }, true)
                    == CallState::Waiting
        };
        let is_waiting = scope.depth == 0 && self.session.is_waiting();
        Some(if is_waiting || log.unended.iter().any(waits) {
            Status::Blocked
        } else {
            Status::Running
        })
    }

    /// Whether more of the turn may be on its way.
    pub(super) fn is_streaming(&self, scope: Scope, index: usize) -> bool {
        let turns = &self.session.thread(scope.thread).turns;
        let turn = &turns[index];
        let has_exited = self.session.log(scope.thread.file).exited
            == Some(self.session.log(scope.thread.file).threads[0].blocks.len());
        ((scope.live && !has_exited) || turn.is_paused)
            && index + 1 == turns.len()
            && turn.ending.is_none()
            && turn.standing == Standing::Current
            && !self.has_stopped(scope)
    }

    fn has_stopped(&self, scope: Scope) -> bool {
        scope.thread == ThreadId::MAIN && self.session.has_stopped()
    }

    pub(super) fn call_view(&self, id: CallId, streaming: bool, depth: u8) -> CallView {
        let agent = self.agent_status(id, streaming);
        let state = match self.own_state(id, streaming) {
            CallState::Success if agent.is_some_and(Status::is_open) => CallState::Running,
            state => state,
        };
        CallView { id, state, agent, depth }
    }

    fn own_state(&self, id: CallId, streaming: bool) -> CallState {
        let (call, held) = (self.session.call(id), self.session.asks.of(id));
        match call.ending() {
            Some(ending) => ending.into(),
            None if held.is_some_and(|held| held.is_waiting && held.card == id) => {
                CallState::Waiting
            }
            None if !streaming
                || call.block < self.session.thread(self.session.thread_of(id)).settled =>
            {
                CallState::Interrupted
            }
            None if call.streaming => CallState::Streaming,
            // One that has a card of its own at the end is not shown twice.
            None if held.is_some_and(|held| held.ask.stage != AskStage::Withdrawn) => {
                CallState::Running
            }
            None if call.is_asking || matches!(call.tool, Tool::Ask | Tool::Plan) => {
                CallState::Waiting
            }
            None => CallState::Running,
        }
    }

    fn agent_status(&self, id: CallId, streaming: bool) -> Option<Status> {
        let call = Some(self.session.call(id)).filter(|call| call.tool == Tool::Agent)?;
        let Some(ending) = call.ending() else {
            return Some(if self.own_state(id, streaming).is_open() {
                Status::Running
            } else {
                Status::Interrupted
            });
        };
        if ending != Ending::Success
            || call.outcome.as_ref().is_some_and(|outcome| !outcome.background)
        {
            return Some(ending.into());
        }
        let own_account = || match self.session.children(id) {
            &[thread] => self.thread_status(Scope { thread, live: self.live, depth: 0 }),
            _ => None,
        };
        let reported = self.session.agent_end(id).and_then(|end| end.ending).map(Status::from);
        reported.or_else(own_account).or(self.live.then_some(Status::Running))
    }

    /// The threads of the sub-agents that a call started.
    pub(super) fn child_scopes(&self, call: CallView) -> impl Iterator<Item = Scope> {
        let live = self.live && (call.state.is_open() || call.agent.is_none());
        let children = if call.depth < MAX_DEPTH { self.session.children(call.id) } else { &[] };
        children.iter().map(move |&thread: &ThreadId| Scope { thread, live, depth: call.depth + 1 })
    }
}
