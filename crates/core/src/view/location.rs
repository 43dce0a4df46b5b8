//! Names a place in a session, in a way that holds whichever order its files are read in.

use super::entries::RANK_FOLD;
use super::{Entry, EntryId, MAX_DEPTH, Viewer};
use crate::model::session::{CallId, ThreadId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// The call with the agent's id.
    Call(String),
    /// A message. `file` is the file's name without its extension.
    Block { file: String, thread: usize, block: usize },
}

impl Location {
    /// A message's spot as text, for a link.
    pub fn block_name(file: &str, thread: usize, block: usize) -> String {
        format!("{thread}.{block}.{file}")
    }

    pub fn parse_block(name: &str) -> Option<Self> {
        let mut parts = name.splitn(3, '.');
        let (thread, block) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self::Block { file: parts.next()?.to_owned(), thread, block })
    }
}

impl<'s> Viewer<'s> {
    /// The thread and block that a spot names now.
    pub fn block_at(&self, spot: &Location) -> Option<(ThreadId, usize)> {
        match spot {
            Location::Call(id) => self
                .session
                .find_call(id)
                .map(|id| (self.session.thread_of(id), self.session.call(id).block)),
            Location::Block { file, thread, block } => {
                let (file, log) = self
                    .session
                    .logs()
                    .find(|(_, log)| log.facts.file_stem.as_ref() == Some(file))?;
                (*block < log.threads.get(*thread)?.blocks.len())
                    .then_some((ThreadId { file, index: *thread }, *block))
            }
        }
    }

    /// What has to be unfolded to see a block, from the top down: each entry, and the call in it that leads on.
    pub fn way_to(&self, thread: ThreadId, block: usize) -> Vec<(EntryId, Option<CallId>)> {
        let up = |&(thread, ..): &(ThreadId, usize, Option<CallId>)| {
            self.session.parent(thread).map(|call| {
                (self.session.thread_of(call), self.session.call(call).block, Some(call))
            })
        };
        let mut way = Vec::new();
        for (thread, block, call) in
            std::iter::successors(Some((thread, block, None)), up).take(MAX_DEPTH.into())
        {
            for rank in [0, RANK_FOLD] {
                let around = self.entries_around(EntryId { thread, block, rank });
                way.extend(
                    around
                        .iter()
                        .find(|entry| entry.id.rank == rank && entry.holds(block))
                        .map(|entry| (entry.id, call)),
                );
            }
        }
        way.reverse();
        way
    }

    /// The first entry with anything in it after the first `seen` blocks.
    pub fn first_unseen(&self, seen: usize) -> Option<EntryId> {
        let thread = Some(self.session.thread(ThreadId::MAIN))
            .filter(|thread| seen < thread.blocks.len())?;
        let entries = self.turn_entries(self.section(ThreadId::MAIN, thread.turn_of(seen)));
        entries.iter().find(|entry| entry.key.block >= seen).map(|entry| entry.id)
    }

    /// The index of the entry that holds a spot. `entries` are all of them, and footnotes count after those.
    pub fn entry_at(&self, entries: &[Entry<'s>], spot: &Location) -> Option<usize> {
        let (thread, block) = self.block_at(spot)?;
        match self.session.top_block(thread, block) {
            Some(top) => Some(entries.partition_point(|entry| entry.key.block < top)),
            None => self
                .session
                .unclaimed()
                .iter()
                .position(|&other| other == thread)
                .map(|note| entries.len() + note),
        }
    }
}
