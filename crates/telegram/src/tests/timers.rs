//! Timers do not follow the wall clock.
//!
//! A test cannot set that clock. But once it has been set back an hour, earlier records have times an
//! hour in the future, so the tests write such records. They pass the monotonic time in.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::event::Millis;
use tooltrail_core::state::Status;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::clock;
use tooltrail_service::{Backend as _, MemoryBackend};

use super::support::{
    MemoryStorage, SESSION, command_and_ask, last_reply, pairing, prompt, wait_until,
};
use crate::ChatState;
use crate::chat::Chat;
use crate::outbound::outbox::Job;
use crate::sessions::SessionTracker;

const NOTHING: [&str; 0] = [];

fn in_an_hour() -> Millis {
    clock::now() + 3_600_000
}

/// The part of the bridge that makes messages, with no task to send them.
struct Fixture {
    memory: MemoryBackend,
    chat: Chat,
    tracker: SessionTracker,
    began: Instant,
}

impl Fixture {
    fn new() -> Self {
        let memory = MemoryBackend::default();
        let config = Arc::new(MemoryStorage::default()).config(None);
        let began = Instant::now();
        Self {
            tracker: SessionTracker::new(memory.backend.clone(), began, Arc::new(|| {})),
            chat: Chat::new(config, pairing(), ChatState::default()),
            memory,
            began,
        }
    }

    /// Starts a turn, and waits until the tracker has seen it at second 0.
    fn start_turn(&mut self, records: &str) {
        self.memory.append(SESSION, records);
        wait_until(|| {
            self.update_at_second(0);
            self.tracker.has_timers()
        });
    }

    /// Ends the turn, and waits until the backend has read that.
    fn end_turn(&self, records: &str) {
        self.memory.append(SESSION, records);
        self.wait_for_status(Status::Success);
    }

    fn wait_for_status(&self, status: Status) {
        let session = self.memory.backend.open(&SessionKey::parse(SESSION)).unwrap();
        wait_until(|| session.read(|session| session.viewer(Lang::En).status()) == Some(status));
    }

    fn update_at_second(&mut self, second: u64) {
        self.tracker.update(&self.chat, self.began + Duration::from_secs(second));
    }

    /// Lets time pass until `second`, and takes the text of each message and edit in the outbox.
    fn texts_at_second(&mut self, second: u64) -> Vec<String> {
        self.update_at_second(second);
        let mut texts = Vec::new();
        while let Some(job) = self.chat.outbox.take_next() {
            if let Job::Send(message) | Job::Edit(message) = job {
                texts.push(message.text.as_str().to_owned());
            }
        }
        texts
    }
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
    assert_eq!(fixture.texts_at_second(20), ["🔐 Permission request — Bash\nmake\nBuild it"]);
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
