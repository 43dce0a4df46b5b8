//! The messages that show an ask, or one of its questions.

use tooltrail_core::view::cards::menu::Pick;
use tooltrail_runtime::random_id;

use super::buttons::{self, Choice};
use super::content::Content;
use crate::api::SentMessage;
use crate::markup::Text;
use crate::outbound::message::{OutgoingMessage, Priority};
use crate::session_writer::SessionWriter;

pub struct ShownMessage {
    /// The key of the last message, which has the buttons. It is also the group of all the messages.
    pub key: String,
    pub content: Content,
    pub question_index: usize,
    /// What the user has replied to that question. It is `None` if they have skipped it.
    pub reply: Option<String>,
    /// What each of its buttons does.
    pub picks: Vec<Pick>,
    /// It is `None` until Telegram has accepted the last message.
    pub delivery: Option<SentMessage>,
    signature: Text,
    /// What was last put in the outbox for the last message.
    queued: Option<OutgoingMessage>,
}

impl ShownMessage {
    /// If the ask takes several messages, this sends all but the last.
    pub fn begin(content: Content, question_index: usize, writer: &SessionWriter<'_>) -> Self {
        let key = random_id();
        for part in &content.leading_parts {
            let message = writer.message(part.clone(), Priority::Ask);
            writer.chat.outbox.send(OutgoingMessage { group: Some(key.clone()), ..message });
        }
        Self {
            key,
            content,
            question_index,
            reply: None,
            picks: Vec::new(),
            delivery: None,
            signature: writer.signature.clone(),
            queued: None,
        }
    }

    pub fn offer(&mut self, choices: Vec<Choice>, writer: &SessionWriter<'_>) {
        let button_rows = buttons::rows(&choices, &self.key);
        self.picks = choices.into_iter().map(|choice| choice.pick).collect();
        let message = self.last_message(&Text::default(), Priority::Ask, writer);
        self.queue(OutgoingMessage { button_rows, ..message }, writer);
    }

    /// Puts `ending` in the place of the buttons. What has not left yet is taken back instead, since
    /// it would only delay the asks that still wait.
    pub fn end(&mut self, ending: &Text, writer: &SessionWriter<'_>) {
        let had_buttons = self.queued.as_ref().is_some_and(|old| old.priority == Priority::Ask);
        let message = self.last_message(ending, Priority::EndedAsk, writer);
        self.picks.clear();
        if had_buttons && self.delivery.is_none() && writer.chat.outbox.withdraw(&self.key) {
            self.queued = Some(message);
        } else {
            self.queue(message, writer);
        }
    }

    fn last_message(
        &self,
        ending: &Text,
        priority: Priority,
        writer: &SessionWriter<'_>,
    ) -> OutgoingMessage {
        let text = self.content.last_part.clone().line(&self.signature).line(ending);
        OutgoingMessage {
            key: Some(self.key.clone()),
            group: Some(self.key.clone()),
            ..writer.message(text, priority)
        }
    }

    /// Sends the message the first time, and later edits it if it has changed.
    fn queue(&mut self, message: OutgoingMessage, writer: &SessionWriter<'_>) {
        let outbox = &writer.chat.outbox;
        match &self.queued {
            None => outbox.send(message.clone()),
            Some(old) if old.text == message.text && old.button_rows == message.button_rows => {}
            Some(_) => outbox.edit(message.clone()),
        }
        self.queued = Some(message);
    }
}
