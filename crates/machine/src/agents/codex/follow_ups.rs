//! The prompts that a person has sent and Codex has not read yet.
//!
//! Invariant: Codex reads each once. It drops a prompt that it holds for a turn if that turn is
//! interrupted, so a prompt stays here until an item shows that the model was given it.

use super::messages::items::{Item, UserMessage};
use super::messages::requests::RequestId;

/// Further prompts to a session are refused while this many wait. The text of an answer is always
/// taken, and the number of open asks bounds those.
const MAX_PER_SESSION: usize = 64;

pub struct FollowUp {
    /// Codex puts it in the item that it makes of the prompt.
    pub id: String,
    pub session: String,
    pub thread_id: String,
    pub text: String,
    /// What the queue shows of it.
    pub shown: String,
    pub stage: Stage,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Stage {
    /// It is the reason for rejecting a call, and is sent once the call has ended as rejected.
    AwaitsItem(String),
    /// It is the reason for rejecting something that has no item, and is sent once the request is
    /// resolved.
    AwaitsRequest(RequestId),
    Unsent,
    /// Codex did not take it. It is sent again when the thread's status changes.
    Refused,
    /// Codex holds it for the running turn, which has this id.
    Steered(String),
    /// That turn has ended, and no notice has said that the prompt was read.
    LeftBehind(String),
}

impl FollowUp {
    pub fn new(session: &str, thread_id: &str, text: String) -> Self {
        Self {
            id: tooltrail_runtime::random_id(),
            session: session.to_owned(),
            thread_id: thread_id.to_owned(),
            shown: text.clone(),
            text,
            stage: Stage::Unsent,
        }
    }

    pub fn is_in(&self, message: &UserMessage) -> bool {
        match &message.client_id {
            Some(id) => *id == self.id,
            // Some versions do not give the id back.
            None => matches!(self.stage, Stage::Steered(_)) && message.text() == self.text,
        }
    }
}

/// The follow-ups of all threads, oldest first.
#[derive(Default)]
pub struct FollowUps {
    pub all: Vec<FollowUp>,
}

impl FollowUps {
    pub fn shown_in(&self, session: &str) -> Vec<String> {
        let in_session = self.all.iter().filter(|follow_up| follow_up.session == session);
        in_session.map(|follow_up| follow_up.shown.clone()).collect()
    }

    pub fn has_room_in(&self, session: &str) -> bool {
        self.all.iter().filter(|follow_up| follow_up.session == session).count() < MAX_PER_SESSION
    }

    pub fn of_thread(&mut self, thread_id: &str) -> impl Iterator<Item = &mut FollowUp> {
        self.all.iter_mut().filter(move |follow_up| follow_up.thread_id == thread_id)
    }

    pub fn read_item(&mut self, thread_id: &str, item: &Item) {
        if let Item::UserMessage(message) = item {
            let is_read = |sent: &FollowUp| sent.thread_id == thread_id && sent.is_in(message);
            if let Some(position) = self.all.iter().position(is_read) {
                self.all.remove(position);
            }
        } else if let Some(call) = item.ended_call() {
            self.decide(&Stage::AwaitsItem(call.id.to_owned()), call.was_rejected);
        }
    }

    /// Releases the reasons that are at this stage if Codex took the rejection. Otherwise its own
    /// terminal approved the call first, and they are dropped.
    pub fn decide(&mut self, stage: &Stage, was_rejected: bool) {
        if was_rejected {
            for follow_up in self.all.iter_mut().filter(|follow_up| follow_up.stage == *stage) {
                follow_up.stage = Stage::Unsent;
            }
        } else {
            self.all.retain(|follow_up| follow_up.stage != *stage);
        }
    }

    pub fn retry_refused(&mut self, thread_id: &str) {
        for follow_up in self.of_thread(thread_id) {
            if follow_up.stage == Stage::Refused {
                follow_up.stage = Stage::Unsent;
            }
        }
    }
}

impl Drop for FollowUps {
    fn drop(&mut self) {
        if !self.all.is_empty() {
            let count = self.all.len();
            tracing::warn!("the connection to Codex ended before it had read {count} follow-ups");
        }
    }
}
