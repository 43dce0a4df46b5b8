//! Asks for updates by long polling.

use std::time::{Duration, Instant};

use serde::Deserialize as _;
use serde_json::{Value, json};
use tooltrail_runtime::{Logged as _, Signal};

use super::backoff::Backoff;
use super::client::{Api, ApiError};
use super::types::{Message, Tap, Update};
use crate::config::Config;
use crate::error::Error;

/// The server may hold a request for this long while it has no updates.
const LONG_POLL: Duration = Duration::from_secs(25);
/// A server that does not hold requests is asked no more often than this.
const SHORTEST_EMPTY_POLL: Duration = Duration::from_millis(200);
const CONFLICT: u16 = 409;

pub struct UpdatePoller<'a> {
    api: &'a Api,
    config: &'a Config,
    /// The id of the first update that is wanted. A request confirms all the updates before it.
    offset: i64,
    /// It is `Some` while requests fail.
    backoff: Option<Backoff>,
}

impl<'a> UpdatePoller<'a> {
    pub fn new(api: &'a Api, config: &'a Config) -> Self {
        Self { api, config, offset: 0, backoff: None }
    }

    /// Makes one request, which may give no updates. A failure that may pass is reported and waited
    /// out, and gives no updates either.
    pub fn next_updates(&mut self, signal: &Signal) -> Result<Vec<Update>, Error> {
        let began = Instant::now();
        let response = self.request(LONG_POLL);
        // These updates are left unconfirmed, so that the next process to run the bridge gets them.
        if signal.is_stopped() {
            return Ok(Vec::new());
        }
        let response = match response {
            Ok(response) => response,
            Err(error) => {
                self.wait_out(&error, signal)?;
                return Ok(Vec::new());
            }
        };
        if self.backoff.take().is_some() {
            self.config.report_recovery();
        }

        let updates = response.as_array().map(Vec::as_slice).unwrap_or_default();
        match updates.iter().filter_map(|update| update["update_id"].as_i64()).max() {
            // The offset may go down, since ids start again at random after a quiet week.
            Some(last_id) => self.offset = last_id.saturating_add(1),
            None => {
                signal.sleep(SHORTEST_EMPTY_POLL.saturating_sub(began.elapsed()));
            }
        }
        Ok(updates.iter().filter_map(read_update).collect())
    }

    /// Tells Telegram that the updates so far have been taken, so that it does not give them again.
    pub fn confirm(&self) {
        self.request(Duration::ZERO).or_warn("confirm Telegram's updates");
    }

    fn request(&self, hold_for: Duration) -> Result<Value, ApiError> {
        let request = json!({
            "offset": self.offset,
            "timeout": hold_for.as_secs(),
            "allowed_updates": ["message", "callback_query"],
        });
        self.api.call("getUpdates", &request)
    }

    fn wait_out(&mut self, error: &ApiError, signal: &Signal) -> Result<(), Error> {
        if let Some(fatal) = error.fatal() {
            return Err(fatal);
        }
        let cause = if error.code == Some(CONFLICT) {
            "another program or a webhook holds the bot"
        } else {
            "nothing can be heard"
        };
        self.config.report_trouble(format!("{cause}: {error}"));
        let delay = self.backoff.get_or_insert_default().delay_after(error);
        signal.sleep(delay);
        Ok(())
    }
}

/// Returns `None` for an update of another kind, and for one that cannot be read.
fn read_update(update: &Value) -> Option<Update> {
    let update = match (update.get("callback_query"), update.get("message")) {
        (Some(tap), _) => Tap::deserialize(tap).map(Update::Tap),
        (None, Some(message)) => Message::deserialize(message).map(Update::Message),
        (None, None) => return None,
    };
    update.or_warn("read an update from Telegram")
}
