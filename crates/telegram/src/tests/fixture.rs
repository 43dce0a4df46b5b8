//! Drives the part of the bridge that makes messages, with the time passed in.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::state::Status;
use tooltrail_protocol::SessionKey;
use tooltrail_service::{Backend as _, MemoryBackend};

use super::support::{MemoryStorage, SESSION, pairing, wait_until};
use crate::ChatState;
use crate::chat::Chat;
use crate::outbound::message::OutgoingMessage;
use crate::outbound::queue::Action;
use crate::outbound::saved::ProgressBySession;
use crate::sessions::SessionTracker;

/// The part of the bridge that makes messages, with no task to send them.
pub struct Fixture {
    pub memory: MemoryBackend,
    pub chat: Chat,
    pub tracker: SessionTracker,
    began: Instant,
}

impl Fixture {
    pub fn new() -> Self {
        let memory = MemoryBackend::default();
        let config = Arc::new(MemoryStorage::default()).config(None);
        // What is written in the millisecond in which the tracker begins could be taken for history.
        let began = Instant::now() - Duration::from_secs(1);
        Self {
            tracker: SessionTracker::new(
                memory.backend.clone(),
                began,
                ProgressBySession::new(),
                Arc::new(|| {}),
            ),
            chat: Chat::new(config, pairing(), ChatState::default()),
            memory,
            began,
        }
    }

    /// Starts a turn, and waits until the tracker has seen it at second 0.
    pub fn start_turn(&mut self, records: &str) {
        self.memory.append(SESSION, records);
        wait_until(|| {
            self.update_at_second(0);
            self.tracker.has_timers()
        });
    }

    /// Ends the turn, and waits until the backend has read that.
    pub fn end_turn(&self, records: &str) {
        self.memory.append(SESSION, records);
        self.wait_for_status(Status::Success);
    }

    pub fn wait_for_status(&self, status: Status) {
        let session = self.memory.backend.open(&SessionKey::parse(SESSION)).unwrap();
        wait_until(|| session.read(|session| session.viewer(Lang::En).status()) == Some(status));
    }

    pub fn update_at_second(&mut self, second: u64) {
        self.tracker.update(&self.chat, self.began + Duration::from_secs(second));
    }

    /// Lets time pass until `second`, and takes the text of each message and edit in the outbox.
    pub fn texts_at_second(&mut self, second: u64) -> Vec<String> {
        let messages = self.messages_at_second(second);
        messages.iter().map(|message| message.text.as_str().to_owned()).collect()
    }

    pub fn messages_at_second(&mut self, second: u64) -> Vec<OutgoingMessage> {
        self.update_at_second(second);
        let mut messages = Vec::new();
        while let Some(job) = self.chat.outbox.take_next(self.began + Duration::from_secs(second)) {
            self.chat.outbox.finish(&job);
            if job.action != Action::ShowTyping {
                messages.push(job.message);
            }
        }
        messages
    }
}
