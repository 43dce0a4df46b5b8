//! The chat's one queue.
//!
//! Invariant: messages leave in the order in which they came. Only tool lines are ever left out.
//!
//! So the queue cannot be bounded by dropping messages. Instead, those who fill it make no new ones
//! while it [is full](Outbox::is_full).

use std::collections::VecDeque;
use std::sync::Mutex;

use tooltrail_core::words::Words;
use tooltrail_runtime::{Signal, lock};

use super::message::{Origin, OutgoingMessage, Priority};
use crate::markup::MAX_UNITS;
use crate::messages;

/// Sending this many takes over a quarter of an hour.
const CAPACITY: usize = 1000;
/// More messages of tool lines than this are not worth waiting for.
const MAX_TOOL_MESSAGES: usize = 30;
const MAX_TOOL_MESSAGES_BEFORE_ASK: usize = 1;

pub enum Job {
    Send(OutgoingMessage),
    Edit(OutgoingMessage),
    ShowTyping(Origin),
}

pub struct Outbox {
    /// It is woken when a job is added.
    pub signal: Signal,
    words: &'static Words,
    queues: Mutex<Queues>,
}

#[derive(Default)]
struct Queues {
    messages: VecDeque<OutgoingMessage>,
    /// There is at most one for each message.
    edits: VecDeque<OutgoingMessage>,
    typing: Option<Origin>,
}

impl Outbox {
    pub fn new(words: &'static Words) -> Self {
        Self { signal: Signal::default(), words, queues: Mutex::default() }
    }

    pub fn is_full(&self) -> bool {
        let queues = lock(&self.queues);
        queues.messages.len() + queues.edits.len() >= CAPACITY
    }

    pub fn send(&self, message: OutgoingMessage) {
        let limit = if message.priority == Priority::Ask {
            MAX_TOOL_MESSAGES_BEFORE_ASK
        } else {
            MAX_TOOL_MESSAGES
        };
        let mut queues = lock(&self.queues);
        if queues.tool_message_count() > limit {
            queues.leave_out_tool_lines(self.words);
        }
        if !queues.join_to_last_tool_lines(&message) {
            queues.messages.push_back(message);
        }
        self.signal.wake();
    }

    /// Replaces the message that has the same key. If that has not left yet, it keeps its place.
    pub fn edit(&self, message: OutgoingMessage) {
        let mut queues = lock(&self.queues);
        let Queues { messages, edits, .. } = &mut *queues;
        match messages.iter_mut().chain(edits.iter_mut()).find(|queued| queued.key == message.key) {
            Some(queued) => *queued = message,
            None => edits.push_back(message),
        }
        self.signal.wake();
    }

    pub fn show_typing(&self, origin: Origin) {
        lock(&self.queues).typing = Some(origin);
        self.signal.wake();
    }

    /// The edits of asks go before any new message, and other edits go after everything else.
    pub fn take_next(&self) -> Option<Job> {
        let mut queues = lock(&self.queues);
        if let Some(index) = queues.edits.iter().position(|edit| edit.priority == Priority::Ask) {
            return queues.edits.remove(index).map(Job::Edit);
        }
        if let Some(message) = queues.messages.pop_front() {
            return Some(Job::Send(message));
        }
        if let Some(origin) = queues.typing.take() {
            return Some(Job::ShowTyping(origin));
        }
        queues.edits.pop_front().map(Job::Edit)
    }
}

impl Queues {
    fn tool_message_count(&self) -> usize {
        let has_tool_lines =
            |message: &&OutgoingMessage| matches!(message.priority, Priority::ToolLines(_));
        self.messages.iter().filter(has_tool_lines).count()
    }

    /// Returns false unless both messages are tool lines of one session, and fit in one message.
    fn join_to_last_tool_lines(&mut self, message: &OutgoingMessage) -> bool {
        let Some(last) = self.messages.back_mut() else { return false };
        let (Priority::ToolLines(earlier), Priority::ToolLines(added)) =
            (last.priority, message.priority)
        else {
            return false;
        };
        if last.origin != message.origin || last.text.units() + message.text.units() >= MAX_UNITS {
            return false;
        }
        last.priority = Priority::ToolLines(earlier + added);
        last.text.push_line(&message.text);
        true
    }

    /// Replaces each session's tool lines by one note, which stands where the last of them stood.
    fn leave_out_tool_lines(&mut self, words: &Words) {
        for message in std::mem::take(&mut self.messages) {
            match message.priority {
                Priority::ToolLines(lines) | Priority::LeftOutNote(lines) => {
                    let lines = lines + self.remove_note_about(&message.origin);
                    self.messages.push_back(OutgoingMessage {
                        text: messages::left_out(lines, words),
                        priority: Priority::LeftOutNote(lines),
                        ..message
                    });
                }
                Priority::Quiet | Priority::Normal | Priority::Ask => {
                    self.messages.push_back(message);
                }
            }
        }
    }

    /// Returns the number of lines that the note stood for, or 0 if there was no note.
    fn remove_note_about(&mut self, origin: &Option<Origin>) -> usize {
        for (index, message) in self.messages.iter().enumerate() {
            if let Priority::LeftOutNote(lines) = message.priority
                && message.origin == *origin
            {
                self.messages.remove(index);
                return lines;
            }
        }
        0
    }
}
