//! What is kept of a session's messages, in order to tell an echo or a replay from a new one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;
use crate::json::Json;

#[derive(Default)]
pub struct SeenMessages {
    /// The prompts that the client has sent, and that have no response.
    pub sent: Vec<SentPrompt>,
    /// The id under which each prompt was shown, by a hash of the agent's id for it.
    echoed: FxHashMap<u64, u64>,
    /// The user's message that the last update belonged to.
    pub current: Option<UserMessage>,
    /// The fingerprint of each prompt so far.
    pub prompts: FxHashSet<u64>,
    /// The ids of the user's messages so far.
    pub user_messages: FxHashSet<u64>,
    pub replay: Option<Replay>,
    /// The sender of each message between sessions. It is `None` if this session sent it.
    pub senders: FxHashMap<u64, Option<String>>,
    /// How many ids have been made up for messages that have none.
    pub made_up_ids: usize,
}

pub struct SentPrompt {
    pub message: u64,
    pub text: String,
}

pub struct UserMessage {
    pub id: u64,
    /// The agent's id for it, which may be empty.
    pub agents_id: String,
    pub text: String,
    /// The next chunk of text goes on in the same line.
    pub ends_in_plain_text: bool,
    /// It is not shown until it is whole, since it may repeat an earlier prompt.
    pub is_held_back: bool,
}

pub struct Replay {
    /// The prompts that were shown before it began.
    pub known_prompts: FxHashSet<u64>,
    /// The turn that it now tells of has been shown before.
    pub is_repeating: bool,
}

impl SeenMessages {
    pub fn is_repeating(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| replay.is_repeating)
    }

    pub fn awaits_response(&self) -> bool {
        !self.sent.is_empty()
    }

    /// Returns true if the client had asked for one.
    pub fn end_replay(&mut self) -> bool {
        self.replay.take().is_some()
    }

    /// In version 2, the response gives the id under which the agent will echo the prompt.
    pub fn prompt_answered(&mut self, message: u64, agents_id: Json<'_>) {
        self.sent.retain(|prompt| prompt.message != message);
        if let Some(agents_id) = agents_id.str() {
            self.echoed.insert(body::hash(&agents_id), message);
        }
    }

    /// The id of the prompt that an update echoes, if it does.
    pub fn echoed_prompt(&mut self, agents_id: &str, text: &str) -> Option<u64> {
        if let Some(&message) = self.echoed.get(&body::hash(agents_id)) {
            return Some(message);
        }
        let message = self.sent.iter().find(|prompt| prompt.text.contains(text.trim()))?.message;
        if !agents_id.is_empty() {
            self.echoed.insert(body::hash(agents_id), message);
        }
        Some(message)
    }
}
