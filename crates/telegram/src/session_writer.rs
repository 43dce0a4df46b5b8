//! Writes to the chat in the name of one session.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::time::Instant;

use crate::chat::Chat;
use crate::markup::Text;
use crate::masking::masked;
use crate::messages;
use crate::outbound::message::{Origin, OutgoingMessage, Priority};

pub struct SessionWriter<'a> {
    pub chat: &'a Chat,
    pub origin: Origin,
    pub agent_name: String,
    /// The last line that says which session a message is from.
    pub signature: Text,
    /// False where it is plain which session that is. An ask is signed even then.
    pub signs_messages: bool,
    /// True if the agent can be sent a prompt from here.
    pub has_driver: bool,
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
        self.send(text.line(&self.signature_if_needed()), Priority::Normal);
    }

    /// Sends one of the agent's replies, in as many messages as it takes, and not before `earliest`.
    /// `ending` follows it, before the signature.
    pub fn send_reply(&self, markdown: &str, ending: &Text, earliest: Option<Instant>) {
        let signature = self.signature_if_needed();
        // A blank line sets an ending apart from the agent's own words.
        let ending = if ending.as_str().is_empty() {
            signature
        } else {
            ending.after_line_break().line(&signature)
        };
        let group = self.group_of_reply(markdown);
        for part in messages::response(&self.agent_name, &masked(markdown), &ending) {
            let message = self.message(part, Priority::Normal);
            let message = OutgoingMessage { group: Some(group.clone()), ..message };
            self.chat.outbox.send_from(message, earliest);
        }
    }

    pub fn has_queued_reply(&self, markdown: &str) -> bool {
        self.chat.outbox.has_group(&self.group_of_reply(markdown))
    }

    /// Takes back the reply that has this text. Returns false unless all of it was still queued.
    pub fn withdraw_reply(&self, markdown: &str) -> bool {
        self.chat.outbox.withdraw(&self.group_of_reply(markdown))
    }

    fn group_of_reply(&self, markdown: &str) -> String {
        let mut hasher = DefaultHasher::new();
        (&self.origin.session, markdown.trim()).hash(&mut hasher);
        format!("reply {:x}", hasher.finish())
    }

    fn signature_if_needed(&self) -> Text {
        if self.signs_messages { self.signature.clone() } else { Text::default() }
    }
}
