//! Follows the threads that the daemon has loaded. It publishes their asks, and carries out the
//! commands that come back.
//!
//! Invariant: a thread is subscribed to only while it has a turn running. A subscriber keeps a
//! thread loaded, and Codex must be able to unload it when its terminal closes.

mod asks;
mod plans;
mod prompts;
mod status;
mod stop;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::follow_ups::{FollowUps, Stage};
use super::messages::events::Event;
use super::messages::items::Item;
use super::messages::requests::RequestId;
use super::questions::{AsyncQuestions, OpenQuestions};
use super::requests::AnswerKey;
use super::rpc::{Connection, Error};
use super::turn::RunningTurn;
use crate::asks::{PendingAsks, UserCommand};

pub struct Threads {
    pub daemon: Connection,
    asks: PendingAsks,
    /// The keys are the ids of the threads.
    loaded: HashMap<String, LoadedThread>,
    /// The keys are the ids of the asks.
    open_asks: HashMap<String, OpenAsk>,
    follow_ups: FollowUps,
    /// The sessions whose surfaces were last told of a queue that is not empty.
    sessions_with_queues: HashSet<String>,
}

#[derive(Default)]
struct LoadedThread {
    /// Its own id, or for a sub-agent that of the thread at the top.
    session: String,
    folder: Option<String>,
    transcript: Option<PathBuf>,
    is_active: bool,
    is_subscribed: bool,
    turn: RunningTurn,
    questions: AsyncQuestions,
}

struct OpenAsk {
    thread_id: String,
    origin: Origin,
}

enum Origin {
    Request {
        id: RequestId,
        key: AnswerKey,
        /// The item whose end shows whether Codex took a rejection.
        deciding_item: Option<String>,
    },
    /// A plan is not a request. It is the last item of a turn that has ended.
    Plan {
        text: String,
        /// The size of the transcript when the thread was last known to be in plan mode.
        transcript_size: Option<u64>,
    },
    Questions(OpenQuestions),
}

impl OpenAsk {
    fn is_for_request(&self, request_id: &RequestId) -> bool {
        matches!(&self.origin, Origin::Request { id, .. } if id == request_id)
    }
}

impl Threads {
    pub fn new(daemon: Connection, asks: PendingAsks) -> Self {
        Self {
            daemon,
            asks,
            loaded: HashMap::new(),
            open_asks: HashMap::new(),
            follow_ups: FollowUps::default(),
            sessions_with_queues: HashSet::new(),
        }
    }

    /// Handles every event that has come. Returns true if there was any.
    pub fn handle_events(&mut self) -> Result<bool, Error> {
        let mut has_handled_any = false;
        while let Some(event) = self.daemon.next_event()? {
            self.handle_event(event)?;
            has_handled_any = true;
        }
        Ok(has_handled_any)
    }

    fn handle_event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::ThreadStarted(started) => self.add(&started.thread.id)?,
            Event::StatusChanged(change) => self.set_status(&change.thread_id, &change.status)?,
            Event::TurnStarted(notice) => {
                if let Some(thread) = self.loaded.get_mut(&notice.thread_id) {
                    thread.turn.begin(notice.turn.id);
                    self.follow_ups.retry_refused(&notice.thread_id);
                }
            }
            Event::Item(notice) => {
                self.read_item(&notice.thread_id, notice.item);
                self.offer_questions(&notice.thread_id);
            }
            Event::RequestResolved(resolved) => {
                self.withdraw_asks(|open| open.is_for_request(&resolved.request_id));
                self.follow_ups.decide(&Stage::AwaitsRequest(resolved.request_id), true);
            }
            Event::Request(id, request) => self.offer_request(id, *request),
            Event::Other => {}
        }
        Ok(())
    }

    fn read_item(&mut self, thread_id: &str, item: Item) {
        self.withdraw_plans_taken_up_by(thread_id, &item);
        self.follow_ups.read_item(thread_id, &item);
        let Some(thread) = self.loaded.get_mut(thread_id) else { return };
        thread.questions.read(&item);
        thread.turn.read(item);
    }

    pub fn handle_command(&mut self, command: UserCommand) -> Result<(), Error> {
        match command {
            UserCommand::Answer(ask, answer) => self.answer(&ask, &answer)?,
            UserCommand::Prompt { session, text, receipt } => {
                receipt.send(self.prompt(&session, text)?);
            }
            UserCommand::Stop { session, receipt } => receipt.send(self.stop(&session)?),
        }
        Ok(())
    }

    /// The id of the turn that a thread has running.
    fn turn_id(&mut self, thread_id: &str) -> Result<Option<String>, Error> {
        if let Some(id) = self.loaded.get(thread_id).and_then(|thread| thread.turn.id.clone()) {
            return Ok(Some(id));
        }
        Ok(self.daemon.last_turn(thread_id)?.map(|turn| turn.id))
    }
}
