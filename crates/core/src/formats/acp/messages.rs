//! The messages of the user, of the agent and of other sessions.
//!
//! Invariant: each is shown once, though an agent may echo a prompt and replay the whole session.

use super::content::{self, Author};
use super::seen_messages::{Replay, SentPrompt, UserMessage};
use super::session::Session;
use crate::body;
use crate::event::{Emit, Event, MessageEdit, MessageKind, MessageUpdate};
use crate::json::Json;

/// A hash of a prompt that is the same however it is cut into blocks and chunks.
fn fingerprint(text: &str) -> u64 {
    body::hash(&text.split_whitespace().collect::<String>())
}

/// How an update changes its message. Returns `None` if it leaves the content as it is.
fn edit_of(update: Json<'_>) -> Option<MessageEdit> {
    if update.get("sessionUpdate").raw_str().ends_with("_chunk") {
        Some(MessageEdit::Append)
    } else {
        update.get("content").is_present().then_some(MessageEdit::Replace)
    }
}

impl Session {
    /// The agent's ids are unique only within a session, and a thought may share its reply's.
    fn message_id(&self, role: &str, agents_id: &str) -> u64 {
        body::hash(&format!("{} {role} {agents_id}", self.id))
    }

    fn made_up_id(&mut self) -> u64 {
        self.messages.made_up_ids += 1;
        self.message_id("unnamed", &self.messages.made_up_ids.to_string())
    }

    pub fn start_replay(&mut self) {
        // A prompt of an earlier connection will get no response.
        self.messages.sent.clear();
        let known_prompts = self.messages.prompts.clone();
        self.messages.replay = Some(Replay { known_prompts, is_repeating: self.has_content });
    }

    /// Returns the id under which the prompt is shown.
    pub fn read_prompt(&mut self, blocks: Json<'_>, is_v2: bool, emit: &mut Emit<'_>) -> u64 {
        self.start_turn_for_prompt(is_v2, emit);
        let message = self.made_up_id();
        let text = content::message_text(blocks, Author::User);
        self.messages.prompts.insert(fingerprint(&text));
        emit_message(message, MessageKind::Prompt, MessageEdit::Replace, blocks, emit);
        self.messages.sent.push(SentPrompt { message, text });
        message
    }

    pub fn read_user_message(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let Some(edit) = edit_of(update) else { return };
        let agents_id = update.get("messageId").text();
        let blocks = update.get("content");
        let text = content::message_text(blocks, Author::User);
        if self.messages.replay.is_none()
            && let Some(message) = self.messages.echoed_prompt(&agents_id, &text)
        {
            if edit == MessageEdit::Replace {
                let images = content::message_images(blocks);
                let update = MessageUpdate::new(message, MessageKind::Prompt, edit, &text);
                emit(Event::Message(MessageUpdate { images, ..update }));
            }
            return;
        }
        let mut message = match self.messages.current.take() {
            Some(current) if current.agents_id == agents_id => current,
            earlier => {
                self.messages.current = earlier;
                self.end_user_message(emit);
                self.start_user_message(&agents_id, emit)
            }
        };
        if edit == MessageEdit::Replace {
            message.text.clear();
        }
        let is_plain_text = blocks.kind() == "text";
        let continues_text = is_plain_text && message.ends_in_plain_text;
        let needs_new_line = !continues_text && !message.text.is_empty() && !text.is_empty();
        let text = if needs_new_line { format!("\n{text}") } else { text };
        message.ends_in_plain_text = is_plain_text || blocks.is_array();
        message.text.push_str(&text);
        if !message.is_held_back {
            // Nothing marks the last chunk, so the message stays open until another update comes.
            let edit =
                if edit == MessageEdit::Append { MessageEdit::AppendUntilEnded } else { edit };
            let update = MessageUpdate::new(message.id, MessageKind::Prompt, edit, &text);
            emit(Event::Message(MessageUpdate {
                images: content::message_images(blocks),
                ..update
            }));
            content::emit_attachments(blocks, Author::User, emit);
        }
        self.messages.current = Some(message);
    }

    fn start_user_message(&mut self, agents_id: &str, emit: &mut Emit<'_>) -> UserMessage {
        let id = if agents_id.is_empty() {
            self.made_up_id()
        } else {
            self.message_id("user", agents_id)
        };
        let replay = self.messages.replay.as_ref();
        let is_held_back = replay.is_some_and(|replay| !replay.known_prompts.is_empty());
        if !is_held_back {
            if let Some(replay) = &mut self.messages.replay {
                replay.is_repeating = false;
            }
            if self.messages.user_messages.insert(id) {
                self.start_turn_for_user_message(emit);
            }
        }
        UserMessage {
            id,
            agents_id: agents_id.to_owned(),
            text: String::new(),
            ends_in_plain_text: true,
            is_held_back,
        }
    }

    /// Any update of another kind ends a message of the user's.
    pub fn end_user_message(&mut self, emit: &mut Emit<'_>) {
        let Some(UserMessage { id, text, is_held_back, .. }) = self.messages.current.take() else {
            return;
        };
        let fingerprint = fingerprint(&text);
        self.messages.prompts.insert(fingerprint);
        emit(Event::MessageEnded(id));
        let Some(replay) = self.messages.replay.as_mut().filter(|_| is_held_back) else { return };
        replay.is_repeating = replay.known_prompts.contains(&fingerprint);
        if !replay.is_repeating {
            self.start_turn_for_user_message(emit);
            emit(Event::Message(MessageUpdate::new(
                id,
                MessageKind::Prompt,
                MessageEdit::Replace,
                &text,
            )));
        }
    }

    pub fn read_agents_message(
        &mut self,
        kind: MessageKind<'_>,
        update: Json<'_>,
        emit: &mut Emit<'_>,
    ) {
        let Some(edit) = edit_of(update) else { return };
        let is_thought = kind == MessageKind::Thinking;
        let blocks = update.get("content");
        let Some(agents_id) = update.get("messageId").non_blank() else {
            let text = content::message_text(blocks, Author::Agent);
            emit(if is_thought { Event::ThinkingChunk(&text) } else { Event::ReplyChunk(&text) });
            content::emit_attachments(blocks, Author::Agent, emit);
            return;
        };
        let id = self.message_id(if is_thought { "thought" } else { "agent" }, &agents_id);
        emit_message(id, kind, edit, blocks, emit);
    }

    /// A message between sessions is shown where it arrives. For a sub-agent it is a prompt.
    pub fn read_session_message(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let id = self.message_id("session", &update.get("messageId").text());
        let is_new = !self.messages.senders.contains_key(&id);
        let recipient = update.get("recipientSessionId").non_blank();
        let sender = self.messages.senders.entry(id).or_insert(Some("?".to_owned()));
        if let Some(named) = update.get("senderSessionId").non_blank() {
            *sender = Some(named).filter(|named| *named != self.id);
        }
        if recipient.is_some_and(|recipient| recipient != self.id) {
            *sender = None;
        }
        let Some(sender) = sender.clone() else {
            // Its first chunks may have been shown before anything said who sent it.
            emit(Event::Message(MessageUpdate::new(
                id,
                MessageKind::Reply,
                MessageEdit::Replace,
                "",
            )));
            return;
        };
        if is_new && self.is_sub_agent {
            self.start_turn_for_user_message(emit);
        }
        let kind =
            if self.is_sub_agent { MessageKind::Prompt } else { MessageKind::FromAgent(&sender) };
        if let Some(edit) = edit_of(update) {
            emit_message(id, kind, edit, update.get("content"), emit);
        }
    }
}

fn emit_message(
    id: u64,
    kind: MessageKind<'_>,
    edit: MessageEdit,
    blocks: Json<'_>,
    emit: &mut Emit<'_>,
) {
    let author = if kind == MessageKind::Prompt { Author::User } else { Author::Agent };
    let text = content::message_text(blocks, author);
    let mut update = MessageUpdate::new(id, kind, edit, &text);
    if author == Author::User {
        update.images = content::message_images(blocks);
    }
    emit(Event::Message(update));
    content::emit_attachments(blocks, author, emit);
}
