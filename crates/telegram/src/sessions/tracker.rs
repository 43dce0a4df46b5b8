//! Finds the sessions that have something to report, and keeps a notifier for each while it does.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::event::Millis;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::Status;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Logged as _, Waker, clock};
use tooltrail_service::{Backend, SessionList};

use super::notifier::{History, SessionNotifier};
use crate::api::SentMessage;
use crate::asks::{ChatAsk, SessionAsks};
use crate::chat::Chat;
use crate::outbound::saved::ProgressBySession;

/// A time that is further ahead than this was written before the clock was set back.
const CLOCK_TOLERANCE: Millis = 60_000;
/// What a session did longer ago than this, while no bridge ran, is no longer news.
const OLDEST_NEWS: Millis = 3_600_000;
/// A session that the backend has not listed after this long is gone.
const LONGEST_LISTING: Duration = Duration::from_secs(60);

/// Its maps are all by the session's id.
pub struct SessionTracker {
    backend: Arc<dyn Backend>,
    /// When the bridge began.
    began: Instant,
    on_change: Waker,
    notifiers: HashMap<String, SessionNotifier>,
    /// How many of each session's blocks are history, or have been reported.
    passed_blocks: HashMap<String, usize>,
    /// How far the last bridge had reported on each session, until this one has met that session.
    resumed: ProgressBySession,
    /// The sessions that have been sent a prompt from the chat, until their notifiers are told so.
    prompted: HashSet<String>,
    /// The last list for which every notifier that was needed has been started.
    handled_list: Arc<SessionList>,
    active_so_far: ActiveSoFar,
}

/// The sessions that have had a notifier since the bridge began.
enum ActiveSoFar {
    None,
    One(String),
    Several,
}

impl SessionTracker {
    /// `on_change` is called when a session that has a notifier has changed.
    pub fn new(
        backend: Arc<dyn Backend>,
        began: Instant,
        resumed: ProgressBySession,
        on_change: Waker,
    ) -> Self {
        Self {
            backend,
            began,
            on_change,
            notifiers: HashMap::new(),
            passed_blocks: HashMap::new(),
            resumed,
            prompted: HashSet::new(),
            handled_list: Arc::default(),
            active_so_far: ActiveSoFar::None,
        }
    }

    /// Queues the messages for all that has happened, and for the timers that are due by `now`.
    pub fn update(&mut self, chat: &Chat, now: Instant) {
        self.start_notifiers(now);

        // A topic already says which session its messages are from.
        let signs_messages =
            matches!(self.active_so_far, ActiveSoFar::Several) && !chat.pairing().has_topics;
        for (id, notifier) in &mut self.notifiers {
            if self.prompted.remove(id) {
                notifier.note_prompt_from_chat();
            }
            notifier.update(chat, signs_messages, now);
            self.passed_blocks.insert(id.clone(), notifier.passed_blocks());
        }
        self.notifiers.retain(|_, notifier| !notifier.is_finished(now));
    }

    /// True if [`update`](Self::update) may have something to do even though nothing changes.
    pub fn has_timers(&self) -> bool {
        !self.notifiers.is_empty()
    }

    /// The end of the session's next turn is then sent, however short that turn is.
    pub fn note_prompt_from_chat(&mut self, session: &str, text: &str, now: Instant) {
        self.prompted.insert(session.to_owned());
        if let Some(notifier) = self.notifiers.get_mut(session) {
            notifier.follow_ups.add(text, now);
        }
    }

    /// Where the next bridge would have to go on from.
    pub fn progress(&self) -> ProgressBySession {
        // Until the backend has listed the sessions, those of the last bridge cannot have been met.
        let mut progress = self.resumed.clone();
        if self.began.elapsed() > LONGEST_LISTING {
            progress.clear();
        }
        for (id, notifier) in &self.notifiers {
            progress.insert(id.clone(), notifier.progress());
        }
        progress
    }

    pub fn note_refused_ask(&mut self, group: &str) {
        for (_, ask) in self.open_asks() {
            if ask.has_key(group) {
                ask.note_refusal_by_telegram();
            }
        }
    }

    pub fn note_delivery(&mut self, key: &str, message: SentMessage) {
        for notifier in self.notifiers.values_mut() {
            notifier.asks.note_delivery(key, message);
        }
    }

    pub fn asks_of(&self, session: &str) -> Option<&SessionAsks> {
        Some(&self.notifiers.get(session)?.asks)
    }

    /// The asks that the chat has been shown and that still wait, each with its session's id.
    pub fn open_asks(&mut self) -> Vec<(&str, &mut ChatAsk)> {
        let mut open_asks = Vec::new();
        for (id, notifier) in &mut self.notifiers {
            for ask in notifier.asks.shown_and_waiting() {
                open_asks.push((id.as_str(), ask));
            }
        }
        open_asks
    }

    /// True if the ask with this key was shown by this bridge, and no longer waits.
    pub fn has_ended_ask(&self, key: &str) -> bool {
        self.notifiers.values().any(|notifier| notifier.asks.has_ended(key))
    }

    pub fn has_ask_just_closed_elsewhere(&self, now: Instant) -> bool {
        self.notifiers.values().any(|notifier| notifier.asks.has_one_just_closed_elsewhere(now))
    }

    fn start_notifiers(&mut self, now: Instant) {
        let list = self.backend.sessions();
        if Arc::ptr_eq(&list, &self.handled_list) {
            return;
        }
        // This is worked out each time, since the wall clock may have been set meanwhile.
        let began = clock::time_of(self.began);
        let since_began = began..=clock::now() + CLOCK_TOLERANCE;

        let mut are_all_started = true;
        for summary in &list.sessions {
            let is_known = self.passed_blocks.contains_key(&summary.id);
            let is_resumed = self.resumed.contains_key(&summary.id);
            if !is_known && !is_resumed && !since_began.contains(&summary.updated) {
                self.passed_blocks.insert(summary.id.clone(), summary.transcript.blocks);
            }
            if self.needs_notifier(summary) {
                let outcome = self.start_notifier(summary, began, now);
                are_all_started &= outcome.or_debug("open a session for Telegram").is_some();
            }
        }
        if are_all_started {
            self.handled_list = list;
        }
    }

    /// A session with an open ask is listed as blocked, which is an open status.
    fn needs_notifier(&self, summary: &SessionSummary) -> bool {
        let is_at_work = summary.transcript.status.is_some_and(Status::is_open);
        let passed_blocks = self.passed_blocks.get(&summary.id);
        let has_new_blocks = passed_blocks.is_none_or(|&passed| passed < summary.transcript.blocks);
        (is_at_work || has_new_blocks) && !self.notifiers.contains_key(&summary.id)
    }

    fn start_notifier(
        &mut self,
        summary: &SessionSummary,
        began: Millis,
        now: Instant,
    ) -> Result<(), tooltrail_service::Error> {
        let session = self.backend.open(&SessionKey::parse(&summary.id))?;
        let history = match (self.passed_blocks.get(&summary.id), self.resumed.remove(&summary.id))
        {
            (Some(&blocks), _) => History::FirstBlocks(blocks),
            (None, Some(progress)) => History::Resumed { progress, before: began - OLDEST_NEWS },
            (None, None) => History::Before(began),
        };
        let watch = session.watch(self.on_change.clone());
        let notifier = SessionNotifier::new(summary, watch, history, now);
        self.notifiers.insert(summary.id.clone(), notifier);

        self.active_so_far = match &self.active_so_far {
            ActiveSoFar::None => ActiveSoFar::One(summary.id.clone()),
            ActiveSoFar::One(id) if *id == summary.id => ActiveSoFar::One(summary.id.clone()),
            ActiveSoFar::One(_) | ActiveSoFar::Several => ActiveSoFar::Several,
        };
        Ok(())
    }
}
