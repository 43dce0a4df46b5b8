//! A surface's side: all that the publishers offer, and the way to send them a command.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tooltrail_protocol::{
    Answer, Ask, AskStage, Capabilities, Command, Millis, Refusal, Surface, ToAgent, ToSurface,
};
use tooltrail_runtime::{Listeners, Logged as _, Subscription, Waker, lock};

/// Closed asks are remembered, so that their cards can say how they ended, up to this many asks.
const MAX_ASKS_KEPT: usize = 500;
/// A publisher that has not replied to a probe in this time is taken to be suspended.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
const RECEIPT_TIMEOUT: Duration = Duration::from_secs(10);

/// The way to one publisher.
type Publisher = Arc<dyn Fn(ToAgent) + Send + Sync>;

/// Clones share the same inbox.
#[derive(Clone, Default)]
pub struct AskInbox(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    listeners: Listeners,
}

#[derive(Default)]
struct State {
    /// In the order in which they came.
    asks: Vec<Offer<Ask>>,
    capabilities: Vec<Offer<Capabilities>>,
    queues: Vec<Offer<Vec<String>>>,
    /// The commands that have no receipt yet, by their tickets.
    unconfirmed: HashMap<u64, Unconfirmed>,
    next_ticket: u64,
}

struct Offer<T> {
    session: String,
    content: T,
    /// It is `None` once the publisher has gone.
    publisher: Option<Publisher>,
}

struct Unconfirmed {
    publisher: Publisher,
    command: Command,
    is_accepted: SyncSender<bool>,
}

/// A command that does nothing, and that a publisher of any version refuses at once. No ask has an
/// empty id.
fn probe() -> Command {
    Command::Answer { ask: String::new(), answer: Answer::rejection(""), from: Surface::Page }
}

impl<T> Offer<T> {
    fn is_from(&self, publisher: &Publisher) -> bool {
        self.publisher.as_ref().is_some_and(|own| Arc::ptr_eq(own, publisher))
    }

    fn is_for(&self, sessions: &[&str]) -> bool {
        sessions.contains(&self.session.as_str())
    }
}

impl AskInbox {
    /// Adds a publisher, to which `send` carries messages.
    pub fn connect(&self, send: impl Fn(ToAgent) + Send + Sync + 'static) -> PublisherConnection {
        PublisherConnection { inbox: self.clone(), publisher: Arc::new(send) }
    }

    /// `on_change` is called when an ask, or a session's capabilities or queue, has changed.
    pub fn subscribe(&self, on_change: Waker) -> Subscription {
        self.0.listeners.subscribe_waker(on_change)
    }

    /// The asks of one session, open and closed. `session_ids` are all the ids that it is known by.
    pub fn asks_of(&self, session_ids: &[&str]) -> Vec<Ask> {
        let state = lock(&self.0.state);
        let offers = state.asks.iter().filter(|offer| offer.is_for(session_ids));
        offers.map(|offer| offer.content.clone()).collect()
    }

    pub fn capabilities_of(&self, session_ids: &[&str]) -> Capabilities {
        let state = lock(&self.0.state);
        let latest = state.capabilities.iter().rfind(|offer| offer.is_for(session_ids));
        latest.map_or(Capabilities::NONE, |offer| offer.content)
    }

    /// The follow-up prompts that one session's agent has not read yet, oldest first.
    pub fn queue_of(&self, session_ids: &[&str]) -> Vec<String> {
        let state = lock(&self.0.state);
        let offers = state.queues.iter().filter(|offer| offer.is_for(session_ids));
        offers.flat_map(|offer| offer.content.clone()).collect()
    }

    /// The ids of the sessions in which an ask waits, each with the time of its oldest such ask.
    pub fn waiting_sessions(&self) -> HashMap<String, Option<Millis>> {
        let state = lock(&self.0.state);
        let waiting = state.asks.iter().filter(|offer| offer.content.is_waiting());
        waiting.rev().map(|offer| (offer.session.clone(), offer.content.since)).collect()
    }

    /// Sends a command to one session's agent, and waits until that has accepted or refused it. An
    /// answer to another session's ask is refused.
    ///
    /// After any refusal but [`Refusal::Unconfirmed`], the command never takes effect. What has been
    /// written to a socket cannot be taken back, so it is written only once the publisher has shown
    /// that it is awake.
    pub fn send(&self, session_ids: &[&str], command: Command) -> Result<(), Refusal> {
        let refusal = command.refusal();
        let recipient = lock(&self.0.state).recipient_of(session_ids, &command);
        let (session, publisher) = recipient.ok_or(refusal)?;
        match self.exchange(&publisher, session, probe(), PROBE_TIMEOUT) {
            Ok(_) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(refusal),
            Err(RecvTimeoutError::Timeout) => return Err(Refusal::Unreachable),
        }
        // The ask may have been closed meanwhile, or the publisher may have gone.
        let recipient = lock(&self.0.state).recipient_of(session_ids, &command);
        let (session, publisher) = recipient.ok_or(refusal)?;
        match self.exchange(&publisher, session, command, RECEIPT_TIMEOUT) {
            Ok(true) => Ok(()),
            Ok(false) => Err(refusal),
            Err(_) => Err(Refusal::Unconfirmed),
        }
    }

    /// Sends a command, and returns whether its receipt says that it was accepted.
    fn exchange(
        &self,
        publisher: &Publisher,
        session: String,
        command: Command,
        timeout: Duration,
    ) -> Result<bool, RecvTimeoutError> {
        let (is_accepted, receipt) = mpsc::sync_channel(1);
        let mut state = lock(&self.0.state);
        if !state.has_offer_from(publisher) {
            return Ok(false);
        }
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        let unconfirmed =
            Unconfirmed { publisher: publisher.clone(), command: command.clone(), is_accepted };
        state.unconfirmed.insert(ticket, unconfirmed);
        drop(state);

        publisher(ToAgent::Command { ticket, session, command });
        let outcome = receipt.recv_timeout(timeout);
        lock(&self.0.state).unconfirmed.remove(&ticket);
        outcome
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.0.state));
        self.0.listeners.notify(());
    }
}

impl State {
    /// The publisher that a command goes to, and the id by which it knows the session.
    fn recipient_of(&self, session_ids: &[&str], command: &Command) -> Option<(String, Publisher)> {
        let (session, publisher) = match command {
            Command::Answer { ask, .. } => {
                let offer = self.asks.iter().find(|offer| {
                    offer.is_for(session_ids)
                        && offer.content.id == *ask
                        && offer.content.is_waiting()
                })?;
                (&offer.session, &offer.publisher)
            }
            Command::Prompt { .. } | Command::Stop => {
                let offer = self.capabilities.iter().rfind(|offer| offer.is_for(session_ids))?;
                (&offer.session, &offer.publisher)
            }
        };
        Some((session.clone(), publisher.clone()?))
    }

    /// Returns false once the publisher has gone, or has nothing that a command could be for.
    fn has_offer_from(&self, publisher: &Publisher) -> bool {
        self.asks.iter().any(|offer| offer.is_from(publisher))
            || self.capabilities.iter().any(|offer| offer.is_from(publisher))
    }

    /// Returns true if `command` is an answer, and its publisher has closed the ask in another way.
    fn has_come_too_late(&self, command: &Command) -> bool {
        let Command::Answer { ask: id, answer, from } = command else { return false };
        let own_stage = AskStage::Answered(answer.clone(), *from);
        let mut asks = self.asks.iter().map(|offer| &offer.content);
        asks.any(|ask| ask.id == *id && !ask.is_waiting() && ask.stage != own_stage)
    }

    /// Ends the wait for each receipt that a publisher has not sent before it went.
    fn give_up_on(&mut self, publisher: &Publisher) {
        let is_lost = |_: &u64, sent: &mut Unconfirmed| Arc::ptr_eq(&sent.publisher, publisher);
        let lost: Vec<_> = self.unconfirmed.extract_if(is_lost).collect();
        for (_, sent) in lost {
            // A publisher ends as soon as it has an answer, which may have been another surface's.
            if self.has_come_too_late(&sent.command) {
                sent.is_accepted.try_send(false).or_debug("pass a receipt on");
            }
        }
    }

    fn put_ask(&mut self, offer: Offer<Ask>) {
        match self.asks.iter_mut().find(|known| known.content.id == offer.content.id) {
            Some(known) => *known = offer,
            None => self.asks.push(offer),
        }
        if self.asks.len() > MAX_ASKS_KEPT
            && let Some(oldest) = self.asks.iter().position(|offer| !offer.content.is_waiting())
        {
            self.asks.remove(oldest);
        }
    }
}

/// One publisher's connection to an inbox. Dropping it withdraws all that the publisher offered.
pub struct PublisherConnection {
    inbox: AskInbox,
    publisher: Publisher,
}

impl PublisherConnection {
    pub fn receive(&self, message: ToSurface) {
        let publisher = Some(self.publisher.clone());
        self.inbox.change(|state| match message {
            ToSurface::Ask { session, ask } => {
                state.put_ask(Offer { session, content: *ask, publisher })
            }
            ToSurface::Capabilities { session, capabilities } => {
                state
                    .capabilities
                    .retain(|offer| !offer.is_from(&self.publisher) || offer.session != session);
                if capabilities != Capabilities::NONE {
                    state.capabilities.push(Offer { session, content: capabilities, publisher });
                }
            }
            ToSurface::Queue { session, prompts } => {
                state
                    .queues
                    .retain(|offer| !offer.is_from(&self.publisher) || offer.session != session);
                if !prompts.is_empty() {
                    state.queues.push(Offer { session, content: prompts, publisher });
                }
            }
            ToSurface::Receipt { ticket, is_accepted } => {
                if let Some(command) = state.unconfirmed.remove(&ticket) {
                    command.is_accepted.try_send(is_accepted).or_debug("pass a receipt on");
                }
            }
        });
    }
}

impl Drop for PublisherConnection {
    fn drop(&mut self) {
        self.inbox.change(|state| {
            state.give_up_on(&self.publisher);
            for offer in state.asks.iter_mut().filter(|offer| offer.is_from(&self.publisher)) {
                offer.publisher = None;
                if offer.content.is_waiting() {
                    offer.content.close(AskStage::Withdrawn);
                }
            }
            state.capabilities.retain(|offer| !offer.is_from(&self.publisher));
            state.queues.retain(|offer| !offer.is_from(&self.publisher));
        });
    }
}
