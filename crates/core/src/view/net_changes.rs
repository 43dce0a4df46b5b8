//! The net change of a whole session: each file's diff from before it to after it.

use super::{CallView, ChangedFile, Entry, Viewer};
use crate::body::{BodyStore, Stale};
use crate::diff::{Counts, Hunk, Sign};
use crate::model::call::Call;
use crate::net_diff::{self, ReplayedFile};

pub struct NetChanges<'s> {
    /// `2 files changed`.
    pub label: String,
    /// `None` if the size of any file's change is unknown.
    pub counts: Option<Counts>,
    /// Says that commands may have changed more, if they may have.
    pub caveat: Option<String>,
    pub files: Vec<NetFile<'s>>,
}

pub struct NetFile<'s> {
    /// Its counts are those of the net diff, or without one the sum of its edits.
    pub file: ChangedFile<'s>,
    pub diff: NetDiff,
}

#[derive(Clone)]
pub enum NetDiff {
    Exact(Vec<Hunk>),
    /// A sentence that says why there is none.
    Inexact(String),
}

impl<'s> Viewer<'s> {
    /// `entries` are all of the session's. Returns `None` if their calls changed no file.
    pub fn net_changes(
        &self,
        entries: &[Entry<'s>],
        store: &dyn BodyStore,
    ) -> Result<Option<NetChanges<'s>>, Stale> {
        let Some(listed) = self.files(entries) else { return Ok(None) };
        let calls = self.calls_in_time(entries);
        let mut files = Vec::new();
        for replayed in net_diff::replay(&calls, store)? {
            // A file that came and went is no part of the net change.
            if !(replayed.is_created && replayed.is_deleted) {
                files.push(self.net_file(replayed, &listed.files));
            }
        }
        let position =
            |net: &NetFile<'_>| listed.files.iter().position(|file| file.path == net.file.path);
        files.sort_by_cached_key(position);
        let may_be_more =
            calls.iter().filter_map(|call| call.findings()).any(|found| found.may_write_more);
        Ok(Some(NetChanges {
            label: self.files_label(files.len(), may_be_more),
            counts: files.iter().map(|net| net.file.counts).sum(),
            caveat: may_be_more.then(|| self.words.say("changed-file.may-be-more")),
            files,
        }))
    }

    /// Sub-agents work side by side, so their calls are put in the order in which they ended. A call
    /// without a time stays after the one before it.
    fn calls_in_time(&self, entries: &[Entry<'s>]) -> Vec<&'s Call> {
        let mut calls = Vec::new();
        let mut time = 0;
        self.walk(entries, &mut |view: CallView| {
            let call = self.session.call(view.id);
            time = call.ended.or(call.started).unwrap_or(time);
            calls.push((time, call));
        });
        calls.sort_by_key(|(time, _)| *time);
        calls.into_iter().map(|(_, call)| call).collect()
    }

    /// `listed` has the file's edits, under each path that it has had.
    fn net_file(&self, replayed: ReplayedFile<'s>, listed: &[ChangedFile<'s>]) -> NetFile<'s> {
        let path = replayed.paths[replayed.paths.len() - 1];
        let moved_from =
            Some(replayed.paths[0]).filter(|first| *first != path && !replayed.is_created);
        let parts: Vec<&ChangedFile<'s>> =
            listed.iter().filter(|file| replayed.paths.contains(&file.path)).collect();
        let (counts, diff) = match replayed.diff {
            Ok(hunks) => (Some(counts_of(&hunks)), NetDiff::Exact(hunks)),
            Err(reason) => {
                let sum: Option<Counts> = parts.iter().map(|part| part.counts).sum();
                (
                    sum.filter(|_| !parts.is_empty()),
                    NetDiff::Inexact(self.words.say(reason.message())),
                )
            }
        };
        let note = if let Some(note) = parts.iter().rev().find_map(|part| part.note.clone()) {
            Some(note)
        } else if replayed.is_deleted {
            Some(self.words.say("changed-file.deleted"))
        } else if replayed.is_created {
            Some(self.words.say("changed-file.created"))
        } else if moved_from.is_none() && counts == Some(Counts::default()) {
            Some(self.words.say("changed-file.unchanged"))
        } else {
            None
        };
        let file = ChangedFile {
            path,
            moved_from,
            label: self.file_label(path, moved_from),
            counts,
            edits: parts.iter().flat_map(|part| part.edits.clone()).collect(),
            commands: parts.iter().flat_map(|part| part.commands.clone()).collect(),
            note,
        };
        NetFile { file, diff }
    }
}

fn counts_of(hunks: &[Hunk]) -> Counts {
    let count = |sign: Sign| hunks.iter().flatten().filter(|line| line.sign == sign).count() as u64;
    Counts { added: count(Sign::Added), removed: count(Sign::Removed) }
}
