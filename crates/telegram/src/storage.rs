//! What is kept between runs.
//!
//! Invariant: the JSON of [`Pairing`] and [`ChatState`] is a stored format. `fixtures/stored` has
//! samples that must always load.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::StorageError;
use crate::outbound::saved::SavedQueue;

/// Only this many of the newest messages can be replied to.
const MAX_ROUTES: usize = 2000;

/// An error from here is shown and logged, so it must not quote the pairing, which has the token.
pub trait Storage: Send + Sync {
    /// Returns `None` if Telegram has not been set up.
    fn pairing(&self) -> Result<Option<Pairing>, StorageError>;

    fn save_pairing(&self, pairing: &Pairing) -> Result<(), StorageError>;

    /// Returns the default if none is saved.
    fn chat_state(&self) -> Result<ChatState, StorageError>;

    fn save_chat_state(&self, state: &ChatState) -> Result<(), StorageError>;

    /// Returns the default if none is saved.
    fn queue(&self) -> Result<SavedQueue, StorageError>;

    /// Replaces the saved queue whole, or not at all.
    fn save_queue(&self, queue: &SavedQueue) -> Result<(), StorageError>;

    /// Takes the lock that makes this the one process that talks to the bot. Returns `None` if
    /// another process holds it. Dropping the box releases it.
    fn try_lock(&self) -> Result<Option<Box<dyn Send>>, StorageError>;
}

/// A bot, and the one chat and user that it serves. It has no `Debug`, so that the token cannot be
/// logged by accident.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub token: String,
    /// The address of the Bot API server that was used to pair.
    pub server: String,
    /// The bot's user name, without the `@`.
    pub bot: String,
    pub chat: i64,
    pub user: i64,
    pub has_topics: bool,
}

/// Which sessions the chat follows, and which session each of its topics and messages belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatState {
    follows_all: bool,
    /// The sessions that are followed, or if all are, those that are not.
    exceptions: BTreeSet<String>,
    /// The id of each session's topic, by the session's id.
    topics: BTreeMap<String, i64>,
    /// By a message's id: the id of its session, and whether the message was an ask.
    routes: BTreeMap<i64, (String, bool)>,
}

/// What a message of the bot's was about.
pub(crate) struct Route {
    pub session: String,
    pub is_ask: bool,
}

impl ChatState {
    pub(crate) fn follows(&self, session: &str) -> bool {
        self.follows_all != self.exceptions.contains(session)
    }

    pub(crate) fn set_followed(&mut self, session: &str, is_followed: bool) {
        if is_followed == self.follows_all {
            self.exceptions.remove(session);
        } else {
            self.exceptions.insert(session.to_owned());
        }
    }

    pub(crate) fn set_all_followed(&mut self, are_followed: bool) {
        self.follows_all = are_followed;
        self.exceptions.clear();
    }

    pub(crate) fn topic_of(&self, session: &str) -> Option<i64> {
        self.topics.get(session).copied()
    }

    pub(crate) fn session_of_topic(&self, topic: i64) -> Option<String> {
        let (session, _) = self.topics.iter().find(|(_, id)| **id == topic)?;
        Some(session.clone())
    }

    pub(crate) fn add_topic(&mut self, session: &str, topic: i64) {
        self.topics.insert(session.to_owned(), topic);
    }

    pub(crate) fn remove_topic(&mut self, topic: i64) {
        self.topics.retain(|_, id| *id != topic);
    }

    pub(crate) fn route_of(&self, message_id: i64) -> Option<Route> {
        let (session, is_ask) = self.routes.get(&message_id)?.clone();
        Some(Route { session, is_ask })
    }

    pub(crate) fn add_route(&mut self, message_id: i64, route: Route) {
        self.routes.insert(message_id, (route.session, route.is_ask));
        if self.routes.len() > MAX_ROUTES {
            self.routes.pop_first();
        }
    }

    pub(crate) fn clear_routes(&mut self) {
        self.routes.clear();
    }
}
