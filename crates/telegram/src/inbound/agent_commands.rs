//! Sends answers and prompts to agents. An agent can take seconds to accept one, so that is waited
//! for on other threads than the bridge's.

use std::sync::Arc;

use tooltrail_protocol::{Command, Refusal, SessionKey};
use tooltrail_runtime::{Logged as _, Workers};
use tooltrail_service::Backend;

const THREADS: usize = 4;
const MAX_QUEUED: usize = 64;

pub struct AgentCommands {
    backend: Arc<dyn Backend>,
    workers: Workers,
}

impl AgentCommands {
    pub fn new(backend: Arc<dyn Backend>) -> Self {
        Self { backend, workers: Workers::new("telegram commands", THREADS, MAX_QUEUED) }
    }

    /// Returns at once. `on_outcome` is called when the agent has accepted or refused the command.
    pub fn send(
        &self,
        session: &str,
        command: Command,
        on_outcome: impl FnOnce(Result<(), Refusal>) + Send + 'static,
    ) {
        if !self.workers.has_room() {
            on_outcome(Err(Refusal::Unreachable));
            return;
        }
        let backend = self.backend.clone();
        let key = SessionKey::parse(session);
        let job = move || on_outcome(backend.send(&key, command));
        self.workers.submit(job).or_warn("send a command from Telegram");
    }
}
