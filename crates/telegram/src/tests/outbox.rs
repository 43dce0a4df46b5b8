//! The order in which messages leave, and which of them outlive the bridge.

use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::words::Words;

use crate::markup::{MAX_ENTITIES, Text};
use crate::messages;
use crate::outbound::message::{Origin, OutgoingMessage, Priority};
use crate::outbound::outbox::Outbox;

fn message(session: &str, text: &str, priority: Priority) -> OutgoingMessage {
    let origin = Some(Origin::new(session, "/shop", "Go"));
    OutgoingMessage { origin, text: Text::new(text), priority, ..Default::default() }
}

fn outbox_with(messages: impl IntoIterator<Item = OutgoingMessage>) -> Outbox {
    let outbox = Outbox::new(Words::of(Lang::En));
    for message in messages {
        outbox.send(message);
    }
    outbox
}

fn take_all(outbox: &Outbox, now: Instant) -> Vec<Text> {
    let mut texts = Vec::new();
    while let Some(job) = outbox.take_next(now) {
        outbox.finish(&job);
        texts.push(job.message.text);
    }
    texts
}

#[test]
fn asks_go_first_and_then_responses_even_past_a_message_that_failed() {
    let outbox = outbox_with([message("a", "reply", Priority::Normal)]);
    let failed = outbox.take_next(Instant::now()).unwrap();
    outbox.send(message("a", "response", Priority::Response));
    outbox.send(message("a", "ask", Priority::Ask));
    outbox.put_back(&failed);
    assert_eq!(take_all(&outbox, Instant::now()), ["ask", "response", "reply"].map(Text::new));
}

#[test]
fn a_refused_message_holds_up_only_its_own_session() {
    let normal = |(session, text)| message(session, text, Priority::Normal);
    let outbox = outbox_with([("a", "a1"), ("a", "a2"), ("b", "b1")].map(normal));
    let now = Instant::now();
    let later = now + Duration::from_secs(5);
    let mut refused = outbox.take_next(now).unwrap();
    refused.earliest = Some(later);
    outbox.put_back(&refused);
    assert_eq!(take_all(&outbox, now), [Text::new("b1")]);
    assert_eq!(take_all(&outbox, later), ["a1", "a2"].map(Text::new));
}

#[test]
fn the_buttons_of_an_ask_never_follow_a_part_that_was_given_up() {
    let part =
        |text| OutgoingMessage { group: Some("g".to_owned()), ..message("a", text, Priority::Ask) };
    let outbox = outbox_with(["first", "last"].map(part));
    outbox.give_up(&outbox.take_next(Instant::now()).unwrap());
    assert!(outbox.is_empty());
}

#[test]
fn a_message_that_is_being_sent_is_saved_but_no_ask_or_tool_line_is() {
    let outbox = outbox_with([message("a", "reply", Priority::Normal)]);
    let taken = outbox.take_next(Instant::now()).unwrap();
    outbox.send(message("a", "ask", Priority::Ask));
    outbox.send(message("a", "line", Priority::ToolLines(1)));
    assert_eq!(outbox.to_saved().pop().unwrap().into_message(), taken.message);
    outbox.finish(&taken);
    assert_eq!(outbox.to_saved(), []);
}

#[test]
fn tool_lines_that_share_a_message_keep_within_its_entities() {
    let line = OutgoingMessage {
        text: messages::call("Bash", "ls"),
        ..message("a", "", Priority::ToolLines(1))
    };
    let texts = take_all(&outbox_with(vec![line; 60]), Instant::now());
    assert_eq!(texts.iter().map(Text::entities).collect::<Vec<_>>(), [MAX_ENTITIES, 20]);
}
