//! Finds the files that belong with a session: its sub-agents', and that of the session it copies.
//!
//! Ids come from transcripts, which are not trusted. They are compared with the
//! names of files that exist, and never made into a path.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use tooltrail_core::feed::Feed;
use tooltrail_core::formats::Agent;
use tooltrail_core::json::Document;
use tooltrail_core::model::log::Log;
use tooltrail_core::model::session::{CallId, Session};

use crate::catalog::{id_of, stem, transcripts};
use crate::{database, source};

const MAX_NESTING: usize = 64;
const UUID: usize = 36;

pub struct Child {
    pub path: PathBuf,
    /// Names for it that are kept outside its transcript.
    pub handles: Vec<String>,
}

pub struct Family {
    path: PathBuf,
    /// Files already taken, or known to be someone else's.
    settled: HashSet<PathBuf>,
}

impl Family {
    pub fn of(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self { settled: HashSet::from([path.clone()]), path }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The sub-agent files that have not been returned before.
    pub fn new_children(&mut self, session: &Session) -> Vec<Child> {
        let found = match session.feeds()[0].agent() {
            Ok(Agent::Claude) => self.claude_children(session),
            Ok(Agent::Codex) => self.codex_children(session),
            Ok(Agent::Pi) => self.prime_children(session),
            // They are in folders that are named after their parents.
            Ok(Agent::Gemini) => self.named_children(session, 2),
            Ok(Agent::OpenCode) => self.opencode_children(session),
            Ok(Agent::Copilot | Agent::Acp | Agent::AgUi | Agent::AiSdk) | Err(_) => Vec::new(),
        };
        let new = found.into_iter().filter(|path| self.settled.insert(path.clone()));
        new.map(|path| Child { handles: handles_beside(&path), path }).collect()
    }

    fn claude_children(&self, session: &Session) -> Vec<PathBuf> {
        let own = transcripts(&self.folder().join(stem(&self.path)).join("subagents"), MAX_NESTING);
        let mut found: Vec<PathBuf> = own.filter(|path| stem(path).starts_with("agent-")).collect();
        // Some versions put them beside the session, and a nested sub-agent's is beside its parent's.
        let mut missing = childless_handles(session);
        missing.retain(|handle| {
            found.iter().all(|path| stem(path).strip_prefix("agent-") != Some(handle))
        });
        if !missing.is_empty() {
            let is_missing = |path: &PathBuf| {
                stem(path).strip_prefix("agent-").is_some_and(|id| missing.contains(id))
            };
            found.extend(transcripts(self.folder(), 1).filter(is_missing));
        }
        found
    }

    fn codex_children(&mut self, session: &Session) -> Vec<PathBuf> {
        let missing = childless_handles(session);
        if missing.is_empty() {
            return Vec::new();
        }
        // Names start with the local time, so they sort by it, and a day's margin covers any zone.
        let updated = session.logs().filter_map(|(_, log)| log.facts.updated).max();
        let limit = updated.and_then(|time| {
            Timestamp::from_millisecond(time).ok()?.checked_add(SignedDuration::from_hours(48)).ok()
        });
        let limit = format!("rollout-{}", limit.unwrap_or(Timestamp::MAX));
        let day = stem(&self.path).split('T').next().unwrap_or_default().to_owned();
        let folders = match codex_home(&self.path) {
            Some(home) => vec![(home.join("sessions"), 4), (home.join("archived_sessions"), 4)],
            None => vec![(self.folder().to_owned(), 1)],
        };
        let ours: HashSet<&String> =
            session.logs().filter_map(|(_, log)| log.facts.id.as_ref()).collect();
        let mut found = Vec::new();
        for path in folders.iter().flat_map(|(folder, depth)| transcripts(folder, *depth)) {
            if missing.contains(id_of(&path)) {
                found.push(path);
            } else if (&*day..&*limit).contains(&stem(&path))
                && !self.settled.contains(&path)
                && let Some(log) = source::probe(&path, |log| log.facts.id.is_some())
            {
                // A stranger's header is read once; a child of a child is looked at again.
                match &log.facts.parent {
                    Some(parent) if ours.contains(parent) => found.push(path),
                    Some(_) => {}
                    None => _ = self.settled.insert(path),
                }
            }
        }
        found
    }

    /// The files, down to `depth`, that have the name of a sub-agent with no file yet.
    fn named_children(&self, session: &Session, depth: usize) -> Vec<PathBuf> {
        let missing = childless_handles(session);
        if missing.is_empty() {
            return Vec::new();
        }
        transcripts(self.folder(), depth).filter(|path| missing.contains(stem(path))).collect()
    }

    fn opencode_children(&self, session: &Session) -> Vec<PathBuf> {
        let ids = session.logs().filter_map(|(_, log)| log.facts.id.as_deref());
        match database::locate(&self.path) {
            None => self.named_children(session, 1),
            Some(_) if childless_handles(session).is_empty() => Vec::new(),
            Some((database, _)) => ids.flat_map(|id| database::children(database, id)).collect(),
        }
    }

    fn prime_children(&self, session: &Session) -> Vec<PathBuf> {
        let Some(home) = self.folder().parent().filter(|_| !session.log(0).cells.is_empty()) else {
            return Vec::new();
        };
        transcripts(&home.join("session-artifacts").join(id_of(&self.path)), MAX_NESTING).collect()
    }

    /// The folder of its agent's own files, if that is Claude Code or Codex.
    pub fn home(&self) -> Option<&Path> {
        let projects = self.folder().parent().filter(|folder| folder.ends_with("projects"));
        let hosted = Some(self.folder()).filter(|folder| folder.ends_with("tooltrail/hosted"));
        projects.or(hosted).and_then(Path::parent).or(codex_home(&self.path))
    }

    /// Marks what a session copied from those beside it. Claude Code can fork one with no other trace.
    pub fn mark_inherited(&self, feed: &mut Feed) {
        if feed.agent() == Ok(Agent::Claude) && feed.log.facts.parent.is_none() {
            self.ancestors(&feed.log).iter().for_each(|earlier| feed.log.inherit_from(earlier));
        }
    }

    /// The earlier sessions that start with the same record.
    fn ancestors(&self, log: &Log) -> Vec<Log> {
        let age = |path: &Path, log: &Log| {
            (log.facts.started, path.metadata().and_then(|file| file.created()).ok())
        };
        let is_ancestor = |path: &PathBuf| {
            let head = source::probe(path, |head| head.origin().is_some());
            // A copy of the whole file has the same id, and is no fork.
            let is_fork =
                |head: &Log| head.origin() == log.origin() && head.facts.id != log.facts.id;
            head.is_some_and(|head| is_fork(&head) && age(path, &head) < age(&self.path, log))
        };
        let is_other = |path: &PathBuf| {
            log.origin().is_some() && *path != self.path && !stem(path).starts_with("agent-")
        };
        let siblings: Vec<PathBuf> = transcripts(self.folder(), 1).filter(is_other).collect();
        siblings
            .into_par_iter()
            .filter(is_ancestor)
            .filter_map(|path| source::probe(&path, |_| false))
            .collect()
    }
}

pub fn codex_home(rollout: &Path) -> Option<&Path> {
    let is_store =
        |folder: &&Path| folder.ends_with("sessions") || folder.ends_with("archived_sessions");
    rollout.ancestors().take(5).find(is_store)?.parent()
}

/// The session that a sub-agent's file belongs to, where its folder tells.
pub fn owner_of(path: &Path) -> Option<&str> {
    let names: Vec<&str> = path.iter().filter_map(|name| name.to_str()).collect();
    names.windows(3).find_map(|names| match *names {
        [session, "subagents", _] if stem(path).starts_with("agent-") => Some(session),
        ["session-artifacts", session, _] => Some(session),
        ["chats", session, name]
            if Some(name.as_ref()) == path.file_name()
                && !name.starts_with("session-")
                && session.len() == UUID =>
        {
            Some(session)
        }
        _ => None,
    })
}

/// The names of the sub-agents that have no file yet.
fn childless_handles(session: &Session) -> HashSet<&str> {
    let spawns = session
        .logs()
        .flat_map(|(file, log)| log.spawns.iter().map(move |&index| CallId { file, index }));
    let childless = spawns.filter(|&id| session.children(id).iter().all(|child| child.index > 0));
    childless.flat_map(|id| &session.call(id).handles).map(String::as_str).collect()
}

/// Claude Code names a sub-agent's call in a `.meta.json`, and a workflow's run in its folder.
fn handles_beside(path: &Path) -> Vec<String> {
    let meta = fs::read_to_string(path.with_extension("meta.json")).unwrap_or_default();
    let call =
        Document::parse(meta.trim_start_matches('\u{FEFF}')).root().get("toolUseId").filled();
    let run =
        path.parent().filter(|run| run.parent().is_some_and(|all| all.ends_with("workflows")));
    call.into_iter().chain(run.map(|run| stem(run).to_owned())).collect()
}
