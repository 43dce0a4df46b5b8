//! Timers do not follow the wall clock.
//!
//! A test cannot set that clock. But once it has been set back an hour, earlier records have times an
//! hour in the future, so the tests write such records. They pass the monotonic time in.

use std::sync::Arc;

use tooltrail_core::event::Millis;
use tooltrail_core::state::Status;
use tooltrail_runtime::clock;

use super::fixture::Fixture;
use super::support::{SESSION, command_and_ask, last_reply, prompt};

const NOTHING: [&str; 0] = [];

fn in_an_hour() -> Millis {
    clock::now() + 3_600_000
}

#[test]
fn an_ask_from_the_future_is_sent_after_twenty_seconds() {
    let mut fixture = Fixture::new();
    let (call, ask) = command_and_ask("make", in_an_hour());
    fixture.start_turn(&(prompt("Go", in_an_hour()) + &call));
    let agent = fixture.memory.machine.add_publisher(Arc::new(|| {}));
    agent.offer(SESSION, ask);
    fixture.wait_for_status(Status::Blocked);

    assert_eq!(fixture.texts_at_second(0), NOTHING);
    assert_eq!(fixture.texts_at_second(19), NOTHING);
    assert_eq!(
        fixture.texts_at_second(20),
        ["🔐 Permission request — Bash\nmake\nBuild it\nshop · Go"]
    );
    assert_eq!(fixture.texts_at_second(21), NOTHING);
}

#[test]
fn a_long_turn_is_reported_though_the_clock_was_set_back_during_it() {
    let mut fixture = Fixture::new();
    fixture.start_turn(&prompt("Go", in_an_hour()));
    fixture.end_turn(&last_reply("Done.", clock::now()));
    assert_eq!(fixture.texts_at_second(600), ["💬 Claude Code\nDone."]);
}

#[test]
fn a_short_turn_is_not_reported_though_its_records_are_an_hour_apart() {
    let mut fixture = Fixture::new();
    fixture.start_turn(&prompt("Go", clock::now()));
    fixture.end_turn(&last_reply("Done.", in_an_hour()));
    assert_eq!(fixture.texts_at_second(1), NOTHING);
}

#[test]
fn the_status_line_of_a_turn_from_the_future_counts_up() {
    let mut fixture = Fixture::new();
    fixture.chat.change_state(|state| state.set_all_followed(true));
    fixture.start_turn(&prompt("Go", in_an_hour()));
    assert_eq!(fixture.texts_at_second(0), ["🔄 Claude Code → shop\nGo\n💭 thinking… 0:00"]);
    assert_eq!(fixture.texts_at_second(1), NOTHING);
    assert_eq!(fixture.texts_at_second(65), ["🔄 Claude Code → shop\nGo\n💭 thinking… 1:05"]);
}

#[test]
fn a_reply_waits_in_its_transcript_while_the_outbox_is_full() {
    let mut fixture = Fixture::new();
    fixture.start_turn(&prompt("Go", clock::now()));
    while !fixture.chat.outbox.is_full() {
        fixture.chat.say("Filler", None);
    }
    fixture.end_turn(&last_reply("Done.", clock::now()));
    assert!(fixture.texts_at_second(600).iter().all(|text| text == "Filler"));
    assert_eq!(fixture.texts_at_second(601), ["💬 Claude Code\nDone."]);
}
