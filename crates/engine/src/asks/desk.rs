//! A surface's side: all that the owners offer, and the way to send them a request.

use std::collections::{HashMap, HashSet};
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use tooltrail_core::ask::{Ask, AskStage, Capabilities};
use tooltrail_core::words::Words;

use super::line::{self, News, Order, Request};
use crate::lock;

/// So many asks are remembered once they are closed.
const KEPT: usize = 500;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The ask is not open, or does not offer that answer.
    Closed,
    /// The agent takes no such request now.
    NotTaken,
    Unreachable,
}

#[derive(Default)]
pub struct Desk(Mutex<State>);

#[derive(Default)]
struct State {
    asks: Vec<Offered<Ask>>,
    takes: Vec<Offered<Capabilities>>,
    /// The requests that have no receipt yet.
    tickets: HashMap<u64, (Arc<UnixStream>, Sender<bool>)>,
    issued: u64,
    /// Each is told of a change, until it returns false.
    watchers: Vec<Box<dyn Fn() -> bool + Send>>,
}

struct Offered<T> {
    session: String,
    what: T,
    /// It is `None` once the owner has gone.
    owner: Option<Arc<UnixStream>>,
}

impl Refusal {
    pub fn words(self, words: &Words) -> String {
        words.say(match self {
            Self::Closed => "approval.closed",
            Self::NotTaken => "approval.not-taken",
            Self::Unreachable => "approval.unreachable",
        })
    }
}

impl<T> Offered<T> {
    fn is_from(&self, owner: &Arc<UnixStream>) -> bool {
        self.owner.as_ref().is_some_and(|own| Arc::ptr_eq(own, owner))
    }
}

impl Desk {
    /// Where it cannot listen, as in a read-only home, agents just ask in their own terminals.
    pub fn listening() -> Arc<Self> {
        let desk = Arc::new(Self::default());
        let (listener, own) = (line::listen(), desk.clone());
        thread::spawn(move || {
            // This clears away the sockets that earlier runs left.
            thread::spawn(|| line::listeners().for_each(|path| _ = line::connect(&path)));
            for owner in
                listener.iter().flat_map(|listener| listener.incoming()).map_while(Result::ok)
            {
                let desk = own.clone();
                thread::spawn(move || desk.attend(&Arc::new(owner)));
            }
        });
        desk
    }

    pub fn watch(&self, watcher: impl Fn() -> bool + Send + 'static) {
        lock(&self.0).watchers.push(Box::new(watcher));
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.0);
        change(&mut state);
        state.watchers.retain(|tell| tell());
    }

    fn attend(&self, owner: &Arc<UnixStream>) {
        line::send(owner, &Order::Hello);
        for news in line::messages(owner) {
            self.change(|state| state.take(news, owner));
        }
        self.change(|state| {
            for offered in state.asks.iter_mut().filter(|offered| offered.is_from(owner)) {
                offered.owner = None;
                if offered.what.is_waiting() {
                    offered.what.close(AskStage::Withdrawn);
                }
            }
            state.takes.retain(|offered| !offered.is_from(owner));
            state.tickets.retain(|_, (to, _)| !Arc::ptr_eq(to, owner));
        });
    }

    /// What is offered for the session that has one of these ids.
    pub fn about(&self, ids: &[&str]) -> (Vec<Ask>, Capabilities) {
        let state = lock(&self.0);
        let asks = state.asks.iter().filter(|offered| ids.contains(&&*offered.session));
        let takes = state.takes.iter().rfind(|offered| ids.contains(&&*offered.session));
        (
            asks.map(|offered| offered.what.clone()).collect(),
            takes.map(|offered| offered.what).unwrap_or_default(),
        )
    }

    /// The ids of the sessions that have an ask open.
    pub fn waiting(&self) -> HashSet<String> {
        let state = lock(&self.0);
        state
            .asks
            .iter()
            .filter(|offered| offered.what.is_waiting())
            .map(|offered| offered.session.clone())
            .collect()
    }

    /// Returns once the owner has taken the request or refused it.
    pub fn send(&self, request: Request) -> Result<(), Refusal> {
        let (mut state, (sender, receipt)) = (lock(&self.0), mpsc::channel());
        let (owner, refusal) = match &request {
            Request::Answer { ask, .. } => {
                let offered = state
                    .asks
                    .iter()
                    .find(|offered| offered.what.id == *ask && offered.what.is_waiting());
                (offered.and_then(|offered| offered.owner.clone()), Refusal::Closed)
            }
            Request::Prompt { session, .. } | Request::Stop { session } => {
                let offered = state.takes.iter().rfind(|offered| offered.session == *session);
                (offered.and_then(|offered| offered.owner.clone()), Refusal::NotTaken)
            }
        };
        let (owner, ticket) = (owner.ok_or(refusal)?, state.issued);
        state.issued += 1;
        line::send(&owner, &Order::Request(ticket, request));
        state.tickets.insert(ticket, (owner, sender));
        drop(state);
        match receipt.recv_timeout(PATIENCE) {
            Ok(true) => Ok(()),
            Ok(false) => Err(refusal),
            // An owner ends as soon as it has an answer, which may have been another surface's.
            Err(mpsc::RecvTimeoutError::Disconnected) => Err(refusal),
            Err(mpsc::RecvTimeoutError::Timeout) => Err(Refusal::Unreachable),
        }
    }
}

impl State {
    fn take(&mut self, news: News, owner: &Arc<UnixStream>) {
        match news {
            News::Ask { session, ask } => {
                let known = self.asks.iter().position(|offered| offered.what.id == ask.id);
                let offered = Offered { session, what: *ask, owner: Some(owner.clone()) };
                match known {
                    Some(index) => self.asks[index] = offered,
                    None => self.asks.push(offered),
                }
                let oldest = self.asks.iter().position(|offered| !offered.what.is_waiting());
                oldest.filter(|_| self.asks.len() > KEPT).map(|index| self.asks.remove(index));
            }
            News::Capabilities { session, takes } => {
                self.takes
                    .retain(|offered| !(offered.is_from(owner) && offered.session == session));
                if takes != Capabilities::default() {
                    self.takes.push(Offered { session, what: takes, owner: Some(owner.clone()) });
                }
            }
            News::Receipt { ticket, is_taken } => {
                self.tickets.remove(&ticket).inspect(|(_, sender)| _ = sender.send(is_taken));
            }
        }
    }
}
