//! One ask in the chat: its messages, and the taps and replies that answer it.

use std::time::Instant;

use tooltrail_core::view::Viewer;
use tooltrail_core::view::cards::menu::{Form, Pick, TapOutcome, TypedReply};
use tooltrail_protocol::{Command, Surface};
use tooltrail_runtime::random_id;

use super::subject::{Subject, SubjectId};
use super::{buttons, content, ending};
use crate::api::SentMessage;
use crate::markup::Text;
use crate::outbound::message::{OutgoingMessage, Priority};
use crate::session_writer::SessionWriter;

pub struct ChatAsk {
    pub subject: Subject,
    pub first_seen: Instant,
    form: Form,
    /// It is `None` until the ask has been shown.
    shown: Option<ShownMessage>,
    /// The line that says how it ended. It is `None` while the ask waits.
    ending: Option<Text>,
}

/// The message that has the buttons. That is the last one of the ask, or of its current question.
struct ShownMessage {
    key: String,
    /// Its text, without a line for the ending.
    text: Text,
    /// False if the ask was too long, and has been cut.
    is_whole: bool,
    question_index: usize,
    /// What the user has replied to that question. It is `None` if they have skipped it.
    reply: Option<String>,
    /// What each of its buttons does.
    picks: Vec<Pick>,
    /// What was last put in the outbox for it.
    queued: Option<OutgoingMessage>,
    /// It is `None` until Telegram has accepted the message.
    delivery: Option<SentMessage>,
}

/// What to do about a tap or a typed reply.
pub enum Reaction {
    /// Send this answer to the agent.
    Send(Command),
    /// Tell the user the words that have this key.
    Say(&'static str),
    Nothing,
}

const ALREADY_ANSWERED: Reaction = Reaction::Say("chat.already");

impl ChatAsk {
    pub fn new(subject: Subject, now: Instant) -> Self {
        Self { subject, first_seen: now, form: Form::default(), shown: None, ending: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.ending.is_none()
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.key == key)
    }

    /// The message that has its buttons, once Telegram has accepted that.
    pub fn delivery(&self) -> Option<SentMessage> {
        self.shown.as_ref()?.delivery
    }

    pub fn note_delivery(&mut self, message: SentMessage) {
        if let Some(shown) = &mut self.shown {
            shown.delivery = Some(message);
        }
    }

    /// Notes how the ask has ended, as far as that is known. It may be called again later.
    pub fn close(&mut self, viewer: &Viewer<'_>) {
        self.ending = Some(ending::line(&self.subject, &self.form, viewer));
    }

    /// Queues the messages and edits that the chat needs in order to show the ask as it is now.
    pub fn show(&mut self, writer: &SessionWriter<'_>) {
        if self.is_waiting()
            && let Some(answered) = self.shown.take_if(|shown| shown.question_index != self.form.at)
        {
            answered.replace_buttons_with_reply(writer);
        }
        let shown = self
            .shown
            .get_or_insert_with(|| ShownMessage::begin(&self.subject, &self.form, writer));

        let mut text = shown.text.clone();
        let mut choices = Vec::new();
        if let Some(ending) = &self.ending {
            text.push_line(ending);
        } else if let Some(card) = &self.subject.card {
            choices = buttons::choices(&self.form, card, shown.is_whole, writer.chat.words);
        }
        let message = OutgoingMessage {
            key: Some(shown.key.clone()),
            button_rows: buttons::rows(&choices, &shown.key),
            ..writer.message(text, Priority::Ask)
        };
        shown.picks = choices.into_iter().map(|choice| choice.pick).collect();
        shown.queue(message, writer);
    }

    pub fn tap(&mut self, button_index: usize) -> Reaction {
        let pick = self.shown.as_ref().and_then(|shown| shown.picks.get(button_index));
        match pick.cloned() {
            None => ALREADY_ANSWERED,
            Some(Pick::Write) => Reaction::Say("chat.refine"),
            Some(pick) => self.apply_pick(pick),
        }
    }

    pub fn reply(&mut self, text: &str) -> Reaction {
        let (Some(card), Some(shown)) = (&self.subject.card, &self.shown) else {
            return Reaction::Say("chat.observed");
        };
        match self.form.interpret(text, card) {
            None => Reaction::Say("chat.observed"),
            Some(TypedReply::NeedsYesOrNo) => Reaction::Say("chat.yes-or-no"),
            Some(TypedReply::Pick(pick)) if pick.only_declines() => self.apply_pick(pick),
            Some(_) if !shown.is_whole => Reaction::Say("chat.cut"),
            Some(TypedReply::Pick(pick)) => self.apply_pick(pick),
            Some(TypedReply::FreeText) if self.is_current_question_shown() => {
                let outcome = self.form.tap_with_text(text, card);
                self.react_to(outcome)
            }
            Some(TypedReply::FreeText | TypedReply::NeedsOption) => Reaction::Say("chat.pick"),
        }
    }

    /// False just after a question was answered, until the next one has been shown.
    fn is_current_question_shown(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.question_index == self.form.at)
    }

    fn apply_pick(&mut self, pick: Pick) -> Reaction {
        let Some(card) = &self.subject.card else { return ALREADY_ANSWERED };
        if !self.is_current_question_shown() {
            return ALREADY_ANSWERED;
        }
        let outcome = self.form.tap(pick, card);
        self.react_to(outcome)
    }

    fn react_to(&mut self, outcome: TapOutcome) -> Reaction {
        let TapOutcome::Applied { reply, answer } = outcome else { return ALREADY_ANSWERED };
        if let Some(shown) = &mut self.shown {
            shown.reply = reply;
        }
        let Some(answer) = answer else { return Reaction::Nothing };
        let SubjectId::Ask(id) = &self.subject.id else { return ALREADY_ANSWERED };
        Reaction::Send(Command::Answer { ask: id.clone(), answer, from: Surface::Telegram })
    }
}

impl ShownMessage {
    /// If the ask takes several messages, this sends all but the last.
    fn begin(subject: &Subject, form: &Form, writer: &SessionWriter<'_>) -> Self {
        let content = content::of(subject, form, &writer.signature, writer.chat.words);
        for part in content.leading_parts {
            writer.send(part, Priority::Ask);
        }
        Self {
            key: random_id(),
            text: content.last_part,
            is_whole: content.is_whole,
            question_index: form.at,
            reply: None,
            picks: Vec::new(),
            queued: None,
            delivery: None,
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

    fn replace_buttons_with_reply(self, writer: &SessionWriter<'_>) {
        let reply = self.reply.unwrap_or_else(|| writer.chat.words.say("question-card.skipped"));
        let message = writer.message(self.text.line(&ending::answered(&reply)), Priority::Ask);
        writer.chat.outbox.edit(OutgoingMessage { key: Some(self.key), ..message });
    }
}
