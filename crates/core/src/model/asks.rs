//! Puts the asks that a host supplies in their places in a session.
//!
//! Invariant: an ask's controls are on one card, and that card shows what is asked. It is the
//! transcript's own where the ask names it. Otherwise the ask has a card of its own at the end.

use super::log::Log;
use super::session::{CallId, Session, ThreadId};
use super::thread::Block;
use crate::ask::{Ask, AskContent, Capabilities};
use crate::classify::tools::Tool;
use crate::event::{CallStart, Event, Fact};
use crate::json::Document;

/// The file of the calls that are made from asks.
pub const ASKED: usize = u32::MAX as usize;

impl Default for Asks {
    fn default() -> Self {
        Self {
            log: Log::new(Default::default()),
            held: Vec::new(),
            tail: None,
            takes: Capabilities::default(),
        }
    }
}

pub struct Asks {
    pub(super) log: Log,
    held: Vec<PlacedAsk>,
    /// The first block of the turn that has the cards of their own at its end.
    tail: Option<usize>,
    pub takes: Capabilities,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedAsk {
    pub ask: Ask,
    /// The card that has its controls.
    pub card: CallId,
    /// The call in the transcript.
    pub call: Option<CallId>,
    /// The block of the session's own thread in which that is, or is likely to come.
    pub top: Option<usize>,
    /// It has no answer, and its call has no result.
    pub is_waiting: bool,
}

impl Asks {
    /// In the order in which they were asked.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &PlacedAsk> {
        self.held.iter()
    }

    pub fn waiting(&self) -> impl Iterator<Item = &PlacedAsk> {
        self.all().filter(|held| held.is_waiting)
    }

    /// The ask that waits on a card, or else the last that was about its call.
    pub fn of(&self, id: CallId) -> Option<&PlacedAsk> {
        self.waiting()
            .find(|held| held.card == id)
            .or_else(|| self.all().rfind(|held| held.call == Some(id)))
    }
}

impl Session {
    /// Takes the host's asks afresh, as after any change to them or to the files. Returns whether any view changes.
    pub fn set_asks(&mut self, asks: Vec<Ask>, takes: Capabilities) -> bool {
        let before = std::mem::take(&mut self.asks.held);
        for ask in asks {
            let earlier = before.iter().find(|held| held.ask.id == ask.id);
            let held = self.hold(ask, earlier);
            self.asks.held.push(held);
        }
        let now = &self.asks.held;
        let changed = before
            .iter()
            .filter(|held| !now.contains(held))
            .chain(now.iter().filter(|held| !before.contains(held)));
        let last_turn = self.thread(ThreadId::MAIN).turns.last().map(|turn| turn.start);
        let tail = last_turn.filter(|_| self.asks.waiting().any(|held| held.card.file == ASKED));
        let left = self.asks.tail.filter(|&earlier| Some(earlier) != tail);
        let touched = changed.map(|held| held.top.unwrap_or(usize::MAX)).chain(left).min();
        self.asks.tail = tail;
        touched.inspect(|&block| self.touch(block));
        (std::mem::replace(&mut self.asks.takes, takes) != takes) | touched.is_some()
    }

    fn hold(&mut self, ask: Ask, earlier: Option<&PlacedAsk>) -> PlacedAsk {
        let call = ask.call.as_deref().and_then(|id| self.find_call(id));
        let is_waiting = ask.is_waiting() && call.is_none_or(|id| self.call(id).outcome.is_none());
        // A sub-agent's call may be folded away, or far up the transcript.
        let own = call.filter(|&id| {
            !ask.stands_alone
                && self.thread_of(id) == ThreadId::MAIN
                && self.asks.waiting().all(|other| other.card != id)
        });
        let blocks = &self.thread(ThreadId::MAIN).blocks;
        let likely = || matches!(blocks.last(), Some(Block::Call(_))).then(|| blocks.len() - 1);
        let top = match call {
            Some(id) => self.top_block(self.thread_of(id), self.call(id).block),
            None if is_waiting => likely(),
            None => earlier.and_then(|held| held.top),
        };
        PlacedAsk { card: own.unwrap_or_else(|| self.call_from(&ask)), ask, call, top, is_waiting }
    }

    fn call_from(&mut self, ask: &Ask) -> CallId {
        let index = self.asks.log.find_call(&ask.id).unwrap_or_else(|| {
            let cwd = self.log(0).facts.cwd.clone().unwrap_or_default();
            let (name, input, tool) = match &ask.content {
                AskContent::Call { tool, input } => (tool.as_str(), input.as_str(), None),
                // The cards of these two are made from the ask's own content.
                AskContent::Plan { .. } => ("", "", Some(Tool::Plan)),
                AskContent::Questions(_) => ("", "", Some(Tool::Ask)),
            };
            let input = Document::parse(input);
            let log = &mut self.asks.log;
            log.apply(Event::Fact(Fact::Cwd(&cwd)));
            // What one ask named must not bear on the next one's verb.
            log.threads[0].named = Default::default();
            let start = CallStart { tool, ..CallStart::new(&ask.id, name, input.root()) };
            log.apply(Event::CallStarted(start));
            log.calls.len() - 1
        });
        CallId { file: ASKED, index }
    }
}
