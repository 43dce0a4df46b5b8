//! The paired chat, as all the bridge's threads share it.

use std::sync::Mutex;

use tooltrail_core::words::Words;
use tooltrail_runtime::lock;

use crate::api::Api;
use crate::config::Config;
use crate::markup::{MAX_UNITS, Text};
use crate::outbound::message::{OutgoingMessage, Priority};
use crate::outbound::outbox::Outbox;
use crate::outbound::saved::{ProgressBySession, SavedQueue};
use crate::storage::{ChatState, Pairing};

pub struct Chat {
    pub config: Config,
    pub api: Api,
    pub words: &'static Words,
    pub outbox: Outbox,
    pairing: Mutex<Stored<Pairing>>,
    state: Mutex<Stored<ChatState>>,
    progress: Mutex<Stored<ProgressBySession>>,
}

struct Stored<T> {
    value: T,
    is_saved: bool,
}

impl Chat {
    pub fn new(config: Config, pairing: Pairing, state: ChatState) -> Self {
        let server = config.api_server.as_deref().unwrap_or(&pairing.server);
        let words = Words::of(config.lang);
        Self {
            api: Api::new(server, &pairing.token),
            words,
            outbox: Outbox::new(words),
            pairing: Mutex::new(Stored { value: pairing, is_saved: true }),
            state: Mutex::new(Stored { value: state, is_saved: true }),
            progress: Mutex::new(Stored { value: ProgressBySession::new(), is_saved: true }),
            config,
        }
    }

    /// Queues what the last bridge left unsent, and returns how far that had reported.
    pub fn resume(&self, saved: SavedQueue) -> ProgressBySession {
        let pairing = self.pairing();
        if !saved.is_for(&pairing.bot, pairing.chat) {
            // Saving removes what was left for another chat.
            lock(&self.progress).is_saved = saved == SavedQueue::default();
            return ProgressBySession::new();
        }
        for message in saved.messages {
            self.outbox.send(message.into_message());
        }
        lock(&self.progress).value.clone_from(&saved.sessions);
        saved.sessions
    }

    /// A new count of blocks alone is not worth a write. It means that nothing lasting was queued, so
    /// the next bridge repeats no reply by starting from the older count.
    pub fn note_progress(&self, sessions: ProgressBySession) {
        let mut progress = lock(&self.progress);
        let is_alike = progress.value.len() == sessions.len()
            && sessions.iter().all(|(id, new)| {
                progress.value.get(id).is_some_and(|old| old.is_awaited == new.is_awaited)
            });
        progress.is_saved &= is_alike;
        progress.value = sessions;
    }

    pub fn pairing(&self) -> Pairing {
        lock(&self.pairing).value.clone()
    }

    pub fn read_state<T>(&self, read: impl FnOnce(&ChatState) -> T) -> T {
        read(&lock(&self.state).value)
    }

    /// The change is stored by the next [`save_changes`](Self::save_changes).
    pub fn change_state(&self, change: impl FnOnce(&mut ChatState)) {
        let mut state = lock(&self.state);
        change(&mut state.value);
        state.is_saved = false;
    }

    /// For a group that has become a supergroup. That has a new id, and so have its messages.
    pub fn migrate(&self, new_chat_id: i64) {
        self.change_state(ChatState::clear_routes);
        // The saved queue names its chat.
        lock(&self.progress).is_saved = false;
        let mut pairing = lock(&self.pairing);
        pairing.value.chat = new_chat_id;
        pairing.is_saved = false;
    }

    /// Only the bridge's own thread may call this, since the others can outlive the storage's lock.
    pub fn save_changes(&self) {
        if let Some(pairing) = take_unsaved(&self.pairing)
            && let Err(error) = self.config.storage.save_pairing(&pairing)
        {
            self.config.report_trouble(error.to_string());
        }
        if self.outbox.take_change() {
            lock(&self.progress).is_saved = false;
        }
        if let Some(sessions) = take_unsaved(&self.progress) {
            let pairing = self.pairing();
            let queue =
                SavedQueue::new(&pairing.bot, pairing.chat, self.outbox.to_saved(), sessions);
            if let Err(error) = self.config.storage.save_queue(&queue) {
                self.config.report_trouble(error.to_string());
            }
        }
        if let Some(state) = take_unsaved(&self.state)
            && let Err(error) = self.config.storage.save_chat_state(&state)
        {
            self.config.report_trouble(error.to_string());
        }
    }

    /// Responds to the user in plain text that belongs to no session.
    pub fn say(&self, text: &str, topic: Option<i64>) {
        self.respond(&Text::new(text), topic);
    }

    /// Responds to the user, in as many messages as it takes.
    pub fn respond(&self, text: &Text, topic: Option<i64>) {
        for text in text.split(MAX_UNITS) {
            let priority = Priority::Response;
            self.outbox.send(OutgoingMessage { text, topic, priority, ..Default::default() });
        }
    }
}

fn take_unsaved<T: Clone>(stored: &Mutex<Stored<T>>) -> Option<T> {
    let mut stored = lock(stored);
    if stored.is_saved {
        return None;
    }
    stored.is_saved = true;
    Some(stored.value.clone())
}
