//! The paired chat, as all the bridge's threads share it.

use std::sync::Mutex;

use tooltrail_core::words::Words;
use tooltrail_runtime::lock;

use crate::api::Api;
use crate::config::Config;
use crate::markup::Text;
use crate::outbound::message::OutgoingMessage;
use crate::outbound::outbox::Outbox;
use crate::storage::{ChatState, Pairing};

pub struct Chat {
    pub config: Config,
    pub api: Api,
    pub words: &'static Words,
    pub outbox: Outbox,
    pairing: Mutex<Stored<Pairing>>,
    state: Mutex<Stored<ChatState>>,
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
            config,
        }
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
        if let Some(state) = take_unsaved(&self.state)
            && let Err(error) = self.config.storage.save_chat_state(&state)
        {
            self.config.report_trouble(error.to_string());
        }
    }

    /// Sends plain text that belongs to no session.
    pub fn say(&self, text: &str, topic: Option<i64>) {
        let message = OutgoingMessage { text: Text::new(text), topic, ..Default::default() };
        self.outbox.send(message);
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
