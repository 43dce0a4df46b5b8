//! Marks the history that was rewound, or was copied from an earlier session.

use super::{HistoryPoint, Log};
use crate::event::BranchPoint;

impl Log {
    /// Identifies the first record. A fork has the same one as the session that it copies.
    pub fn first_record_key(&self) -> Option<u64> {
        self.first_anchor
    }

    /// Marks the history that this file shares with `earlier` as inherited.
    pub fn inherit_from(&mut self, earlier: &Self) {
        let shared = self.anchors.iter().filter(|(key, _)| earlier.anchors.contains_key(key));
        if let Some(last) = shared.map(|(_, point)| *point).max() {
            self.inherited_until = Some(last);
            self.inherit_until(last);
        }
    }

    pub(super) fn add_anchor(&mut self, key: u64) {
        self.first_anchor.get_or_insert(key);
        let block = self.threads[0].tip();
        self.anchors
            .insert(key, HistoryPoint { block, response_count: self.usage.response_count() });
    }

    /// A branch from an anchor that is not in the file is ignored.
    pub(super) fn branch(&mut self, point: BranchPoint) {
        let (BranchPoint::At(anchor) | BranchPoint::AfterTurnOf(anchor)) = point;
        let block = match anchor {
            Some(key) => {
                let Some(anchor) = self.anchors.get(&key) else { return };
                anchor.block
            }
            None => None,
        };
        match point {
            BranchPoint::At(_) => self.threads[0].branch_at(block),
            BranchPoint::AfterTurnOf(_) => self.threads[0].branch_after_turn_of(block),
        }
    }

    /// Marks all so far as copied from the session with the id `from`.
    pub(super) fn inherit_all_from(&mut self, from: &str) {
        // A session that goes on in its own file under a new id has inherited nothing.
        if self.facts.file_stem.as_deref() == Some(from) {
            return;
        }
        let block = self.threads[0].blocks.len().checked_sub(1);
        self.inherit_until(HistoryPoint { block, response_count: self.usage.response_count() });
    }

    pub(super) fn inherit_until(&mut self, last: HistoryPoint) {
        self.usage.inherit(last.response_count);
        if let Some(block) = last.block {
            self.threads[0].inherit_until(block);
        }
    }
}
