//! Sends a command to an agent on another machine.
//!
//! Invariant: a command is said to have failed only if it was not carried out. If the link breaks
//! after an answer was sent, the answer is sent again over the next link, which tells what became of it.
//! A prompt or a stop could take effect twice, so it is reported as unconfirmed instead.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::event::Millis;
use tooltrail_protocol::{Command, Refusal, SessionKey};
use tooltrail_runtime::{Logged as _, Signal, clock};

use super::link::{Link, Received};
use crate::messages::Request;

/// The far side drops a command that reaches it later than this.
const LONGEST_DELIVERY: Millis = 8000;
/// After this long the user is told that the outcome is not known.
const LONGEST_WAIT_FOR_OUTCOME: Duration = Duration::from_secs(25);

enum Attempt {
    NotSent,
    OutcomeUnknown,
    Answered(Result<(), Refusal>),
}

pub fn send(link: &Link, key: &SessionKey, command: &Command) -> Result<(), Refusal> {
    let deadline = Instant::now() + LONGEST_WAIT_FOR_OUTCOME;
    let link_changed = Signal::default();
    let _subscription = link.listeners.subscribe_waker(link_changed.waker());
    match attempt(link, key, command, false, deadline) {
        Attempt::NotSent => return Err(Refusal::Unreachable),
        Attempt::Answered(outcome) => return outcome,
        Attempt::OutcomeUnknown => {}
    }
    while matches!(command, Command::Answer { .. }) && Instant::now() < deadline {
        link_changed.wait(deadline.saturating_duration_since(Instant::now()));
        if let Attempt::Answered(outcome) = attempt(link, key, command, true, deadline) {
            return outcome;
        }
    }
    Err(Refusal::Unconfirmed)
}

fn attempt(
    link: &Link,
    key: &SessionKey,
    command: &Command,
    is_repeat: bool,
    deadline: Instant,
) -> Attempt {
    let connected = link.connected().or_debug("send a command");
    let Some(connected) = connected.filter(|it| !it.connection.is_stalled()) else {
        return Attempt::NotSent;
    };
    let request = Request::Send {
        session: key.to_string(),
        command: command.clone(),
        not_after: clock::now() + connected.connection.clock_offset() + LONGEST_DELIVERY,
        is_repeat,
    };
    let Some(pending) = link.begin(&request, Arc::new(|| {})).or_debug("send a command") else {
        return Attempt::NotSent;
    };
    let received = link.receive(&pending, deadline.saturating_duration_since(Instant::now()));
    match received.or_warn("learn what became of a command") {
        Some(Received::Reply(reply)) => {
            let outcome = link.parse(&reply).or_warn("learn what became of a command");
            outcome.map_or(Attempt::OutcomeUnknown, Attempt::Answered)
        }
        Some(Received::End | Received::Nothing) | None => Attempt::OutcomeUnknown,
    }
}
