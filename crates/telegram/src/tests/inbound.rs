//! What becomes of the messages that the user sends.

use serde_json::{Value, json};
use tooltrail_protocol::{Answer, Capabilities, SessionKey};
use tooltrail_runtime::{clock, lock};
use tooltrail_service::{Backend as _, UserCommand};

use super::running_fixture::Fixture;
use super::support::{OWNER, SESSION, prompt, wait_for, wait_until};

/// A busy agent that takes prompts, and the request that sent its turn's first message.
fn busy_agent() -> (Fixture, Value) {
    let fixture = Fixture::start();
    fixture.agent.set_capabilities(SESSION, Capabilities { prompt: true, stop: true });
    fixture.memory.append(SESSION, &prompt("Go", clock::now()));
    let first = fixture.wait_for_routed("🔄");
    let session = fixture.memory.backend.open(&SessionKey::parse(SESSION)).unwrap();
    wait_until(|| session.read(|session| session.session().asks.capabilities.prompt));
    (fixture, first)
}

fn wait_for_prompts(fixture: &Fixture) -> Vec<String> {
    let commands = wait_for(|| Some(fixture.agent.take_commands()).filter(|all| !all.is_empty()));
    let text_of = |command| match command {
        UserCommand::Prompt { text, .. } => text,
        UserCommand::Answer(..) | UserCommand::Stop { .. } => panic!("it is no prompt"),
    };
    commands.into_iter().map(text_of).collect()
}

fn written_yesterday(text: &str) -> Value {
    json!({"text": text, "date": clock::now() / 1000 - 23 * 3600})
}

#[test]
fn an_old_prompt_is_sent_only_once_it_is_confirmed() {
    let (fixture, first) = busy_agent();
    fixture.api.send(OWNER, written_yesterday("Drop it"), Some(&first));
    fixture.api.send(OWNER, written_yesterday("Ship it"), Some(&first));
    let drop_it = fixture.api.wait_for_text("sendMessage", "Drop it");
    let ship_it = fixture.api.wait_for_text("sendMessage", "Ship it");
    assert!(ship_it["text"].as_str().unwrap().starts_with("You wrote this 23h"));
    assert!(fixture.agent.take_commands().is_empty());

    fixture.api.tap(OWNER, &drop_it, "Discard");
    fixture.api.tap(OWNER, &drop_it, "Send");
    fixture.api.tap(OWNER, &ship_it, "Send");
    assert_eq!(wait_for_prompts(&fixture), ["Ship it"]);
    fixture.api.wait_for_text("editMessageText", "Discarded");
}

#[test]
fn an_old_yes_to_an_ask_that_still_waits_is_confirmed_first() {
    let fixture = Fixture::start();
    let ask = fixture.ask_permission("make");
    fixture.api.send(OWNER, written_yesterday("yes"), Some(&ask));
    let question = fixture.api.wait_for_text("sendMessage", "Send it now?");
    assert!(fixture.agent.take_commands().is_empty());
    fixture.api.tap(OWNER, &question, "Send");
    assert_eq!(fixture.wait_for_answer(), Answer::Approve { option: None });
}

#[test]
fn a_yes_from_before_an_ask_does_not_answer_it_even_within_the_same_second() {
    let fixture = Fixture::start();
    let ask = fixture.ask_permission("make");
    let earlier_id = ask["id"].as_i64().unwrap() - 1;
    fixture.api.send(OWNER, json!({"text": "yes", "message_id": earlier_id}), None);
    fixture.api.wait_for_text("sendMessage", "Reply to the ask that you mean");
    assert!(fixture.agent.take_commands().is_empty());
}

#[test]
fn a_caption_is_read_and_the_chat_is_told_that_its_picture_is_not() {
    let (fixture, first) = busy_agent();
    fixture.api.send(OWNER, json!({"photo": [{}], "caption": "Like this"}), Some(&first));
    assert_eq!(wait_for_prompts(&fixture), ["Like this"]);
    fixture.api.wait_for_text("sendMessage", "The picture or file itself is not passed on");
    fixture.api.send(OWNER, json!({"voice": {}}), Some(&first));
    fixture.api.wait_for_text("sendMessage", "Only text is read");
}

#[test]
fn a_prompt_that_waits_is_acknowledged_and_one_that_is_refused_is_given_back() {
    let (fixture, first) = busy_agent();
    fixture.api.say(OWNER, "Add tests", Some(&first));
    fixture.agent.set_queue(SESSION, wait_for_prompts(&fixture));
    fixture.api.wait_for_text("sendMessage", "Queued until the agent reads it: `Add tests`");

    fixture.agent.set_capabilities(SESSION, Capabilities::NONE);
    fixture.api.say(OWNER, "And docs", Some(&first));
    fixture.api.wait_for_text("sendMessage", "This was not sent:\n```\nAnd docs```");
}

#[test]
fn a_mistyped_session_changes_nothing() {
    let fixture = Fixture::start();
    let before = lock(&fixture.storage.state).clone();
    for (command, typo) in [("/mute", "tpyo"), ("/follow", "al")] {
        fixture.api.say(OWNER, &format!("{command} {typo}"), None);
        fixture.api.wait_for_text(
            "sendMessage",
            &format!("No session has an id that starts with {typo},"),
        );
    }
    assert_eq!(*lock(&fixture.storage.state), before);
}
