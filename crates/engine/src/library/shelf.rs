//! Puts files together into sessions. Each sub-agent's file goes to the session at the top of its chain.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tooltrail_core::event::Millis;
use tooltrail_core::formats::Agent;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::view::{TranscriptSummary, as_title};

use crate::catalog::{id_of, name_of, stem};
use crate::family::owner_of;
use crate::names::ThreadNames;
use crate::stamp::Stamp;
use crate::{clock, git};

const HOSTED_LEAD: Millis = 60_000;
/// More than any view descends, and an end to a cycle.
const MAX_HOPS: usize = 64;

pub type Files = Arc<[(PathBuf, Stamp)]>;

/// A session as its files were when they were indexed.
pub struct Shelved {
    pub listed: Arc<SessionSummary>,
    /// Its own comes first.
    pub files: Files,
}

#[derive(Clone, Copy)]
pub struct Read<'a> {
    pub path: &'a Path,
    pub stamp: Stamp,
    pub digest: &'a TranscriptSummary,
}

#[derive(Default)]
pub struct Shelf {
    pub sessions: Vec<Shelved>,
    /// Sub-agents' files whose session is not there.
    pub orphans: Vec<PathBuf>,
    pub names: ThreadNames,
    /// The workspace of each folder.
    pub workspaces: HashMap<String, String>,
}

/// Copying a file makes it new, but not its records.
pub fn updated(recorded: Option<Millis>, stamp: Stamp) -> Millis {
    recorded.unwrap_or(Millis::MAX).min(clock::millis(stamp.modified))
}

impl<'a> Read<'a> {
    fn parent(&self) -> Option<&'a str> {
        owner_of(self.path).or(self.digest.parent.as_deref())
    }

    fn updated(&self) -> Millis {
        updated(self.digest.updated, self.stamp)
    }
}

impl Shelf {
    pub fn fill<'a>(&mut self, files: impl Iterator<Item = Read<'a>>) {
        let files: Vec<Read<'a>> = files.collect();
        // OpenCode exports and imports a sub-agent's session by itself.
        let known: HashSet<&str> = files
            .iter()
            .filter(|file| file.digest.agent == Agent::OpenCode)
            .filter_map(|file| file.digest.id.as_deref())
            .collect();
        let is_child = |file: &Read<'a>| {
            file.parent().is_some_and(|parent| {
                file.digest.agent != Agent::OpenCode || known.contains(parent)
            })
        };
        let (children, mut own): (Vec<Read<'a>>, Vec<Read<'a>>) =
            files.into_iter().partition(is_child);
        // Some files hold only titles or snapshots for other sessions, and Gemini CLI leaves one at each start.
        own.retain(|file| {
            file.digest.blocks > 0
                || (file.digest.cwd.is_some() && file.digest.agent != Agent::Gemini)
        });
        // A hosted agent may write its own transcript too. That stands for the session only if it went on later.
        let lead = |file: &Read<'a>| if file.digest.agent == Agent::Acp { HOSTED_LEAD } else { 0 };
        own.sort_by_key(|file| Reverse((file.updated() + lead(file), file.stamp.modified)));
        let (mut sessions, mut by_id) =
            (Vec::<(&str, Vec<Read<'a>>)>::new(), HashMap::<&str, usize>::new());
        for file in own {
            // Two files can have one name and still be different sessions.
            let recorded = file.digest.id.as_deref();
            let name = name_of(file.path, Some(file.digest.agent), recorded);
            let is_taken = by_id
                .get(name)
                .is_some_and(|&index| sessions[index].1[0].digest.id.as_deref() != recorded);
            match by_id.entry(recorded.filter(|_| is_taken).unwrap_or(name)) {
                // A Codex thread can have several files.
                Entry::Occupied(known) => sessions[*known.get()].1.push(file),
                Entry::Vacant(free) => {
                    sessions.push((free.key(), vec![file]));
                    free.insert(sessions.len() - 1);
                }
            }
        }
        for (index, (_, files)) in sessions.iter().enumerate() {
            files[0].digest.id.iter().for_each(|id| _ = by_id.entry(id).or_insert(index));
        }
        let parents: HashMap<&str, &str> =
            children.iter().filter_map(|file| Some((id_of(file.path), file.parent()?))).collect();
        self.orphans.clear();
        for child in children {
            let chain = std::iter::successors(child.parent(), |id| parents.get(id).copied());
            match chain.take(MAX_HOPS).find_map(|id| by_id.get(id)) {
                Some(&index) => sessions[index].1.push(child),
                None => self.orphans.push(child.path.to_owned()),
            }
        }
        self.sessions = sessions.into_iter().map(|(id, files)| self.shelved(id, files)).collect();
    }

    fn shelved(&mut self, id: &str, mut files: Vec<Read<'_>>) -> Shelved {
        // A copy of a file adds nothing.
        let mut names = HashSet::new();
        files.retain(|file| names.insert(stem(file.path)));
        let mut digest = self.named(files[0].digest.clone());
        digest.updated = files.iter().filter_map(|file| file.digest.updated).max();
        let workspace = self
            .workspaces
            .entry(digest.cwd.clone().unwrap_or_default())
            .or_insert_with_key(|cwd| {
                git::repository_of(Path::new(cwd))
                    .map_or_else(|| cwd.clone(), |top| top.to_string_lossy().into_owned())
            });
        let listed = SessionSummary {
            id: id.to_owned(),
            path: files[0].path.to_string_lossy().into_owned(),
            workspace: workspace.clone(),
            transcript: digest,
            updated: files.iter().map(Read::updated).max().unwrap_or_default(),
            is_open: false,
            commands: Vec::new(),
        };
        Shelved {
            listed: Arc::new(listed),
            files: files.iter().map(|file| (file.path.to_owned(), file.stamp)).collect(),
        }
    }

    fn named(&self, digest: TranscriptSummary) -> TranscriptSummary {
        let name = digest
            .id
            .as_ref()
            .filter(|_| digest.agent == Agent::Codex)
            .and_then(|id| self.names.of(id));
        TranscriptSummary { title: name.map(as_title).or(digest.title), ..digest }
    }
}
