//! Tells every node what has changed, through `LISTEN` and `NOTIFY`.

use std::convert::Infallible;
use std::time::Duration;

use postgres::Client;
use postgres::fallible_iterator::FallibleIterator as _;
use serde::{Deserialize, Serialize};
use tooltrail_runtime::{Listeners, Signal};

use crate::error::Error;

pub const CHANNEL: &str = "tooltrail";
/// A connection that is lost without a word is noticed within about twice this time.
const CHECK_CONNECTION_EVERY: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// By its id.
    Session(String),
    /// By the member's name.
    Preferences(String),
    /// A token has been revoked.
    Tokens,
    /// An order waits for the machine with this id.
    Order(String),
    Outcome(i64),
    /// Changes may have been missed.
    Anything,
}

/// Returns only with the error that has ended the connection, or once `signal` is stopped.
pub fn listen(
    mut client: Client,
    listeners: &Listeners<Change>,
    signal: &Signal,
) -> Result<Infallible, Error> {
    client.batch_execute(&format!("listen {CHANNEL}"))?;
    listeners.notify(Change::Anything);
    while !signal.is_stopped() {
        let mut notifications = client.notifications();
        let mut arriving = notifications.timeout_iter(CHECK_CONNECTION_EVERY);
        while let Some(notification) = arriving.next()? {
            // A node of a later release may tell of a kind of change that this one does not know.
            listeners
                .notify(serde_json::from_str(notification.payload()).unwrap_or(Change::Anything));
        }
        drop(arriving);
        drop(notifications);
        client.is_valid(CHECK_CONNECTION_EVERY)?;
    }
    Err(Error::Database("the node is stopping".to_owned()))
}
