//! The chat's one queue.
//!
//! Invariant: asks leave first, and then responses to the user. Within each [`Lane`], a session's
//! messages leave in the order in which they came. A job stays in the queue until it is done, so one
//! that fails keeps its place, and is saved with the rest.
//!
//! Only tool lines are ever left out, so the queue cannot be bounded by dropping messages. Instead,
//! those who fill it make no new ones while it [is full](Outbox::is_full).

use std::sync::Mutex;
use std::time::Instant;

use tooltrail_core::words::Words;
use tooltrail_runtime::{Signal, lock};

use super::message::{OutgoingMessage, Priority};
use super::queue::{Action, Job, Lane, Queue};
use super::saved::SavedMessage;

/// Sending this many takes over a quarter of an hour.
const CAPACITY: usize = 1000;
/// Responses have room of their own, so that the user is heard while the outbox is full.
const MAX_RESPONSES: usize = 100;
/// More messages of tool lines than this are not worth waiting for.
const MAX_TOOL_MESSAGES: usize = 30;

pub struct Outbox {
    /// It is woken when a job is added.
    pub signal: Signal,
    words: &'static Words,
    queue: Mutex<Queue>,
}

impl Outbox {
    pub fn new(words: &'static Words) -> Self {
        Self { signal: Signal::default(), words, queue: Mutex::default() }
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.queue).jobs().next().is_none()
    }

    pub fn is_full(&self) -> bool {
        lock(&self.queue).jobs().count() >= CAPACITY
    }

    pub fn has_room_for_response(&self) -> bool {
        lock(&self.queue).jobs().filter(|job| job.lane() == Lane::Responses).count() < MAX_RESPONSES
    }

    pub fn send(&self, message: OutgoingMessage) {
        self.send_from(message, None);
    }

    /// As [`send`](Self::send), but the message does not leave before `earliest`.
    pub fn send_from(&self, message: OutgoingMessage, earliest: Option<Instant>) {
        let mut queue = lock(&self.queue);
        let has_tool_lines = |job: &&Job| matches!(job.message.priority, Priority::ToolLines(_));
        if queue.jobs().filter(has_tool_lines).count() > MAX_TOOL_MESSAGES {
            queue.leave_out_tool_lines(self.words);
        }
        if !queue.join_to_last_tool_lines(&message) {
            queue.push(Action::Send, message, earliest);
        }
        self.signal.wake();
    }

    /// Replaces the message that has the same key. If that has not left yet, it keeps its place.
    pub fn edit(&self, message: OutgoingMessage) {
        let has_key = |job: &Job| job.message.key == message.key;
        let mut queue = lock(&self.queue);
        match queue.last_untaken(has_key) {
            Some(job) => job.message = message,
            None => queue.push(Action::Edit, message, None),
        }
        self.signal.wake();
    }

    /// Shows that the bot is typing, in the place where `message` would be sent.
    pub fn show_typing(&self, message: OutgoingMessage) {
        let mut queue = lock(&self.queue);
        match queue.last_untaken(|job| job.action == Action::ShowTyping) {
            Some(job) => job.message = message,
            None => queue.push(Action::ShowTyping, message, None),
        }
        self.signal.wake();
    }

    pub fn has_group(&self, group: &str) -> bool {
        lock(&self.queue).jobs().any(|job| job.is_in(group))
    }

    /// Takes back a group's messages. Returns false, and does nothing, if any of them has left.
    pub fn withdraw(&self, group: &str) -> bool {
        lock(&self.queue).withdraw(group)
    }

    /// The most urgent job that is due. Its taker must then call one of the three methods below.
    pub fn take_next(&self, now: Instant) -> Option<Job> {
        lock(&self.queue).take_next(now)
    }

    pub fn finish(&self, job: &Job) {
        lock(&self.queue).finish(job);
    }

    /// The job is tried again. Whatever is more urgent by then goes before it.
    pub fn put_back(&self, job: &Job) {
        lock(&self.queue).put_back(job);
    }

    /// Drops the job, and for an ask its other parts too, so that no button follows a missing part.
    pub fn give_up(&self, job: &Job) {
        let mut queue = lock(&self.queue);
        queue.finish(job);
        if job.message.priority == Priority::Ask
            && let Some(group) = &job.message.group
        {
            queue.remove_group(group);
        }
    }

    /// Returns true if the messages that outlive the bridge have changed since the last call.
    pub fn take_change(&self) -> bool {
        std::mem::take(&mut lock(&self.queue).has_unsaved_change)
    }

    /// The messages that outlive the bridge, oldest first.
    pub fn to_saved(&self) -> Vec<SavedMessage> {
        let queue = lock(&self.queue);
        let lasting = queue.jobs().filter(|job| job.outlives_bridge());
        lasting.map(|job| SavedMessage::of(&job.message)).collect()
    }
}
