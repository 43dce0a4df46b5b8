//! Text and reasoning messages. Several may arrive at once, and a list may tell of each again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sub_agents;
use crate::body;
use crate::event::{Emit, Event, InlineAgent, MessageEdit, MessageKind, MessageUpdate};
use crate::json::Json;

/// Messages are keyed by [`key`].
#[derive(Default)]
pub struct Messages {
    /// Those that have started in this run, and not ended.
    open: FxHashMap<u64, OpenMessage>,
    /// The one that a chunk without an id belongs to.
    last: u64,
    /// All that have been streamed or listed.
    known: FxHashSet<u64>,
    /// The text of each one that was streamed and that no list has had yet.
    unlisted: FxHashMap<u64, String>,
}

struct OpenMessage {
    /// It is `None` if the message is not to be shown.
    kind: Option<MessageKind<'static>>,
    edit: MessageEdit,
    owner: Option<InlineAgent>,
}

/// Some producers give a reply and its reasoning the same id.
pub fn key(id: Json<'_>, is_reasoning: bool) -> u64 {
    body::hash(id.raw_str()) ^ u64::from(is_reasoning)
}

/// Returns `None` for the roles that instruct the model, which are no part of the conversation.
pub fn kind_of_role(role: &str) -> Option<MessageKind<'static>> {
    match role {
        "user" => Some(MessageKind::Prompt),
        "assistant" | "" => Some(MessageKind::Reply),
        "reasoning" => Some(MessageKind::Thinking),
        _ => None,
    }
}

fn is_reasoning(record: Json<'_>) -> bool {
    record.kind().starts_with("REASONING_")
}

/// # Streamed messages
impl Messages {
    pub fn start(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let key = key(record.get("messageId"), is_reasoning(record));
        emit(Event::MessageEnded(key));
        self.open_message(key, record, MessageEdit::AppendUntilEnded);
    }

    /// Returns the message's key if it is the agent's.
    pub fn add(&mut self, record: Json<'_>, emit: &mut Emit<'_>) -> Option<u64> {
        let key = self.key_of(record);
        if !self.open.contains_key(&key) {
            self.open_message(key, record, MessageEdit::Append);
        }
        self.last = key;
        let message = self.open.get(&key)?;
        let kind = message.kind?;
        let delta = record.get("delta").text();
        self.unlisted.entry(key).or_default().push_str(&delta);
        emit(Event::ThreadSwitched(message.owner.clone()));
        emit(Event::Message(MessageUpdate::new(key, kind, message.edit, &delta)));
        (kind != MessageKind::Prompt).then_some(key)
    }

    pub fn end(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let key = self.key_of(record);
        self.open.remove(&key);
        emit(Event::MessageEnded(key));
    }

    pub fn end_all(&mut self, emit: &mut Emit<'_>) {
        for (key, _) in self.open.drain() {
            emit(Event::MessageEnded(key));
        }
    }

    fn key_of(&self, record: Json<'_>) -> u64 {
        let id = record.get("messageId");
        if id.exists() { key(id, is_reasoning(record)) } else { self.last }
    }

    fn open_message(&mut self, key: u64, record: Json<'_>, edit: MessageEdit) {
        let role = if is_reasoning(record) { "reasoning" } else { record.get("role").raw_str() };
        let is_new = self.known.insert(key);
        // A run may stream the prompt that its input already had.
        let kind = kind_of_role(role).filter(|&kind| is_new || kind != MessageKind::Prompt);
        self.open.insert(key, OpenMessage { kind, edit, owner: sub_agents::owner_of(record) });
        self.last = key;
    }
}

/// # Listed messages
impl Messages {
    /// Notes that a list has the message with this key. Returns true if it was known.
    pub fn note_listed(&mut self, key: u64) -> bool {
        !self.known.insert(key)
    }

    /// Returns the text with which the message was streamed, the first time that a list has it.
    pub fn take_streamed_text(&mut self, key: u64) -> Option<String> {
        self.unlisted.remove(&key)
    }

    /// Returns the key of a streamed message that says `text`, and that no list has had. Some
    /// producers give a message one id when they stream it, and another when they store it.
    pub fn take_streamed_with_text(&mut self, text: &str) -> Option<u64> {
        let same = self.unlisted.iter().filter(|(_, streamed)| streamed.trim() == text.trim());
        let key = same.map(|(&key, _)| key).min()?;
        self.unlisted.remove(&key);
        Some(key)
    }
}
