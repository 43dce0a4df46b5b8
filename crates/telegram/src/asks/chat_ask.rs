//! One ask in the chat: its messages, and the taps and replies that answer it.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use tooltrail_core::view::Viewer;
use tooltrail_core::view::cards::menu::{Form, Pick, TapOutcome, TypedReply};
use tooltrail_core::words::Words;
use tooltrail_protocol::{Answer, Command, Surface};
use tooltrail_runtime::lock;

use super::content::{self, Content};
use super::shown_message::ShownMessage;
use super::subject::{Subject, SubjectId};
use super::{buttons, ending};
use crate::api::SentMessage;
use crate::markup::Text;
use crate::masking::masked;
use crate::session_writer::SessionWriter;

pub struct ChatAsk {
    pub subject: Subject,
    pub first_seen: Instant,
    /// True if it is shown without the usual delay.
    pub is_due: bool,
    form: Form,
    /// It is `None` until the ask has been shown.
    shown: Option<ShownMessage>,
    /// True if the subject has been read again since the shown text was compared with it.
    may_have_changed: bool,
    is_text_refused: bool,
    /// The answer that has been sent to the agent, and has not been refused.
    sent_answer: Option<SentAnswer>,
    /// The line that says how it ended. It is `None` while the ask waits.
    ending: Option<Text>,
}

/// The thread that waits for the agent notes here why an answer was refused, if it was.
#[derive(Clone, Default)]
pub struct SentAnswer(Arc<Mutex<Option<String>>>);

/// What to do about a tap or a typed reply.
pub enum Reaction {
    /// Send this answer to the agent.
    Send(Command, SentAnswer),
    /// Tell the user the words that have this key.
    Say(&'static str),
    /// Tell the user why their reply does not fit the form. The question stays open.
    Misfit(String),
    Nothing,
}

impl SentAnswer {
    pub fn note_refusal(&self, why: &str) {
        *lock(&self.0) = Some(why.to_owned());
    }

    fn refusal(&self) -> Option<String> {
        lock(&self.0).clone()
    }
}

const ALREADY_ANSWERED: Reaction = Reaction::Say("chat.already");

impl ChatAsk {
    pub fn new(subject: Subject, now: Instant) -> Self {
        Self {
            subject,
            first_seen: now,
            is_due: false,
            form: Form::default(),
            shown: None,
            may_have_changed: false,
            is_text_refused: false,
            sent_answer: None,
            ending: None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.ending.is_none()
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.key() == Some(key)
    }

    /// The key of the message that has its buttons.
    pub fn key(&self) -> Option<&str> {
        Some(&self.shown.as_ref()?.key)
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

    /// The outbox has dropped its messages, so it is shown again without the text that was refused.
    pub fn note_refusal_by_telegram(&mut self) {
        self.is_text_refused = true;
        self.is_due = true;
        self.shown = None;
    }

    /// Takes the subject as it is now. If that reads differently, the ask is shown again.
    pub fn refresh(&mut self, subject: Subject) {
        self.subject = subject;
        self.may_have_changed = true;
    }

    /// True if the ask is for this plan, and shows it to its end.
    pub fn shows_plan(&self, plan: &str, words: &Words) -> bool {
        self.subject.plan.as_deref() == Some(plan.trim()) && !self.content(words).is_cut
    }

    /// Notes how the ask has ended, as far as that is known. It may be called again later.
    pub fn close(&mut self, viewer: &Viewer<'_>) {
        // A session keeps only so many asks, and what was known of one that it has dropped still holds.
        let is_forgotten = matches!(self.subject.id, SubjectId::Ask(_))
            && self.subject.published_ask(viewer).is_none();
        // An ask that has come back after a broken link has a new message, so the old one stays as it is.
        let is_back = self.subject.published_ask(viewer).is_some_and(|placed| placed.is_waiting);
        if self.is_waiting() || !(is_forgotten || is_back) {
            self.ending = Some(ending::line(&self.subject, &self.form, viewer));
        }
    }

    /// Queues the messages and edits that the chat needs in order to show the ask as it is now.
    pub fn show(&mut self, writer: &SessionWriter<'_>) {
        if let Some(ending) = &self.ending {
            if let Some(shown) = &mut self.shown {
                shown.end(ending, writer);
            }
            return;
        }
        let words = writer.chat.words;
        if let Some(ending) = self.reason_to_replace_message(words)
            && let Some(mut old) = self.shown.take()
        {
            old.end(&ending, writer);
        }
        let mut shown = match self.shown.take() {
            Some(shown) => shown,
            None => ShownMessage::begin(self.content(words), self.form.at, writer),
        };
        let choices = match &self.subject.card {
            Some(card) => buttons::choices(&self.form, card, shown.content.is_whole(), words),
            None => Vec::new(),
        };
        shown.offer(choices, writer);
        self.shown = Some(shown);
    }

    fn content(&self, words: &Words) -> Content {
        if self.is_text_refused {
            Content::without_text(&self.subject, words)
        } else {
            Content::of(&self.subject, &self.form, words)
        }
    }

    /// If the ask needs a new message, this returns the line that ends the old one.
    fn reason_to_replace_message(&mut self, words: &Words) -> Option<Text> {
        let asked_again = || Text::italic(&words.say("chat.asked-again"));
        if let Some(why) = self.sent_answer.as_ref().and_then(SentAnswer::refusal) {
            self.sent_answer = None;
            // Any of the replies may be the one that did not fit, so the questions start again.
            if self.form.question(self.subject.card.as_ref()?).is_some() {
                self.form = Form::default();
                return Some(Text::italic(&why).line(&asked_again()));
            }
        }
        let may_have_changed = std::mem::take(&mut self.may_have_changed);
        let shown = self.shown.as_ref()?;
        if shown.question_index != self.form.at {
            let skipped = || words.say("question-card.skipped");
            return Some(ending::answered(&shown.reply.clone().unwrap_or_else(skipped)));
        }
        (may_have_changed && shown.content != self.content(words)).then(asked_again)
    }

    pub fn tap(&mut self, button_index: usize, words: &Words) -> Reaction {
        let pick = self.shown.as_ref().and_then(|shown| shown.picks.get(button_index));
        match pick.cloned() {
            None => ALREADY_ANSWERED,
            Some(Pick::Write) => Reaction::Say("chat.refine"),
            Some(pick) => self.apply_pick(pick, words),
        }
    }

    pub fn reply(&mut self, text: &str, words: &Words) -> Reaction {
        let (Some(card), Some(shown)) = (&self.subject.card, &self.shown) else {
            return Reaction::Say("chat.observed");
        };
        match self.form.interpret(text, card) {
            None => Reaction::Say("chat.observed"),
            Some(TypedReply::Pick(pick)) if pick.only_declines() => self.apply_pick(pick, words),
            Some(_) if !shown.content.is_whole() => {
                Reaction::Say(content::where_to_answer(&self.subject))
            }
            Some(TypedReply::NeedsYesOrNo) => Reaction::Say("chat.yes-or-no"),
            Some(TypedReply::NeedsOption) => Reaction::Say("chat.pick"),
            Some(TypedReply::Pick(pick)) => self.apply_pick(pick, words),
            Some(TypedReply::FreeText) if self.takes_answer() => {
                let outcome = self.form.tap_with_text(text, card);
                self.react_to(outcome, words)
            }
            Some(TypedReply::FreeText) => ALREADY_ANSWERED,
        }
    }

    /// False just after an answer, until that is refused or the next question has been shown.
    fn takes_answer(&self) -> bool {
        self.sent_answer.is_none()
            && self.shown.as_ref().is_some_and(|shown| shown.question_index == self.form.at)
    }

    fn apply_pick(&mut self, pick: Pick, words: &Words) -> Reaction {
        let Some(card) = &self.subject.card else { return ALREADY_ANSWERED };
        if !self.takes_answer() {
            return ALREADY_ANSWERED;
        }
        let outcome = self.form.tap(pick, card);
        self.react_to(outcome, words)
    }

    fn react_to(&mut self, outcome: TapOutcome, words: &Words) -> Reaction {
        if let Some(problem) = self.form.problem(words) {
            return Reaction::Misfit(masked(&problem));
        }
        let TapOutcome::Applied { reply, answer } = outcome else { return ALREADY_ANSWERED };
        if let Some(shown) = &mut self.shown {
            shown.reply = reply;
        }
        answer.map_or(Reaction::Nothing, |answer| self.send(answer))
    }

    fn send(&mut self, answer: Answer) -> Reaction {
        let SubjectId::Ask(id) = &self.subject.id else { return ALREADY_ANSWERED };
        let command = Command::Answer { ask: id.clone(), answer, from: Surface::Telegram };
        Reaction::Send(command, self.sent_answer.insert(SentAnswer::default()).clone())
    }
}
