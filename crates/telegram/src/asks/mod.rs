//! One session's asks in the chat: when each is shown, what a press or a reply comes to, and how it ends.
//!
//! Invariant: a button names one showing of one ask, by an id that is never used again. What was not
//! shown whole can only be refused.

mod content;

use tooltrail_core::ask::{Answer, AskKind, AskStage, Surface};
use tooltrail_core::event::Millis;
use tooltrail_core::json::Document;
use tooltrail_core::model::session::CallId;
use tooltrail_core::view::Viewer;
use tooltrail_core::view::cards::menu::{Form, Pick};
use tooltrail_core::view::cards::{Card, CardBody};
use tooltrail_core::words::Words;
use tooltrail_engine::asks::Request;
use tooltrail_engine::{Tracked, clock, random_id};

use crate::markup::Text;
use crate::narrator::Voice;
use crate::outbox::{Letter, Weight};

/// An ask in a session that is not followed is left to the desk for this long.
const GRACE: Millis = 20_000;
/// An agent can be seen to wait just before its hook offers the ask, and just after that is answered.
const OBSERVING: Millis = 2000;
/// For this long after an ask was answered elsewhere, a typed answer may still be meant for it.
const CROSSING: Millis = 10_000;

#[derive(Default)]
pub struct Asks {
    all: Vec<Ask>,
    /// When one that the chat had seen was last answered elsewhere.
    crossed: Millis,
}

pub struct Ask {
    /// The ask's id, or for one that is only observed, its call's.
    id: String,
    name: String,
    /// What the agent says that its command is for.
    description: Option<String>,
    /// It is `None` if the agent waits for something that is not known.
    card: Option<Card>,
    call: Option<CallId>,
    since: Millis,
    form: Form,
    shown: Option<Shown>,
    /// The line that it gains once it no longer waits.
    ending: Option<Text>,
}

/// The last message of an ask, or of one of its questions.
struct Shown {
    key: String,
    text: Text,
    is_whole: bool,
    question: usize,
    /// What was answered to that question.
    answer: String,
    picks: Vec<Pick>,
    /// Its id and date, once Telegram has it.
    message: Option<(i64, i64)>,
    letter: Letter,
}

/// What a press or a reply comes to.
pub enum Taken {
    Send(Request),
    /// The key of the words to answer with.
    Say(&'static str),
    Nothing,
}

impl Asks {
    pub fn find(&mut self, tracked: &Tracked, viewer: &Viewer<'_>) {
        let (session, now, calls) = (tracked.session(), clock::now(), viewer.waiting_on());
        let known = calls.iter().map(|view| {
            let held = session.asks.of(view.id).filter(|held| held.is_waiting);
            (held.map_or(&session.call(view.id).id, |held| &held.ask.id).as_str(), Some(*view))
        });
        let is_unknown =
            calls.is_empty() && viewer.status() == Some(tooltrail_core::state::Status::Blocked);
        let waiting: Vec<_> = known.chain(is_unknown.then_some(("", None))).collect();
        self.all.retain(|ask| ask.shown.is_some() || waiting.iter().any(|(id, _)| *id == ask.id));
        for ask in self
            .all
            .iter_mut()
            .filter(|ask| ask.ending.is_some() || waiting.iter().all(|(id, _)| *id != ask.id))
        {
            let held = session.asks.all().find(|held| held.ask.id == ask.id);
            if ask.ending.is_none()
                && !matches!(
                    held.map(|held| &held.ask.stage),
                    Some(AskStage::Answered(_, Surface::Telegram))
                )
            {
                self.crossed = now;
            }
            ask.ending = Some(content::ending(ask, held, viewer));
        }
        for (id, view) in waiting {
            if self.all.iter().all(|ask| ask.id != id || ask.ending.is_some()) {
                let Ok(card) = view.map(|view| viewer.card(view, tracked.store())).transpose()
                else {
                    continue;
                };
                let name = view
                    .map_or(viewer.agent_name().unwrap_or_default(), |view| {
                        &session.call(view.id).name
                    })
                    .to_owned();
                let call = view.map(|view| view.id);
                let is_command = matches!(card, Some(Card { body: CardBody::Command { .. }, .. }));
                let input = call
                    .filter(|_| is_command)
                    .and_then(|id| session.call(id).input.text(tracked.store()).ok());
                let description = input
                    .and_then(|input| Document::parse(&input).root().get("description").filled());
                self.all.push(Ask {
                    id: id.to_owned(),
                    name,
                    description,
                    card,
                    call,
                    since: now,
                    form: Form::default(),
                    shown: None,
                    ending: None,
                });
            }
        }
        // Only the last few can still learn how they ended.
        let closed = self.all.iter().filter(|ask| ask.ending.is_some()).count();
        self.all
            .iter()
            .position(|ask| ask.ending.is_some())
            .filter(|_| closed > 20)
            .map(|oldest| self.all.remove(oldest));
    }

    pub fn show(&mut self, voice: &Voice<'_>, now: Millis) {
        for ask in &mut self.all {
            let least = if ask.kind().is_some() { 0 } else { OBSERVING };
            if ask.shown.is_some()
                || now - ask.since >= if voice.is_followed { least } else { GRACE }
            {
                ask.show(voice);
            }
        }
    }

    pub fn any_waits(&self) -> bool {
        self.all.iter().any(|ask| ask.ending.is_none())
    }

    pub fn delivered(&mut self, key: &str, message: i64, date: i64) {
        self.all
            .iter_mut()
            .flat_map(|ask| &mut ask.shown)
            .filter(|shown| shown.key == key)
            .for_each(|shown| shown.message = Some((message, date)));
    }

    /// Those that the chat has been shown, and that still wait.
    pub fn open(&mut self) -> impl Iterator<Item = &mut Ask> {
        self.all.iter_mut().filter(|ask| ask.ending.is_none() && ask.shown.is_some())
    }

    pub fn has_just_crossed(&self) -> bool {
        clock::now() - self.crossed < CROSSING
    }
}

impl Ask {
    /// `None` if it cannot be answered here.
    fn kind(&self) -> Option<AskKind> {
        Some(self.card.as_ref()?.controls()?.kind)
    }

    pub fn key(&self) -> Option<&str> {
        self.shown.as_ref().map(|shown| &*shown.key)
    }

    /// The id and date of its message.
    pub fn message(&self) -> Option<(i64, i64)> {
        self.shown.as_ref()?.message
    }

    fn show(&mut self, voice: &Voice<'_>) {
        let words = voice.chat.words;
        if let Some(done) =
            self.shown.take_if(|shown| shown.question != self.form.at && self.ending.is_none())
        {
            let text = done.text.line(&content::answered(&done.answer));
            voice
                .chat
                .queue(|outbox| outbox.edit(Letter { text, buttons: Vec::new(), ..done.letter }));
        }
        let is_new = self.shown.is_none();
        let mut shown = self.shown.take().unwrap_or_else(|| {
            let (mut parts, is_whole) = content::parts(self, voice);
            let text = parts.pop().unwrap_or_default();
            parts.into_iter().for_each(|part| voice.chat.send(voice.letter(part, Weight::Ask)));
            Shown {
                key: random_id(),
                text,
                is_whole,
                question: self.form.at,
                answer: String::new(),
                picks: Vec::new(),
                message: None,
                letter: Letter::default(),
            }
        });
        let menu = if self.ending.is_some() {
            Vec::new()
        } else {
            content::menu(self, shown.is_whole, words)
        };
        let buttons = content::buttons(&menu, &shown.key);
        let text = shown.text.clone().line(&self.ending.clone().unwrap_or_default());
        if is_new || (&text, &buttons) != (&shown.letter.text, &shown.letter.buttons) {
            shown.letter =
                Letter { key: Some(shown.key.clone()), buttons, ..voice.letter(text, Weight::Ask) };
            voice.chat.queue(|outbox| {
                if is_new {
                    outbox.send(shown.letter.clone(), words)
                } else {
                    outbox.edit(shown.letter.clone())
                }
            });
        }
        shown.picks = menu.into_iter().map(|(_, pick)| pick).collect();
        self.shown = Some(shown);
    }

    pub fn press(&mut self, index: usize, words: &Words) -> Taken {
        match self.shown.as_ref().and_then(|shown| shown.picks.get(index).cloned()) {
            None => Taken::Say("chat.already"),
            Some(Pick::Write) => Taken::Say("chat.refine"),
            Some(pick) => self.take(pick, words),
        }
    }

    pub fn reply(&mut self, text: &str, words: &Words) -> Taken {
        let (Some(kind), Some((card, shown))) =
            (self.kind(), self.card.as_ref().zip(self.shown.as_ref()))
        else {
            return Taken::Say("chat.observed");
        };
        let (first, rest) =
            text.trim().split_once([' ', ',', ':', '.', '\n']).unwrap_or((text.trim(), ""));
        let reject =
            |reason: &str| Pick::Answer(Answer::Reject { reason: reason.trim().to_owned() });
        let pick = match (self.form.question(card), &*first.to_lowercase()) {
            (Some(question), _) => match question
                .choices
                .iter()
                .position(|choice| choice.label.eq_ignore_ascii_case(text.trim()))
            {
                _ if !shown.is_whole => return Taken::Say("chat.cut"),
                Some(index) => Pick::Toggle(index),
                None if question.free_text && shown.question == self.form.at => {
                    self.form.write(text, card);
                    Pick::Next
                }
                None => return Taken::Say("chat.pick"),
            },
            (None, "y" | "yes") if rest.is_empty() && !shown.is_whole => {
                return Taken::Say("chat.cut");
            }
            (None, "y" | "yes") if rest.is_empty() => {
                Pick::Answer(Answer::Approve { option: None })
            }
            (None, "n" | "no") if rest.is_empty() || kind != AskKind::Plan => reject(rest),
            (None, _) if kind == AskKind::Plan => reject(text),
            (None, _) => return Taken::Say("chat.yes-or-no"),
        };
        self.take(pick, words)
    }

    fn take(&mut self, mut pick: Pick, words: &Words) -> Taken {
        let is_current = |shown: &&mut Shown| shown.question == self.form.at;
        let Some((card, shown)) = self.card.as_ref().zip(self.shown.as_mut().filter(is_current))
        else {
            return Taken::Say("chat.already");
        };
        // One tap answers a question that takes one choice.
        if matches!(pick, Pick::Toggle(_))
            && self.form.question(card).is_some_and(|question| question.max == 1)
        {
            self.form.take(std::mem::replace(&mut pick, Pick::Next), card);
            // A second tap has taken the first one's choice back.
            if self.form.worded(card).is_none() {
                return Taken::Say("chat.already");
            }
        }
        shown.answer = if pick == Pick::Skip { None } else { self.form.worded(card) }
            .unwrap_or_else(|| words.say("question-card.skipped"));
        let Some(answer) = self.form.take(pick, card) else { return Taken::Nothing };
        Taken::Send(Request::Answer { ask: self.id.clone(), answer, from: Surface::Telegram })
    }
}
