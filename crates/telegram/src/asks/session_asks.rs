//! The asks of one session, and when each is shown.

use std::time::{Duration, Instant};

use tooltrail_core::body::BodyStore;
use tooltrail_core::view::Viewer;
use tooltrail_protocol::{AskStage, Surface};
use tooltrail_runtime::Logged as _;

use super::chat_ask::ChatAsk;
use super::subject::{Subject, Wait};
use crate::api::SentMessage;
use crate::session_writer::SessionWriter;

/// The user may be at their computer, and has this long to answer there before their phone sounds.
const DELAY_UNLESS_FOLLOWED: Duration = Duration::from_secs(20);
/// An agent seems to wait in its own terminal just before its hook publishes an ask, and just after
/// that is answered. Such a moment must not be shown.
const DELAY_UNLESS_ANSWERABLE: Duration = Duration::from_secs(2);
/// For this long after an ask was closed elsewhere, a typed answer may still be meant for it.
const LATE_ANSWER_WINDOW: Duration = Duration::from_secs(10);
/// A closed ask is kept because its call's result can still change how it is said to have ended.
const MAX_CLOSED_ASKS: usize = 20;

#[derive(Default)]
pub struct SessionAsks {
    /// Oldest first.
    asks: Vec<ChatAsk>,
    /// When an ask that the chat had been shown was last closed by something other than the chat.
    last_closed_elsewhere: Option<Instant>,
}

impl SessionAsks {
    /// Brings the asks up to date with the session. It sends nothing.
    pub fn update(&mut self, viewer: &Viewer<'_>, bodies: &dyn BodyStore, now: Instant) {
        let waits = Wait::all(viewer);
        self.close_those_not_in(&waits, viewer, now);
        for wait in waits {
            let Some(subject) = Subject::read(wait, viewer, bodies).or_debug("read an ask") else {
                continue;
            };
            match self.asks.iter_mut().find(|ask| ask.is_waiting() && ask.subject.id == subject.id)
            {
                Some(known) => known.refresh(subject),
                None => self.asks.push(ChatAsk::new(subject, now)),
            }
        }
        self.forget_oldest_closed();
    }

    fn close_those_not_in(&mut self, waits: &[Wait], viewer: &Viewer<'_>, now: Instant) {
        let still_waits =
            |ask: &ChatAsk| ask.is_waiting() && waits.iter().any(|wait| wait.id == ask.subject.id);
        self.asks.retain(|ask| ask.is_shown() || still_waits(ask));
        for ask in &mut self.asks {
            if still_waits(ask) {
                continue;
            }
            let stage = ask.subject.published_ask(viewer).map(|placed| &placed.ask.stage);
            let is_answered_here = matches!(stage, Some(AskStage::Answered(_, Surface::Telegram)));
            if ask.is_waiting() && !is_answered_here {
                self.last_closed_elsewhere = Some(now);
            }
            ask.close(viewer);
        }
    }

    fn forget_oldest_closed(&mut self) {
        let closed_count = self.asks.iter().filter(|ask| !ask.is_waiting()).count();
        for _ in MAX_CLOSED_ASKS..closed_count {
            if let Some(oldest) = self.asks.iter().position(|ask| !ask.is_waiting()) {
                self.asks.remove(oldest);
            }
        }
    }

    /// Sends each ask that has waited long enough, and edits those that have changed since.
    pub fn show(&mut self, writer: &SessionWriter<'_>, now: Instant) {
        for ask in &mut self.asks {
            let delay = if !writer.is_followed {
                DELAY_UNLESS_FOLLOWED
            } else if !ask.subject.is_answerable() {
                DELAY_UNLESS_ANSWERABLE
            } else {
                Duration::ZERO
            };
            // A plan that is also a reply is shown once, as the ask.
            if let Some(plan) = &ask.subject.plan
                && writer.has_queued_reply(plan)
                && ask.shows_plan(plan, writer.chat.words)
            {
                ask.is_due |= writer.withdraw_reply(plan);
            }
            if ask.is_shown() || ask.is_due || now.duration_since(ask.first_seen) >= delay {
                ask.show(writer);
            }
        }
    }

    /// Returns true if `reply` is the plan of an ask. That ask is then shown at once.
    pub fn show_plan_in_place_of(&mut self, reply: &str, writer: &SessionWriter<'_>) -> bool {
        let Some(ask) = self.asks.iter_mut().find(|ask| ask.shows_plan(reply, writer.chat.words))
        else {
            return false;
        };
        ask.is_due = true;
        true
    }

    pub fn has_ended(&self, key: &str) -> bool {
        self.asks.iter().any(|ask| ask.has_key(key) && !ask.is_waiting())
    }

    pub fn is_any_waiting(&self) -> bool {
        self.asks.iter().any(ChatAsk::is_waiting)
    }

    pub fn shown_and_waiting(&mut self) -> impl Iterator<Item = &mut ChatAsk> {
        self.asks.iter_mut().filter(|ask| ask.is_shown() && ask.is_waiting())
    }

    pub fn note_delivery(&mut self, key: &str, message: SentMessage) {
        if let Some(ask) = self.asks.iter_mut().find(|ask| ask.has_key(key)) {
            ask.note_delivery(message);
        }
    }

    pub fn has_one_just_closed_elsewhere(&self, now: Instant) -> bool {
        let is_recent = |closed_at| now.duration_since(closed_at) < LATE_ANSWER_WINDOW;
        self.last_closed_elsewhere.is_some_and(is_recent)
    }
}
