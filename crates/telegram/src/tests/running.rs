//! The whole bridge, between a backend in memory and a fake Bot API.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::Value;
use tooltrail_protocol::{Answer, Ask, AskContent, Question, QuestionOption, Reply};
use tooltrail_runtime::{Task, clock, lock};
use tooltrail_service::{MemoryBackend, PendingAsks, UserCommand};

use super::bot_api::FakeBotApi;
use super::support::{
    MemoryStorage, OWNER, SESSION, command_and_ask, prompt, wait_for, wait_until,
};
use crate::{Error, run, run_in_background};

const STRANGER: i64 = 7;

/// A bridge that follows every session.
struct Fixture {
    bridge: Task,
    api: FakeBotApi,
    memory: MemoryBackend,
    storage: Arc<MemoryStorage>,
    agent: PendingAsks,
}

impl Fixture {
    fn start() -> Self {
        let api = FakeBotApi::start();
        let memory = MemoryBackend::default();
        let storage = Arc::new(MemoryStorage::default());
        lock(&storage.state).set_all_followed(true);
        let config = storage.config(Some(api.address.clone()));
        let bridge = run_in_background(memory.backend.clone(), config);
        wait_until(|| !api.requests("getUpdates").is_empty());
        let agent = memory.machine.add_publisher(Arc::new(|| {}));
        Self { bridge, api, memory, storage, agent }
    }

    /// Returns the request that sent the ask.
    fn ask_permission(&self, command: &str) -> Value {
        let (call, ask) = command_and_ask(command, clock::now());
        self.memory.append(SESSION, &(prompt("Go", clock::now()) + &call));
        self.agent.offer(SESSION, ask);
        self.wait_for_ask("Permission request")
    }

    /// Waits until the bridge has sent an ask with this text, and has learnt its message's id.
    fn wait_for_ask(&self, text: &str) -> Value {
        let request = self.api.wait_for_text("sendMessage", text);
        let message_id = request["id"].as_i64().unwrap();
        wait_until(|| lock(&self.storage.state).route_of(message_id).is_some());
        request
    }

    fn wait_for_answer(&self) -> Answer {
        match wait_for(|| self.agent.take_commands().pop()) {
            UserCommand::Answer(_, answer) => answer,
            UserCommand::Prompt { .. } | UserCommand::Stop { .. } => panic!("it is no answer"),
        }
    }
}

fn question(text: &str) -> Question {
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

#[test]
fn only_the_owners_first_tap_answers_an_ask() {
    let fixture = Fixture::start();
    let ask = fixture.ask_permission("make");
    fixture.api.tap(STRANGER, &ask, "Deny");
    fixture.api.tap(OWNER, &ask, "Allow");
    assert_eq!(fixture.wait_for_answer(), Answer::Approve { option: None });
    let edit = fixture.api.wait_for_text("editMessageText", "✅ Allowed");
    assert_eq!(edit["message_id"], ask["id"]);
    assert_eq!(edit["reply_markup"], Value::Null);

    fixture.api.tap(OWNER, &ask, "Deny");
    fixture.api.wait_for_text("answerCallbackQuery", "Already answered");
    assert!(fixture.agent.take_commands().is_empty());
}

#[test]
fn a_typed_no_rejects_with_its_reason_and_secrets_stay_here() {
    let fixture = Fixture::start();
    let secret = "a1B2".repeat(9);
    let ask = fixture.ask_permission(&format!("make ghp_{secret}"));
    fixture.api.say(STRANGER, "yes", Some(&ask));
    fixture.api.say(OWNER, "sure", Some(&ask));
    fixture.api.wait_for_text("sendMessage", "Reply yes or no");
    fixture.api.say(OWNER, "no, wrong branch", Some(&ask));
    assert_eq!(fixture.wait_for_answer(), Answer::rejection("wrong branch"));
    for request in fixture.api.requests("sendMessage") {
        assert!(!request.to_string().contains(&secret[..8]), "{request}");
    }
}

#[test]
fn each_question_has_a_message_and_takes_a_tap_or_text() {
    let fixture = Fixture::start();
    fixture.memory.append(SESSION, &prompt("Go", clock::now()));
    let questions = vec![question("Walls?"), question("Doors?")];
    fixture.agent.offer(SESSION, Ask::new(AskContent::Questions(questions)));
    fixture.api.tap(OWNER, &fixture.wait_for_ask("Walls?"), "Blue");
    fixture.api.say(OWNER, "Green", Some(&fixture.wait_for_ask("Doors?")));
    let replies = vec![
        Reply { choices: vec![1], text: String::new() },
        Reply { choices: Vec::new(), text: "Green".to_owned() },
    ];
    assert_eq!(fixture.wait_for_answer(), Answer::Replies { replies });
    fixture.api.wait_for_text("editMessageText", "✅ Blue");
    fixture.api.wait_for_text("editMessageText", "✅ Green");
}

#[test]
fn a_panic_is_reported_and_the_bridge_starts_again() {
    let fixture = Fixture::start();
    fixture.storage.panics_at_next_save.store(true, Ordering::SeqCst);
    fixture.api.say(OWNER, "/mute", None);
    let trouble = wait_for(|| lock(&fixture.storage.troubles).pop());
    assert_eq!(trouble, "starting again, since it met a fault in tooltrail: a planted panic");
    fixture.api.say(OWNER, "/help", None);
    fixture.api.wait_for_text("sendMessage", "Explain this chat");
}

#[test]
fn the_bridge_holds_the_lock_until_it_is_dropped_during_a_long_poll() {
    let Fixture { bridge, api, memory, storage, .. } = Fixture::start();
    let second = run(memory.backend.clone(), &storage.config(Some(api.address.clone())), |_| {});
    assert!(matches!(second, Err(Error::Running)));

    drop(bridge);
    assert!(!storage.is_locked.load(Ordering::SeqCst));
    assert_eq!(Arc::strong_count(&memory.backend), 1, "no thread still has the backend");
    // The poller has the storage, and the fake never ends its poll.
    assert!(Arc::strong_count(&storage) > 1, "the drop has not waited for the poller");
}
