//! A session as a run of events, for a surface that cannot take back what it has shown.
//!
//! Invariant: each thing is reported once, and only when it is complete.

use super::states::is_side_note;
use super::{CallView, Viewer};
use crate::classify::tools::Tool;
use crate::event::{Millis, Notice};
use crate::model::thread::{Block, TurnStanding};
use crate::session::{CallId, ThreadId};
use crate::state::{CallState, Status};

pub enum SessionEvent<'s> {
    /// A turn has started.
    Started {
        prompt: &'s str,
        at: Option<Millis>,
    },
    Called(CallView),
    Returned(CallView),
    Reply(&'s str),
    /// The turn has ended. `reply` and `error` are its last ones, and are empty if it had none.
    Ended {
        /// Its index among the turns of the session's own thread.
        turn: usize,
        status: Status,
        reply: &'s str,
        error: &'s str,
        at: Option<Millis>,
    },
}

/// How much of a session has been reported.
#[derive(Default)]
pub struct EventCursor {
    blocks: usize,
    /// The first block of the turn whose end is still to be reported.
    open_turn_start: Option<usize>,
    pending_calls: Vec<PendingCall>,
}

/// A call whose result is still to be reported.
struct PendingCall {
    /// The agent's id for it.
    id: String,
    /// If it is a script, how many of the calls that it made have been reported.
    reported_inner_calls: usize,
}

impl EventCursor {
    /// A cursor for which the first `blocks` are history, and are not reported.
    pub fn after(blocks: usize) -> Self {
        Self { blocks, ..Self::default() }
    }

    /// How many blocks it has passed.
    pub fn blocks(&self) -> usize {
        self.blocks
    }
}

impl<'s> Viewer<'s> {
    /// The events that the cursor has not passed yet. It is moved past them.
    pub fn news(&self, cursor: &mut EventCursor) -> Vec<SessionEvent<'s>> {
        let thread = self.session.thread(ThreadId::MAIN);
        // The file may have been cut short since the last call.
        cursor.blocks = cursor.blocks.min(thread.blocks.len());
        cursor.open_turn_start =
            cursor.open_turn_start.filter(|&start| start < thread.blocks.len());

        let mut events = Vec::new();
        loop {
            for pending in std::mem::take(&mut cursor.pending_calls) {
                self.report_result(pending, cursor, &mut events);
            }
            if let Some(end) = self.end_of_open_turn(cursor) {
                events.push(end);
                cursor.open_turn_start = None;
            }
            if !self.report_next_block(cursor, &mut events) {
                return events;
            }
            cursor.blocks += 1;
        }
    }

    /// Reports the block at the cursor, and the start of its turn if that is new. Returns false if
    /// there is no such block, or if it is not complete yet.
    fn report_next_block(
        &self,
        cursor: &mut EventCursor,
        events: &mut Vec<SessionEvent<'s>>,
    ) -> bool {
        let thread = self.session.thread(ThreadId::MAIN);
        let block = thread.blocks.get(cursor.blocks);
        let turn = thread.turn_of(cursor.blocks);
        let is_current =
            thread.turns.get(turn).is_some_and(|turn| turn.standing == TurnStanding::Current);
        let status = if is_current { self.status_of(turn) } else { None };
        // Folded history, and a turn in which the agent had no work, are passed over.
        let Some(status) = status else { return block.is_some() };

        let is_work = block.is_some_and(|block| !is_side_note(block));
        if cursor.open_turn_start.is_none() && (is_work || status.is_open()) {
            let start = thread.turns[turn].start;
            cursor.open_turn_start = Some(start);
            let prompt = match &thread.blocks[start] {
                Block::Prompt(prompt) => prompt.text.as_str(),
                Block::Reply { .. } | Block::Thinking(_) | Block::Call(_) | Block::Notice(_) => "",
            };
            events.push(SessionEvent::Started { prompt, at: thread.times[start] });
        }

        let may_grow = status.is_open() && cursor.blocks + 1 == thread.blocks.len();
        match block {
            None => return false,
            Some(Block::Reply { .. }) if may_grow && thread.is_chunked => return false,
            Some(Block::Reply { text, .. }) => events.push(SessionEvent::Reply(text)),
            Some(&Block::Call(index)) => match self.call(CallId { file: 0, index }) {
                Some(call) if may_grow && call.state == CallState::Streaming => return false,
                Some(call) => cursor.pending_calls.push(self.report_call(call, events)),
                None => {}
            },
            Some(Block::Prompt(_) | Block::Thinking(_) | Block::Notice(_)) => {}
        }
        true
    }

    /// A script is not reported yet, because the calls that it makes may say all there is to say.
    fn report_call(&self, view: CallView, events: &mut Vec<SessionEvent<'s>>) -> PendingCall {
        let call = self.session.call(view.id);
        if call.tool != Tool::Script {
            events.push(SessionEvent::Called(view));
        }
        PendingCall { id: call.id.clone(), reported_inner_calls: 0 }
    }

    /// Reports a script's new calls, and then the call's result. With no result it stays pending.
    fn report_result(
        &self,
        pending: PendingCall,
        cursor: &mut EventCursor,
        events: &mut Vec<SessionEvent<'s>>,
    ) {
        let Some(view) = self.session.find_call(&pending.id).and_then(|id| self.call(id)) else {
            return;
        };
        let inner_calls = self.script_calls(view);
        for &inner in inner_calls.iter().skip(pending.reported_inner_calls) {
            let inner = self.report_call(inner, events);
            self.report_result(inner, cursor, events);
        }
        if view.state.is_open() {
            let reported_inner_calls = inner_calls.len();
            cursor.pending_calls.push(PendingCall { reported_inner_calls, ..pending });
        } else if inner_calls.is_empty() || self.has_own_state(view) {
            if self.session.call(view.id).tool == Tool::Script {
                events.push(SessionEvent::Called(view));
            }
            events.push(SessionEvent::Returned(view));
        }
    }

    /// The end of the cursor's open turn, once the turn is over and all its blocks are reported.
    fn end_of_open_turn(&self, cursor: &EventCursor) -> Option<SessionEvent<'s>> {
        let thread = self.session.thread(ThreadId::MAIN);
        let turn = thread.turn_of(cursor.open_turn_start?);
        let blocks = thread.blocks_of_turn(turn);
        if cursor.blocks < blocks.end {
            return None;
        }
        let status = self.status_of(turn).filter(|status| !status.is_open())?;
        let mut reply = "";
        let mut error = "";
        for block in &thread.blocks[blocks.clone()] {
            match block {
                Block::Reply { text, .. } => reply = text,
                Block::Notice(Notice::Error(text)) => error = text,
                Block::Prompt(_) | Block::Thinking(_) | Block::Call(_) | Block::Notice(_) => {}
            }
        }
        let is_last_turn = blocks.end == thread.blocks.len();
        let last_record_time = if is_last_turn { self.session.log(0).facts.updated } else { None };
        let at = last_record_time.or(thread.times[blocks.end - 1]);
        Some(SessionEvent::Ended { turn, status, reply, error, at })
    }
}
