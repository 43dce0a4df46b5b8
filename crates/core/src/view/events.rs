//! A session as a run of events, for a surface that cannot take back what it has shown.
//!
//! Invariant: each thing is told once, and only when it is whole.

use super::{CallView, Viewer};
use crate::classify::tools::Tool;
use crate::event::{Millis, Notice};
use crate::model::session::{CallId, ThreadId};
use crate::model::thread::{Block, Standing};
use crate::state::{CallState, Status};

pub enum SessionEvent<'s> {
    Started { prompt: &'s str, at: Option<Millis> },
    Called(CallView),
    Returned(CallView),
    Reply(&'s str),
    Ended { status: Status, reply: &'s str, error: &'s str, at: Option<Millis> },
}

/// What an open turn is busy with.
pub enum CurrentActivity {
    Thinking,
    Typing,
    /// The live summary, and the calls that it tells of.
    Calls(String, Vec<CallId>),
    Waiting,
}

/// How much has been told.
#[derive(Default)]
pub struct EventCursor {
    blocks: usize,
    /// The first block of the turn whose end is still to be told.
    turn: Option<usize>,
    /// The calls whose results are, each with how many of the calls in it have been told.
    calls: Vec<(String, usize)>,
}

impl EventCursor {
    /// The first `blocks` are history.
    pub fn after(blocks: usize) -> Self {
        Self { blocks, ..Self::default() }
    }

    pub fn blocks(&self) -> usize {
        self.blocks
    }
}

impl<'s> Viewer<'s> {
    pub fn news(&self, told: &mut EventCursor) -> Vec<SessionEvent<'s>> {
        let (thread, mut news) = (self.session.thread(ThreadId::MAIN), Vec::new());
        // A file can be cut short.
        told.blocks = told.blocks.min(thread.blocks.len());
        told.turn.take_if(|start| *start >= thread.blocks.len());
        loop {
            self.tell_results(told, &mut news);
            let ended = told
                .turn
                .map(|start| thread.turn_of(start))
                .filter(|&turn| thread.range(turn).end <= told.blocks);
            if let Some((turn, status)) = ended.and_then(|turn| {
                Some((turn, self.status_of(turn).filter(|status| !status.is_open())?))
            }) {
                news.push(self.ending(turn, status));
                told.turn = None;
            }
            let (block, turn) = (thread.blocks.get(told.blocks), thread.turn_of(told.blocks));
            let Some(Some(status)) = thread
                .turns
                .get(turn)
                .map(|own| self.status_of(turn).filter(|_| own.standing == Standing::Current))
            else {
                told.blocks += usize::from(block.is_some());
                match block {
                    Some(_) => continue,
                    None => return news,
                }
            };
            let is_work = block.is_some_and(|block| !matches!(block, Block::Notice(notice) if !matches!(notice, Notice::Error(_))));
            if told.turn.is_none() && (is_work || status.is_open()) {
                let start = *told.turn.insert(thread.turns[turn].start);
                let prompt = if let Block::Prompt(prompt) = &thread.blocks[start] {
                    &*prompt.text
                } else {
                    ""
                };
                news.push(SessionEvent::Started { prompt, at: thread.times[start] });
            }
            let is_last = status.is_open() && told.blocks + 1 == thread.blocks.len();
            match block {
                None => return news,
                Some(Block::Reply { .. }) if is_last && thread.is_chunked => return news,
                Some(Block::Reply { text, .. }) => news.push(SessionEvent::Reply(text)),
                Some(&Block::Call(index)) => match self.call(CallId { file: 0, index }) {
                    Some(call) if call.state == CallState::Streaming && is_last => return news,
                    call => call.into_iter().for_each(|call| self.tell_call(call, told, &mut news)),
                },
                Some(Block::Prompt(_) | Block::Thinking(_) | Block::Notice(_)) => {}
            }
            told.blocks += 1;
        }
    }

    /// A script gives way to the calls that it makes.
    fn tell_call(&self, view: CallView, told: &mut EventCursor, news: &mut Vec<SessionEvent<'s>>) {
        let call = self.session.call(view.id);
        news.extend((call.tool != Tool::Script).then_some(SessionEvent::Called(view)));
        told.calls.push((call.id.clone(), 0));
    }

    fn tell_results(&self, told: &mut EventCursor, news: &mut Vec<SessionEvent<'s>>) {
        for (id, known) in std::mem::take(&mut told.calls) {
            let Some(view) = self.session.find_call(&id).and_then(|id| self.call(id)) else {
                continue;
            };
            let (inner, others) = (self.script_calls(view), std::mem::take(&mut told.calls));
            for &call in inner.iter().skip(known) {
                self.tell_call(call, told, news);
                self.tell_results(told, news);
            }
            told.calls.splice(0..0, others);
            if view.state.is_open() {
                told.calls.push((id, inner.len()));
            } else if inner.is_empty() || self.has_own_state(view) {
                news.extend(
                    (self.session.call(view.id).tool == Tool::Script)
                        .then_some(SessionEvent::Called(view)),
                );
                news.push(SessionEvent::Returned(view));
            }
        }
    }

    fn ending(&self, turn: usize, status: Status) -> SessionEvent<'s> {
        let thread = self.session.thread(ThreadId::MAIN);
        let (range, mut reply, mut error) = (thread.range(turn), "", "");
        for block in &thread.blocks[range.clone()] {
            match block {
                Block::Reply { text, .. } => reply = text,
                Block::Notice(Notice::Error(text)) => error = text,
                Block::Prompt(_) | Block::Thinking(_) | Block::Call(_) | Block::Notice(_) => {}
            }
        }
        let last_record =
            self.session.log(0).facts.updated.filter(|_| range.end == thread.blocks.len());
        SessionEvent::Ended {
            status,
            reply,
            error,
            at: last_record.or(thread.times[range.end - 1]),
        }
    }

    pub fn doing(&self) -> CurrentActivity {
        let (thread, newest) = (self.session.thread(ThreadId::MAIN), self.newest());
        match newest.as_ref().and_then(|entry| entry.group()) {
            _ if self.status() == Some(Status::Blocked) => CurrentActivity::Waiting,
            Some(group) if group.calls().any(|call| call.state.is_open()) => {
                let calls = group
                    .calls()
                    .flat_map(|call| self.script_calls(call).into_iter().chain([call]));
                CurrentActivity::Calls(
                    group.summary.label.clone(),
                    calls.map(|call| call.id).collect(),
                )
            }
            None if thread.is_chunked
                && matches!(thread.blocks.last(), Some(Block::Reply { .. })) =>
            {
                CurrentActivity::Typing
            }
            Some(_) | None => CurrentActivity::Thinking,
        }
    }

    /// The calls that wait for the user. Where only the agent's process says that one does, it is
    /// known if no other is running.
    pub fn waiting_on(&self) -> Vec<CallView> {
        if self.status() != Some(Status::Blocked) {
            return Vec::new();
        }
        let (turns, mut open) = (self.session.thread(ThreadId::MAIN).turns.len(), Vec::new());
        self.walk(&self.turn_entries(turns.saturating_sub(1)..turns), &mut |call| {
            let holds_others =
                !self.session.children(call.id).is_empty() || !self.script_calls(call).is_empty();
            open.extend(
                (call.state == CallState::Waiting || (call.state.is_open() && !holds_others))
                    .then_some(call),
            );
        });
        let is_alone = open.len() == 1;
        open.retain(|call| is_alone || call.state == CallState::Waiting);
        open
    }
}
