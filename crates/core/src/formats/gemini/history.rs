//! Tells new messages from copies of earlier ones.
//!
//! When the agent compacts or replaces its history, it writes the messages that it keeps again under
//! new ids. The copies follow a summary or a second message of context, and a `$patch` ends them.
//!
//! Invariant: a prompt is taken for a copy only if the same words were seen before.

use rustc_hash::FxHashMap;

use super::parts;
use crate::body;
use crate::formats::common::markup;
use crate::json::Json;

/// The agent answers each summary with this, in the model's name.
pub const SUMMARY_ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";

#[derive(Default)]
pub struct History {
    /// Each message, by its key.
    messages: FxHashMap<u64, Message>,
    /// The key of the user's latest message with a text, by a hash of that text.
    keys_by_text: FxHashMap<u64, u64>,
    is_copying: bool,
}

#[derive(Default)]
struct Message {
    shown: Shown,
    /// The key of the message that it is a copy of.
    original: Option<u64>,
}

/// How much of a message of the model's has been emitted.
#[derive(Default)]
pub struct Shown {
    pub has_text: bool,
    pub thought_count: usize,
}

pub enum Origin {
    New,
    /// It has the id of an earlier message, and may have gained something.
    Update,
    /// It repeats what has been shown.
    Copy,
    /// It is a new summary of the history.
    Summary,
}

impl History {
    pub fn add(&mut self, message: Json<'_>) -> Origin {
        let key = key_of(message);
        if self.messages.contains_key(&key) {
            return Origin::Update;
        }
        if is_summary(message) {
            return if self.add_summary(message) { Origin::Summary } else { Origin::Copy };
        }
        if self.is_copying && self.is_copy(message) {
            self.add_copy(message);
            return Origin::Copy;
        }
        self.is_copying = !self.keys_by_text.is_empty() && is_context(message);
        self.messages.insert(key, Message::default());
        if let Some(text) = text_hash(message) {
            self.keys_by_text.insert(text, key);
        }
        Origin::New
    }

    /// Returns true unless the summary has been seen before, as it has after a resume.
    pub fn add_summary(&mut self, message: Json<'_>) -> bool {
        let key = key_of(message);
        let text = text_hash(message).unwrap_or_default();
        let is_new = !self.messages.contains_key(&key) && !self.keys_by_text.contains_key(&text);
        self.keys_by_text.entry(text).or_insert(key);
        self.add_copy(message);
        self.start_copying();
        is_new
    }

    pub fn add_copy(&mut self, message: Json<'_>) {
        let original = text_hash(message).and_then(|text| self.keys_by_text.get(&text)).copied();
        let shown = Shown { has_text: true, thought_count: usize::MAX };
        self.messages.entry(key_of(message)).or_insert(Message { shown, original });
    }

    pub fn start_copying(&mut self) {
        self.is_copying = true;
    }

    pub fn end_copying(&mut self) {
        self.is_copying = false;
    }

    /// The key of the message that was shown for the message `key`.
    pub fn original_of(&self, key: u64) -> u64 {
        self.messages.get(&key).and_then(|message| message.original).unwrap_or(key)
    }

    pub fn shown_of(&mut self, key: u64) -> &mut Shown {
        &mut self.messages.entry(key).or_default().shown
    }

    fn is_copy(&self, message: Json<'_>) -> bool {
        match message.kind() {
            "gemini" => !is_response(message),
            "user" if parts::has(message.get("content"), "functionResponse") => true,
            "user" => text_hash(message).is_none_or(|text| self.keys_by_text.contains_key(&text)),
            _ => false,
        }
    }
}

pub fn key_of(message: Json<'_>) -> u64 {
    body::hash(message.get("id").raw_str())
}

/// True for a message that came from the model. One that the agent wrote has none of these fields.
pub fn is_response(message: Json<'_>) -> bool {
    message.first_of(&["model", "tokens", "toolCalls"]).exists()
}

/// True for a summary in the form that the model is asked for. One in another form is known only
/// by the message that follows it.
pub fn is_summary(message: Json<'_>) -> bool {
    let content = message.get("content");
    if message.kind() != "user" || !content.raw().contains("<state_snapshot>") {
        return false;
    }
    let text = parts::text(content);
    let text = text.trim().trim_start_matches("```xml").trim_end_matches("```").trim();
    (text.starts_with("<state_snapshot>") || text.starts_with("<scratchpad>"))
        && text.ends_with("</state_snapshot>")
}

/// A summary without the tag around it, or the model's notes before it.
pub fn summary_text(content: Json<'_>) -> String {
    let text = parts::text(content);
    markup::inside(&text, "state_snapshot").unwrap_or(&text).trim().to_owned()
}

pub fn acknowledges_summary(message: Json<'_>) -> bool {
    message.kind() == "gemini"
        && !is_response(message)
        && parts::text(message.get("content")) == SUMMARY_ACKNOWLEDGEMENT
}

/// True for the message with which every history starts.
fn is_context(message: Json<'_>) -> bool {
    if message.kind() != "user" {
        return false;
    }
    let text = parts::text(message.get("content"));
    text.starts_with("<session_context>") && text.trim_end().ends_with("</session_context>")
}

/// A hash of the text of a message from the user's side, if it has any.
fn text_hash(message: Json<'_>) -> Option<u64> {
    if message.kind() != "user" {
        return None;
    }
    let text = parts::text(message.get("content"));
    if text.is_empty() { None } else { Some(body::hash(&text)) }
}
