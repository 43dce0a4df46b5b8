//! Names a place in a session, in a way that holds whichever order its files are read in.

use serde::{Deserialize, Serialize};

use super::viewer::MAX_AGENT_DEPTH;
use super::{Entry, EntryId, EntryKind, Viewer};
use crate::session::{CallId, ThreadId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Location {
    /// The call that has this id from its agent.
    Call(String),
    /// A message. `file` is the file's name without its extension.
    Block { file: String, thread: usize, block: usize },
}

impl Location {
    /// A message's location as text, for a link.
    pub fn block_name(file: &str, thread: usize, block: usize) -> String {
        format!("{thread}.{block}.{file}")
    }

    /// Reads what [`block_name`](Self::block_name) writes.
    pub fn parse_block(name: &str) -> Option<Self> {
        let mut parts = name.splitn(3, '.');
        let thread = parts.next()?.parse().ok()?;
        let block = parts.next()?.parse().ok()?;
        let file = parts.next()?.to_owned();
        Some(Self::Block { file, thread, block })
    }
}

impl<'s> Viewer<'s> {
    /// The thread and the block that a location names now.
    pub fn block_at(&self, location: &Location) -> Option<(ThreadId, usize)> {
        match location {
            Location::Call(id) => {
                let call = self.session.find_call(id)?;
                Some((self.session.thread_of(call), self.session.call(call).block))
            }
            Location::Block { file: name, thread, block } => {
                let mut logs = self.session.logs();
                let (file, log) =
                    logs.find(|(_, log)| log.facts.file_stem.as_ref() == Some(name))?;
                let exists = *block < log.threads.get(*thread)?.blocks.len();
                exists.then_some((ThreadId { file, index: *thread }, *block))
            }
        }
    }

    /// For each location, the index of the entry of `show --json` that holds it.
    pub fn entry_numbers(&self, locations: &[Option<Location>]) -> Vec<Option<usize>> {
        let mut entries = self.entries(None);
        // A turn's review is no entry there, so it has no number.
        entries.retain(|entry| !matches!(entry.kind, EntryKind::Review(_)));
        locations.iter().map(|location| self.entry_at(&entries, location.as_ref()?)).collect()
    }

    /// What has to be unfolded to see a block, from the top down. Each entry comes with the call in
    /// it that leads on to a sub-agent, if the block is further down.
    pub fn way_to(&self, mut thread: ThreadId, mut block: usize) -> Vec<(EntryId, Option<CallId>)> {
        let mut way = Vec::new();
        let mut leading_call = None;
        for _ in 0..MAX_AGENT_DEPTH {
            for rank in [EntryId::RANK_BLOCKS, EntryId::RANK_FOLD] {
                let around = self.entries_around(EntryId { thread, block, rank });
                let holder =
                    around.iter().find(|entry| entry.id.rank == rank && entry.holds(block));
                if let Some(entry) = holder {
                    way.push((entry.id, leading_call));
                }
            }
            let Some(parent) = self.session.parent(thread) else { break };
            thread = self.session.thread_of(parent);
            block = self.session.call(parent).block;
            leading_call = Some(parent);
        }
        way.reverse();
        way
    }

    /// The first entry that shows anything beyond the first `seen_blocks`.
    pub fn first_unseen(&self, seen_blocks: usize) -> Option<EntryId> {
        let thread = self.session.thread(ThreadId::MAIN);
        if seen_blocks >= thread.blocks.len() {
            return None;
        }
        let entries = self.turn_entries(self.section(ThreadId::MAIN, thread.turn_of(seen_blocks)));
        entries.iter().find(|entry| entry.key.block >= seen_blocks).map(|entry| entry.id)
    }

    /// The index of the entry that holds a location. `entries` are all of the session's, and the
    /// footnotes are counted after them.
    pub fn entry_at(&self, entries: &[Entry<'s>], location: &Location) -> Option<usize> {
        let (thread, block) = self.block_at(location)?;
        if let Some(main_thread_block) = self.session.main_thread_block(thread, block) {
            return Some(entries.partition_point(|entry| entry.key.block < main_thread_block));
        }
        let footnote = self.session.unclaimed().iter().position(|&other| other == thread)?;
        Some(entries.len() + footnote)
    }
}
