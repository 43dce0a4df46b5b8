//! Sends a member's command to a session's machine, and waits for what becomes of it.

use std::time::{Duration, Instant};

use tooltrail_protocol::{Command, Refusal};
use tooltrail_runtime::{Logged as _, Signal};

use crate::database::accounts::Caller;
use crate::database::orders::{self, OrderState};
use crate::database::{Change, Database};

/// After this long the member is told that the outcome is not known.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// `about` says what the ask is, for the log.
pub fn send(
    database: &Database,
    caller: &Caller,
    session: &str,
    command: &Command,
    about: &str,
) -> Result<(), Refusal> {
    let changed = Signal::default();
    let wake = changed.waker();
    let _subscription = database.subscribe(move |change| {
        if matches!(change, Change::Outcome(_)) {
            wake();
        }
    });
    // If the connection breaks during the commit, the order may be there.
    let added = orders::add(database, caller, session, command, about).or_warn("add an order");
    let order = added.ok_or(Refusal::Unconfirmed)??;
    let began = Instant::now();
    while began.elapsed() < LONGEST_WAIT {
        changed.wait(LOOK_EVERY);
        match orders::state_of(database, order).or_debug("look at an order") {
            Some(OrderState::Done(outcome)) => return outcome,
            Some(OrderState::Expired) => return Err(Refusal::Unreachable),
            Some(OrderState::Waiting | OrderState::Taken) | None => {}
        }
    }
    Err(Refusal::Unconfirmed)
}
