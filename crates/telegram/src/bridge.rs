//! The bridge's own loop, and the tasks that it owns.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use tooltrail_runtime::{Signal, Subscription, Task, Wakeup};
use tooltrail_service::Backend;

use crate::chat::Chat;
use crate::config::Config;
use crate::error::Error;
use crate::events::{self, Event, MAX_QUEUED_EVENTS};
use crate::inbound::{self, UpdateHandler};
use crate::outbound::saved::ProgressBySession;
use crate::restart::restarting_after_panic;
use crate::send_worker::SendWorker;
use crate::sessions::SessionTracker;
use crate::storage::Pairing;

/// While a session is being reported on, its timers are looked at this often.
const TICK: Duration = Duration::from_millis(150);
/// An agent that streams makes many changes a second. Those within this time are taken together.
const PAUSE_BETWEEN_ROUNDS: Duration = Duration::from_millis(30);

/// Dropping it stops all its tasks.
pub struct Bridge {
    backend: Arc<dyn Backend>,
    chat: Arc<Chat>,
    /// It wakes the loop, and stops it.
    signal: Signal,
    events: Receiver<Event>,
    /// How far the last bridge had reported.
    resumed: ProgressBySession,
    _send_worker: Task,
    _poller: Task,
    _subscription: Subscription,
}

impl Bridge {
    pub fn start(
        backend: Arc<dyn Backend>,
        config: &Config,
        pairing: Pairing,
        signal: &Signal,
        is_after_failure: bool,
    ) -> Result<Self, Error> {
        let chat = Arc::new(Chat::new(config.clone(), pairing, config.storage.chat_state()?));
        let resumed = chat.resume(config.storage.queue()?);
        let (event_sender, events) = events::channel(signal.waker());
        Ok(Self {
            _send_worker: SendWorker::start(chat.clone(), event_sender.clone(), is_after_failure),
            _poller: inbound::start_polling(chat.clone(), event_sender),
            _subscription: backend.subscribe(signal.waker()),
            backend,
            chat,
            signal: signal.clone(),
            events,
            resumed,
        })
    }

    /// Runs until the signal is stopped, or until Telegram refuses the bot for good. What sessions
    /// did before `began` is history, and is not sent, unless the last bridge was reporting on it.
    pub fn run(self, began: Instant) -> Result<(), Error> {
        let mut first_start = Some((began, self.resumed.clone()));
        let run_loop = || {
            // After a panic all that came before is history, so nothing old is sent twice.
            let afresh = || (Instant::now(), ProgressBySession::new());
            let (began, resumed) = first_start.take().unwrap_or_else(afresh);
            self.run_loop(began, resumed)
        };
        let outcome = restarting_after_panic(
            "the Telegram bridge",
            &self.chat.config,
            &self.signal,
            run_loop,
        );
        self.chat.save_changes();
        outcome.unwrap_or(Ok(()))
    }

    fn run_loop(&self, began: Instant, resumed: ProgressBySession) -> Result<(), Error> {
        let mut sessions =
            SessionTracker::new(self.backend.clone(), began, resumed, self.signal.waker());
        let mut handler = UpdateHandler::new(self.backend.clone(), self.chat.clone());
        loop {
            sessions.update(&self.chat, Instant::now());
            self.chat.note_progress(sessions.progress());
            self.chat.save_changes();

            self.signal.sleep(PAUSE_BETWEEN_ROUNDS);
            let timeout = if sessions.has_timers() { TICK } else { Duration::MAX };
            if self.signal.wait(timeout) == Wakeup::Stopped {
                return Ok(());
            }
            let mut failure = None;
            // Each event that comes meanwhile wakes the loop again, so none is left behind.
            for event in self.events.try_iter().take(MAX_QUEUED_EVENTS) {
                match event {
                    Event::Update(update) => handler.handle(*update, &mut sessions, Instant::now()),
                    Event::Delivered { key, message } => sessions.note_delivery(&key, message),
                    Event::AskRefused { group } => sessions.note_refused_ask(&group),
                    Event::Failed(error) => failure = Some(error),
                }
            }
            if let Some(error) = failure {
                return Err(error);
            }
        }
    }
}
