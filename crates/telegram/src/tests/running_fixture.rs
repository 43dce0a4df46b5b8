//! Runs the whole bridge, between a backend in memory and a fake Bot API.

use std::sync::Arc;

use serde_json::Value;
use tooltrail_protocol::{Answer, Question, QuestionOption};
use tooltrail_runtime::{Task, clock, lock};
use tooltrail_service::{MemoryBackend, PendingAsks, UserCommand};

use super::bot_api::FakeBotApi;
use super::support::{MemoryStorage, SESSION, command_and_ask, prompt, wait_for, wait_until};
use crate::run_in_background;

/// A bridge that follows every session.
pub struct Fixture {
    /// It is `None` once a test has stopped it.
    pub bridge: Option<Task>,
    pub api: FakeBotApi,
    pub memory: MemoryBackend,
    pub storage: Arc<MemoryStorage>,
    pub agent: PendingAsks,
}

impl Fixture {
    pub fn start() -> Self {
        let api = FakeBotApi::start();
        let memory = MemoryBackend::default();
        let storage = Arc::new(MemoryStorage::default());
        lock(&storage.state).set_all_followed(true);
        let config = storage.config(Some(api.address.clone()));
        let bridge = Some(run_in_background(memory.backend.clone(), config));
        wait_until(|| !api.requests("getUpdates").is_empty());
        let agent = memory.machine.add_publisher(Arc::new(|| {}));
        Self { bridge, api, memory, storage, agent }
    }

    /// Returns the request that sent the ask.
    pub fn ask_permission(&self, command: &str) -> Value {
        let (call, ask) = command_and_ask(command, clock::now());
        self.memory.append(SESSION, &(prompt("Go", clock::now()) + &call));
        self.agent.offer(SESSION, ask);
        self.wait_for_routed("Permission request")
    }

    /// Waits until the bridge has sent a session's message with this text, and has learnt its id.
    pub fn wait_for_routed(&self, text: &str) -> Value {
        let request = self.api.wait_for_text("sendMessage", text);
        let message_id = request["id"].as_i64().unwrap();
        wait_until(|| lock(&self.storage.state).route_of(message_id).is_some());
        request
    }

    pub fn wait_for_answer(&self) -> Answer {
        match wait_for(|| self.agent.take_commands().pop()) {
            UserCommand::Answer(_, answer) => answer,
            UserCommand::Prompt { .. } | UserCommand::Stop { .. } => panic!("it is no answer"),
        }
    }
}

pub fn question(text: &str) -> Question {
    let option = |label: &str| QuestionOption { label: label.to_owned(), description: None };
    Question {
        text: text.to_owned(),
        options: vec![option("Red"), option("Blue")],
        min_choices: 1,
        max_choices: 1,
        allows_text: true,
        rules: None,
    }
}
