//! The whole bridge, between a backend in memory and a fake Bot API.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::Value;
use tooltrail_protocol::{Answer, Ask, AskContent, Reply};
use tooltrail_runtime::clock;

use super::running_fixture::{Fixture, question};
use super::support::{OWNER, SECRET, SESSION, prompt};
use crate::{Error, run};

const STRANGER: i64 = 7;

#[test]
fn only_the_owners_first_tap_answers_an_ask() {
    let fixture = Fixture::start();
    let ask = fixture.ask_permission("make");
    fixture.api.tap(STRANGER, &ask, "Reject");
    fixture.api.tap(OWNER, &ask, "Approve");
    assert_eq!(fixture.wait_for_answer(), Answer::Approve { option: None });
    let edit = fixture.api.wait_for_text("editMessageText", "✅ Approved");
    assert_eq!(edit["message_id"], ask["id"]);
    assert_eq!(edit["reply_markup"], Value::Null);

    fixture.api.tap(OWNER, &ask, "Reject");
    fixture.api.wait_for_text("answerCallbackQuery", "Already answered");
    assert!(fixture.agent.take_commands().is_empty());
}

#[test]
fn a_typed_no_rejects_with_its_reason_and_secrets_stay_here() {
    let fixture = Fixture::start();
    let ask = fixture.ask_permission(&format!("make {SECRET}"));
    fixture.api.say(STRANGER, "yes", Some(&ask));
    fixture.api.say(OWNER, "yes", Some(&ask));
    fixture.api.say(OWNER, "/help", None);
    fixture.api.wait_for_text("sendMessage", "Explain this chat");
    assert!(fixture.agent.take_commands().is_empty(), "a masked command is not approved");
    fixture.api.say(OWNER, "no, wrong branch", Some(&ask));
    assert_eq!(fixture.wait_for_answer(), Answer::rejection("wrong branch"));
    for request in fixture.api.requests("sendMessage") {
        assert!(!request.to_string().contains(&SECRET[4..12]), "{request}");
    }
}

#[test]
fn each_question_has_a_message_and_takes_a_tap_or_text() {
    let fixture = Fixture::start();
    fixture.memory.append(SESSION, &prompt("Go", clock::now()));
    let questions = vec![question("Walls?"), question("Doors?")];
    fixture.agent.offer(SESSION, Ask::new(AskContent::Questions(questions)));
    fixture.api.tap(OWNER, &fixture.wait_for_routed("Walls?"), "Blue");
    fixture.api.say(OWNER, "Green", Some(&fixture.wait_for_routed("Doors?")));
    let replies = vec![
        Reply { choices: vec![1], text: String::new() },
        Reply { choices: Vec::new(), text: "Green".to_owned() },
    ];
    assert_eq!(fixture.wait_for_answer(), Answer::Replies { replies });
    fixture.api.wait_for_text("editMessageText", "✅ Blue");
    fixture.api.wait_for_text("editMessageText", "✅ Green");
}

#[test]
fn an_ask_that_is_refused_once_is_sent_again() {
    let fixture = Fixture::start();
    let mut refusal = Some((400, "Bad Request: for a moment"));
    fixture.api.refuse(move |request| refusal.take_if(|_| request["reply_markup"].is_object()));
    let ask = fixture.ask_permission("make");
    fixture.storage.wait_for_trouble("for a moment");
    fixture.api.tap(OWNER, &ask, "Approve");
    assert_eq!(fixture.wait_for_answer(), Answer::Approve { option: None });
}

#[test]
fn a_panic_is_reported_and_the_bridge_starts_again() {
    let fixture = Fixture::start();
    fixture.storage.panics_at_next_save.store(true, Ordering::SeqCst);
    fixture.api.say(OWNER, "/mute", None);
    let trouble = fixture.storage.wait_for_trouble("starting again");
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
