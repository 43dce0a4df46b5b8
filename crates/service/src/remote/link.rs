//! The link to one machine as it stands now, and the ways to ask over it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tooltrail_core::body::Stale;
use tooltrail_core::other_machine::{AbsentMachine, MachineLink};
use tooltrail_link::{Connection, Failure, Next, Payload, Peer, Replies};
use tooltrail_runtime::{Listeners, Waker, lock};

use crate::error::Error;
use crate::messages::{FarDetails, Fault, Outcome, Request};

/// A far side that keeps the link alive, but does not answer, is waited for this long.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);
const CHECK_WHILE_WAITING_EVERY: Duration = Duration::from_millis(20);

pub struct Link {
    pub name: String,
    state: Mutex<State>,
    /// They are told when the machine connects or goes offline.
    pub listeners: Listeners,
}

#[derive(Clone)]
pub enum State {
    /// The first attempt has not ended.
    Connecting,
    Connected(Arc<Connected>),
    /// It stays so while further attempts are made.
    Offline(Failure),
}

pub struct Connected {
    pub connection: Connection,
    pub far: Peer<FarDetails>,
    /// True if the far side's views are those that this side's page draws.
    pub has_same_views: bool,
}

/// A request whose replies are still to be taken.
pub struct Pending {
    pub over: Arc<Connected>,
    replies: Replies,
}

pub enum Received<T> {
    Reply(T),
    End,
    Nothing,
}

impl Link {
    pub fn new(name: String) -> Self {
        Self { name, state: Mutex::new(State::Connecting), listeners: Listeners::default() }
    }

    pub fn set_state(&self, state: State) {
        let _earlier = std::mem::replace(&mut *lock(&self.state), state);
        self.listeners.notify(());
    }

    pub fn connected(&self) -> Result<Arc<Connected>, Error> {
        match lock(&self.state).clone() {
            State::Connecting => Err(Error::Loading(self.name.clone())),
            State::Connected(connected) => match connected.connection.failure() {
                Some(failure) => Err(self.offline(&failure)),
                None => Ok(connected),
            },
            State::Offline(failure) => Err(self.offline(&failure)),
        }
    }

    /// For the views of a session on this machine.
    pub fn facts(&self, connected: Option<&Connected>) -> MachineLink {
        MachineLink {
            name: self.name.clone(),
            clock_offset: connected.map_or(0, |connected| connected.connection.clock_offset()),
            is_connected: connected.is_some(),
            other_owner: None,
        }
    }

    /// What an answer says of this machine if asking it has ended in `error`.
    pub fn absence(&self, error: &Error) -> AbsentMachine {
        let reason = match error {
            Error::Loading(_) => None,
            Error::Offline { reason, .. } => Some(reason.clone()),
            other => Some(other.to_string()),
        };
        AbsentMachine { name: self.name.clone(), reason }
    }

    pub fn offline(&self, failure: &Failure) -> Error {
        Error::Offline { machine: self.name.clone(), reason: failure.to_string() }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::OnOtherMachine { machine: self.name.clone(), message: message.into() }
    }

    /// If this fails, nothing has been sent.
    pub fn begin(&self, request: &Request, on_reply: Waker) -> Result<Pending, Error> {
        let over = self.connected()?;
        let replies = over.connection.request(request, on_reply);
        Ok(Pending { replies: replies.map_err(|failure| self.offline(&failure))?, over })
    }

    /// The one reply to a request.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        let pending = self.begin(request, Arc::new(|| {}))?;
        self.only_reply(&pending, LONGEST_WAIT, &AtomicBool::new(false))
    }

    pub fn only_reply<T: DeserializeOwned>(
        &self,
        pending: &Pending,
        patience: Duration,
        stop: &AtomicBool,
    ) -> Result<T, Error> {
        self.next_reply(pending, patience, stop)?.ok_or_else(|| self.error("it gave no answer"))
    }

    /// Returns `None` at the end of the replies. It fails with [`Error::Loading`] if none has come
    /// within `patience`, if the far side has stalled, or once `stop` is set.
    pub fn next_reply<T: DeserializeOwned>(
        &self,
        pending: &Pending,
        patience: Duration,
        stop: &AtomicBool,
    ) -> Result<Option<T>, Error> {
        let began = Instant::now();
        loop {
            let is_over = began.elapsed() >= patience
                || stop.load(Ordering::Relaxed)
                || pending.over.connection.is_stalled();
            let timeout = if is_over { Duration::ZERO } else { CHECK_WHILE_WAITING_EVERY };
            match self.receive(pending, timeout)? {
                Received::Reply(payload) => return self.parse(&payload).map(Some),
                Received::End => return Ok(None),
                Received::Nothing if is_over => return Err(Error::Loading(self.name.clone())),
                Received::Nothing => {}
            }
        }
    }

    pub fn receive(
        &self,
        pending: &Pending,
        timeout: Duration,
    ) -> Result<Received<Payload>, Error> {
        match pending.replies.next(timeout).map_err(|failure| self.offline(&failure))? {
            Next::Reply(payload) => Ok(Received::Reply(payload)),
            Next::Nothing => Ok(Received::Nothing),
            Next::End(payload) => match self.parse::<Outcome>(&payload)? {
                Ok(()) => Ok(Received::End),
                Err(fault) => Err(self.error_of(fault, &pending.over)),
            },
        }
    }

    pub fn parse<T: DeserializeOwned>(&self, payload: &Payload) -> Result<T, Error> {
        payload.parse().map_err(|error| {
            tracing::warn!("could not read an answer from {}: {error}", self.name);
            self.error("its answer cannot be read. Install the same tooltrail on both machines")
        })
    }

    fn error_of(&self, fault: Fault, over: &Connected) -> Error {
        match fault {
            Fault::Unsupported => self.error(format!(
                "its tooltrail, version {}, cannot do that. Upgrade tooltrail there",
                over.far.version
            )),
            Fault::NotFound(id) => Error::NotFound(id),
            Fault::Gone => Error::Gone,
            Fault::Changed => Error::Changed(Stale),
            Fault::InvalidQuery(why) => tooltrail_store::Error::Query(why).into(),
            Fault::Other(message) => self.error(message),
        }
    }
}
