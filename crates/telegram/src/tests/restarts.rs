//! A bridge that has stopped starts again, and goes on where the last one left off.

use std::sync::atomic::Ordering;

use tooltrail_runtime::{clock, lock};

use super::running_fixture::Fixture;
use super::support::{OWNER, SESSION, last_reply, pairing, prompt, reply, wait_until};
use crate::markup::Text;
use crate::outbound::message::OutgoingMessage;
use crate::outbound::saved::{ProgressBySession, SavedMessage};
use crate::{SavedQueue, run_in_background};

/// Stops the bridge, calls `meanwhile`, and starts another.
fn restart(mut fixture: Fixture, meanwhile: impl FnOnce(&Fixture)) -> Fixture {
    fixture.bridge = None;
    meanwhile(&fixture);
    let config = fixture.storage.config(Some(fixture.api.address.clone()));
    fixture.bridge = Some(run_in_background(fixture.memory.backend.clone(), config));
    fixture
}

fn sent_replies(fixture: &Fixture) -> Vec<String> {
    let requests = fixture.api.requests("sendMessage");
    let texts = requests.iter().filter_map(|request| request["text"].as_str());
    texts.filter_map(|text| text.strip_prefix("💬 *Claude Code*\n")).map(str::to_owned).collect()
}

#[test]
fn replies_that_were_queued_or_written_while_no_bridge_ran_are_each_sent_once() {
    let fixture = Fixture::start();
    fixture.api.refuse(|request| {
        request["text"].as_str()?.ends_with("Two").then_some((502, "Bad Gateway"))
    });
    let now = clock::now();
    fixture.memory.append(SESSION, &(prompt("Go", now) + &reply("One", now) + &reply("Two", now)));
    fixture.storage.wait_for_trouble("Bad Gateway");
    let fixture = restart(fixture, |fixture| {
        fixture.api.refuse(|_| None);
        fixture.memory.append(SESSION, &last_reply("Three", now));
    });
    fixture.api.wait_for_text("sendMessage", "Three");
    assert_eq!(sent_replies(&fixture), ["One", "Two", "Three"]);
    wait_until(|| lock(&fixture.storage.queue).messages.is_empty());
}

#[test]
fn what_was_queued_for_another_chat_is_removed_and_not_sent() {
    let fixture = restart(Fixture::start(), |fixture| {
        let message = OutgoingMessage { text: Text::new("Private"), ..Default::default() };
        *lock(&fixture.storage.queue) = SavedQueue::new(
            &pairing().bot,
            7,
            vec![SavedMessage::of(&message)],
            ProgressBySession::new(),
        );
    });
    wait_until(|| lock(&fixture.storage.queue).is_for(&pairing().bot, OWNER));
    assert_eq!(lock(&fixture.storage.queue).messages, []);
    assert!(fixture.api.requests("sendMessage").is_empty());
}

#[test]
fn a_bridge_that_was_refused_starts_again_once_that_is_mended() {
    for code in [401, 403] {
        let fixture = Fixture::start();
        fixture
            .api
            .refuse(move |request| (request["method"] != "getUpdates").then_some((code, "No")));
        fixture
            .memory
            .append(SESSION, &(prompt("Go", clock::now()) + &last_reply("Done", clock::now())));
        fixture.storage.wait_for_trouble("stopped until this is mended");
        fixture.api.refuse(|_| None);
        fixture.api.wait_for_text("sendMessage", "Done");
        wait_until(|| lock(&fixture.storage.reports).last() == Some(&None));
    }
}

#[test]
fn a_bridge_that_could_not_read_a_file_starts_once_that_is_mended() {
    let fixture = restart(Fixture::start(), |fixture| {
        fixture.storage.is_queue_unreadable.store(true, Ordering::SeqCst);
    });
    fixture.storage.wait_for_trouble("the queue is damaged");
    fixture.storage.is_queue_unreadable.store(false, Ordering::SeqCst);
    wait_until(|| lock(&fixture.storage.reports).last() == Some(&None));
    fixture.api.say(OWNER, "/help", None);
    fixture.api.wait_for_text("sendMessage", "Explain this chat");
}
