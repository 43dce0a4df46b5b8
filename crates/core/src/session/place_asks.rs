//! Gives each ask that a host supplies a card in its session.
//!
//! Invariant: an ask's controls are on one card, and that card shows what is asked. It is the
//! transcript's own where the ask names it. Otherwise the ask has a card of its own at the end.

use std::collections::HashMap;

use super::Session;
use super::asks::{ASKS_FILE, PlacedAsk};
use super::ids::{CallId, ThreadId};
use crate::ask::{Ask, AskContent, Capabilities};
use crate::classify::NamedPaths;
use crate::classify::tools::Tool;
use crate::event::{CallStart, Event, Fact};
use crate::json::Document;
use crate::model::thread::Block;

const CARD_OF_CLOSED_ASKS: &str = "closed asks";

fn by_id(asks: &[PlacedAsk]) -> HashMap<&str, &PlacedAsk> {
    asks.iter().map(|placed| (placed.ask.id.as_str(), placed)).collect()
}

impl Session {
    /// Replaces the session's asks. A host calls it after any change to them or to the files.
    /// Returns true if any view changes.
    pub fn set_asks(&mut self, asks: Vec<Ask>, capabilities: Capabilities) -> bool {
        let before = std::mem::take(&mut self.asks.placed);
        let before_by_id = by_id(&before);
        for ask in asks {
            let earlier = before_by_id.get(ask.id.as_str()).copied();
            let placed = self.place(ask, earlier);
            self.asks.placed.push(placed);
        }
        let mut changed_blocks = self.blocks_of_changed_asks(&before);
        let own_cards_turn = self.turn_with_own_cards();
        if own_cards_turn != self.asks.own_cards_turn {
            // The turn that had the cards at its end has lost them.
            changed_blocks.extend(self.asks.own_cards_turn);
            self.asks.own_cards_turn = own_cards_turn;
        }
        if let Some(&first) = changed_blocks.iter().min() {
            self.mark_changed(first);
        }
        let has_changed = !changed_blocks.is_empty() || self.asks.capabilities != capabilities;
        self.asks.capabilities = capabilities;
        has_changed
    }

    /// Replaces the follow-up prompts that the agent has not read yet. Returns true if they differ.
    pub fn set_queued_prompts(&mut self, prompts: Vec<String>) -> bool {
        let has_changed = self.asks.queued_prompts != prompts;
        self.asks.queued_prompts = prompts;
        has_changed
    }

    /// The block of each ask that has come, gone or changed. One without a block is at the end.
    fn blocks_of_changed_asks(&self, before: &[PlacedAsk]) -> Vec<usize> {
        let now = &self.asks.placed;
        let end = self.thread(ThreadId::MAIN).blocks.len();
        let mut blocks = Vec::new();
        for (these, others) in [(before, by_id(now)), (now, by_id(before))] {
            for placed in these {
                if others.get(placed.ask.id.as_str()) != Some(&placed) {
                    blocks.push(placed.block.unwrap_or(end));
                }
            }
        }
        blocks
    }

    /// The first block of the last turn, if any waiting ask has a card of its own after that turn.
    fn turn_with_own_cards(&self) -> Option<usize> {
        let last_turn = self.thread(ThreadId::MAIN).turns.last()?;
        let has_own_cards = self.asks.waiting().any(|placed| placed.card.file == ASKS_FILE);
        has_own_cards.then_some(last_turn.start)
    }

    /// `earlier` is how the same ask was placed the last time.
    fn place(&mut self, ask: Ask, earlier: Option<&PlacedAsk>) -> PlacedAsk {
        let call = ask.call.as_deref().and_then(|id| self.find_call(id));
        let is_waiting = ask.is_waiting() && call.is_none_or(|id| self.call(id).outcome.is_none());
        let block = match call {
            Some(id) => self.main_thread_block(self.thread_of(id), self.call(id).block),
            None if is_waiting => self.last_block_if_call(),
            None => earlier.and_then(|placed| placed.block),
        };
        let card = match call {
            Some(id) if !ask.stands_alone && self.can_hold_controls(id) => id,
            _ => self.own_card(&ask),
        };
        let mut possible_calls = earlier.map_or(Vec::new(), |placed| placed.possible_calls.clone());
        // A transcript that has been read again may have fewer calls.
        possible_calls.retain(|id| self.has_call(*id));
        if is_waiting && ask.call.is_none() {
            self.add_open_calls(&ask, &mut possible_calls);
        }
        PlacedAsk { ask, card, call, possible_calls, block, is_waiting }
    }

    fn has_call(&self, id: CallId) -> bool {
        self.logs().any(|(file, log)| file == id.file && id.index < log.calls.len())
    }

    /// Adds the calls without a result that are of the tool which `ask` is about.
    fn add_open_calls(&self, ask: &Ask, calls: &mut Vec<CallId>) {
        let AskContent::Call { tool, .. } = &ask.content else { return };
        for (file, log) in self.logs() {
            for (index, call) in log.calls.iter().enumerate() {
                let id = CallId { file, index };
                if call.outcome.is_some() || call.name != *tool || calls.contains(&id) {
                    continue;
                }
                if call.block >= self.thread(self.thread_of(id)).settled_blocks {
                    calls.push(id);
                }
            }
        }
    }

    /// A card holds the controls of one ask at most. A sub-agent's holds none, because it may be
    /// folded away, or far up the transcript.
    fn can_hold_controls(&self, call: CallId) -> bool {
        self.thread_of(call) == ThreadId::MAIN
            && self.asks.waiting().all(|other| other.card != call)
    }

    fn last_block_if_call(&self) -> Option<usize> {
        let blocks = &self.thread(ThreadId::MAIN).blocks;
        if let Some(Block::Call(_)) = blocks.last() { Some(blocks.len() - 1) } else { None }
    }

    /// The call that stands for `ask` on a card of its own. It is made when it is first needed.
    fn own_card(&mut self, ask: &Ask) -> CallId {
        if let Some(index) = self.asks.log.find_call(&ask.id) {
            return CallId { file: ASKS_FILE, index };
        }
        // A closed ask has no content, and its card is never shown. One that was read from disk may
        // yet turn out to wait, so it must not leave an empty card under its id.
        let id = if ask.is_waiting() { ask.id.as_str() } else { CARD_OF_CLOSED_ASKS };
        if let Some(index) = self.asks.log.find_call(id) {
            return CallId { file: ASKS_FILE, index };
        }
        let (name, input, tool) = match &ask.content {
            AskContent::Call { tool, input } => (tool.as_str(), input.as_str(), None),
            // The cards of these two are made from the ask's own content.
            AskContent::Plan { .. } => ("", "", Some(Tool::Plan)),
            AskContent::Questions(_) => ("", "", Some(Tool::Ask)),
        };
        let input = Document::parse(input);
        let cwd = self.log(0).facts.cwd.clone().unwrap_or_default();
        let secrets = self.log(0).secrets.clone();
        let log = &mut self.asks.log;
        log.conceal(&secrets);
        log.apply(Event::Fact(Fact::Cwd(&cwd)));
        // A file that an earlier ask named must not turn this one's "create" into "edit".
        log.threads[0].named_paths = NamedPaths::default();
        log.apply(Event::CallStarted(CallStart { tool, ..CallStart::new(id, name, input.root()) }));
        CallId { file: ASKS_FILE, index: log.calls.len() - 1 }
    }
}
