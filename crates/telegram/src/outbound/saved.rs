//! What one bridge leaves for the next to send.
//!
//! Invariant: the JSON of [`SavedQueue`] is a stored format. `fixtures/stored` has samples that must
//! always load. It holds no ask and no button, so nothing that is sent from it can answer an agent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::message::{Origin, OutgoingMessage, Priority};
use crate::markup::Text;

/// One burst of news can take the outbox past its capacity. This bounds the file even then.
const MAX_SAVED_MESSAGES: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedQueue {
    /// The bot and the chat that the messages are for.
    bot: String,
    chat: i64,
    /// Oldest first.
    pub(crate) messages: Vec<SavedMessage>,
    /// It is saved with the messages, so that the two always agree.
    pub(crate) sessions: ProgressBySession,
}

/// The sessions that were being reported on, by their ids.
pub type ProgressBySession = BTreeMap<String, Progress>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// How many of the session's blocks are history, or have been reported.
    pub blocks: usize,
    /// True if the chat has sent it a prompt whose turn has not ended.
    pub is_awaited: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedMessage {
    origin: Option<Origin>,
    topic: Option<i64>,
    text: Text,
}

impl SavedQueue {
    pub(crate) fn new(
        bot: &str,
        chat: i64,
        mut messages: Vec<SavedMessage>,
        sessions: ProgressBySession,
    ) -> Self {
        messages.truncate(MAX_SAVED_MESSAGES);
        Self { bot: bot.to_owned(), chat, messages, sessions }
    }

    /// What was meant for one chat is never sent to another.
    pub(crate) fn is_for(&self, bot: &str, chat: i64) -> bool {
        self.bot == bot && self.chat == chat
    }
}

impl SavedMessage {
    pub fn of(message: &OutgoingMessage) -> Self {
        Self { origin: message.origin.clone(), topic: message.topic, text: message.text.clone() }
    }

    pub fn into_message(self) -> OutgoingMessage {
        let Self { origin, topic, text } = self;
        OutgoingMessage { origin, topic, text, priority: Priority::Normal, ..Default::default() }
    }
}
