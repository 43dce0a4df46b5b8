//! Sends commands to agents in the background, since an agent may take seconds to accept one.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};

use tooltrail_protocol::{Command, Refusal, SessionKey};
use tooltrail_runtime::{Logged as _, Task, Waker};
use tooltrail_service::Backend;

/// Further commands are refused while this many wait for their agents.
const MAX_IN_FLIGHT: usize = 8;

/// What has become of a command.
pub struct Outcome {
    pub session: SessionKey,
    pub command: Command,
    pub result: Result<(), Refusal>,
}

pub struct CommandSender {
    backend: Arc<dyn Backend>,
    on_outcome: Waker,
    outcomes: Receiver<Outcome>,
    outcome_sender: SyncSender<Outcome>,
    /// Each command has its own task, so that an agent which hangs holds up neither the commands for
    /// other agents nor quitting.
    in_flight: Vec<Task>,
}

impl CommandSender {
    /// `on_outcome` is called when [`take_outcome`](Self::take_outcome) has something to return.
    pub fn new(backend: Arc<dyn Backend>, on_outcome: Waker) -> Self {
        let (outcome_sender, outcomes) = mpsc::sync_channel(MAX_IN_FLIGHT);
        Self { backend, on_outcome, outcomes, outcome_sender, in_flight: Vec::new() }
    }

    /// Returns the outcome at once if the command cannot be sent.
    pub fn send(&mut self, key: SessionKey, command: Command) -> Option<Outcome> {
        self.in_flight.retain(|task| !task.is_finished());
        if self.in_flight.len() >= MAX_IN_FLIGHT {
            return Some(Outcome { session: key, command, result: Err(Refusal::Unreachable) });
        }
        let backend = self.backend.clone();
        let outcomes = self.outcome_sender.clone();
        let on_outcome = self.on_outcome.clone();
        let task = Task::spawn("command to an agent", move |_| {
            let result = backend.send(&key, command.clone());
            let outcome = Outcome { session: key, command, result };
            outcomes.send(outcome).or_debug("report a command's outcome");
            on_outcome();
        });
        self.in_flight.push(task.without_joining());
        None
    }

    pub fn take_outcome(&self) -> Option<Outcome> {
        self.outcomes.try_recv().ok()
    }
}
