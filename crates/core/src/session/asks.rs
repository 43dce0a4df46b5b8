//! A session's asks, each with the card that shows it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ids::CallId;
use crate::ask::{Ask, Capabilities};
use crate::classify::tools::KnownTools;
use crate::model::log::Log;

/// The file number of the calls that are made from asks. They are in `Asks::log`, and in no file.
pub const ASKS_FILE: usize = u32::MAX as usize;

pub struct Asks {
    /// A call for each ask that has a card of its own.
    pub(super) log: Log,
    pub(super) placed: Vec<PlacedAsk>,
    /// The first block of the turn that has those cards at its end.
    pub(super) own_cards_turn: Option<usize>,
    /// The files that the waiting asks would replace or delete, by their paths.
    pub existing_files: BTreeMap<String, ExistingFile>,
    /// The commands that the agent accepts now.
    pub capabilities: Capabilities,
    /// The follow-up prompts that the agent has not read yet, oldest first.
    pub queued_prompts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedAsk {
    pub ask: Ask,
    /// The card that has its controls.
    pub card: CallId,
    /// The call in the transcript that it is about.
    pub call: Option<CallId>,
    /// For an ask that names no call, the calls of its tool that were open while it waited.
    pub possible_calls: Vec<CallId>,
    /// The block of the main thread that holds that call, or in which it is likely to come.
    pub block: Option<usize>,
    /// It has no answer, and its call has no result.
    pub is_waiting: bool,
}

/// What is at a path now.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExistingFile {
    Text(String),
    /// It is not text, is too large, or cannot be read.
    NotShown,
}

impl Default for Asks {
    fn default() -> Self {
        Self {
            log: Log::new(KnownTools::default()),
            placed: Vec::new(),
            own_cards_turn: None,
            existing_files: BTreeMap::new(),
            capabilities: Capabilities::default(),
            queued_prompts: Vec::new(),
        }
    }
}

impl Asks {
    /// Every ask, in the order in which they were asked.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &PlacedAsk> {
        self.placed.iter()
    }

    pub fn waiting(&self) -> impl Iterator<Item = &PlacedAsk> {
        self.all().filter(|placed| placed.is_waiting)
    }

    /// The ask that waits on a card, or else the last that was about its call.
    pub fn of(&self, id: CallId) -> Option<&PlacedAsk> {
        self.waiting()
            .find(|placed| placed.card == id)
            .or_else(|| self.all().rfind(|placed| placed.call == Some(id)))
    }
}
