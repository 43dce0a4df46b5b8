//! Writes to the chat in the name of one session.

use crate::chat::Chat;
use crate::markup::Text;
use crate::masking::masked;
use crate::messages;
use crate::outbound::message::{Origin, OutgoingMessage, Priority};

pub struct SessionWriter<'a> {
    pub chat: &'a Chat,
    pub origin: Origin,
    pub agent_name: String,
    /// The last line that says which session a message is from. It is empty where that is plain.
    pub signature: Text,
    pub is_followed: bool,
}

impl SessionWriter<'_> {
    /// A message from this session, which the caller may add to before queueing it.
    pub fn message(&self, text: Text, priority: Priority) -> OutgoingMessage {
        OutgoingMessage { origin: Some(self.origin.clone()), text, priority, ..Default::default() }
    }

    pub fn send(&self, text: Text, priority: Priority) {
        self.chat.outbox.send(self.message(text, priority));
    }

    pub fn send_signed(&self, text: Text) {
        self.send(text.line(&self.signature), Priority::Normal);
    }

    /// Sends one of the agent's replies, in as many messages as it takes.
    pub fn send_reply(&self, markdown: &str) {
        for part in messages::response(&self.agent_name, &masked(markdown), &self.signature) {
            self.send(part, Priority::Normal);
        }
    }
}
