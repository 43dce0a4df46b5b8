//! Another machine's list of sessions, with its times by this machine's clock and its folders as labels.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tooltrail_core::event::Millis;
use tooltrail_core::other_machine::{AbsentMachine, OtherMachine};
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::workspace::{Branch, PullRequest};
use tooltrail_link::Failure;
use tooltrail_runtime::Logged as _;

use crate::list::SessionList;
use crate::messages::{ListUpdate, Listed};

const MAX_SESSIONS: usize = 200_000;
const MAX_BYTES: usize = 256 << 20;
/// The end of the year 9999.
const LATEST_TIME: Millis = 253_402_300_799_000;
/// Two readings of one clock may differ by less than this.
const CLOCK_TOLERANCE: Millis = 2000;

/// Turns what the far side says into what lists here show.
#[derive(Clone)]
pub struct Translation {
    pub machine: Arc<OtherMachine>,
    pub clock_offset: Millis,
}

/// The list at one moment.
pub struct Snapshot {
    pub list: Arc<SessionList>,
    pub translation: Translation,
    /// By the folder's label.
    pub branches: Arc<HashMap<String, Branch>>,
    /// How many sessions are of a kind that only a later tooltrail can list.
    pub unreadable: usize,
}

pub struct RemoteList {
    translation: Translation,
    entries: HashMap<String, Entry>,
    bytes: usize,
    branches: Arc<HashMap<String, Branch>>,
    unreadable: HashSet<String>,
    is_complete: bool,
}

struct Entry {
    /// It is `None` if the summary is no longer as the far side sent it.
    revision: Option<u64>,
    bytes: usize,
    summary: Arc<SessionSummary>,
}

/// What the cache has. It holds no live state.
#[derive(Serialize, Deserialize)]
pub struct SavedList {
    home: String,
    clock_offset: Millis,
    sessions: Vec<(Option<u64>, SessionSummary)>,
}

impl Translation {
    pub fn time(&self, far_time: Millis) -> Millis {
        far_time.saturating_sub(self.clock_offset).clamp(0, LATEST_TIME)
    }

    pub fn summary(&self, json: &RawValue) -> serde_json::Result<SessionSummary> {
        let Listed { mut session, waiting_since } = serde_json::from_str(json.get())?;
        session.machine = Some(self.machine.clone());
        session.workspace = self.machine.label(&session.workspace);
        session.updated = self.time(session.updated);
        let transcript = &mut session.transcript;
        transcript.waiting_since = waiting_since;
        let times =
            [&mut transcript.waiting_since, &mut transcript.started, &mut transcript.updated];
        for time in times.into_iter().chain(session.commands.iter_mut().map(|it| &mut it.started)) {
            *time = time.map(|time| self.time(time));
        }
        Ok(session)
    }

    fn branch(&self, branch: Branch) -> Branch {
        Branch {
            repository: self.machine.label(&branch.repository),
            pull_request: branch.pull_request.and_then(|request| PullRequest::at(&request.url)),
            ..branch
        }
    }
}

impl Entry {
    /// Returns `None` if it has no live state to lose.
    fn without_live_state(&self) -> Option<Self> {
        let summary = &self.summary;
        if !summary.is_at_work() && !summary.is_open && summary.commands.is_empty() {
            return None;
        }
        let mut summary = SessionSummary::clone(summary);
        summary.transcript.status.take_if(|status| status.is_open());
        summary.transcript.waiting_since = None;
        summary.is_open = false;
        summary.commands.clear();
        summary.changed_files.clear();
        Some(Self { revision: None, bytes: self.bytes, summary: Arc::new(summary) })
    }
}

impl RemoteList {
    pub fn new(name: &str, saved: Option<SavedList>) -> Self {
        let SavedList { home, clock_offset, sessions } = saved.unwrap_or(SavedList {
            home: String::new(),
            clock_offset: 0,
            sessions: Vec::new(),
        });
        let machine = Arc::new(OtherMachine { name: name.to_owned(), home });
        let mut entries = HashMap::new();
        for (revision, summary) in sessions {
            let summary = Arc::new(SessionSummary { machine: Some(machine.clone()), ..summary });
            entries.insert(summary.id.clone(), Entry { revision, bytes: 0, summary });
        }
        Self {
            translation: Translation { machine, clock_offset },
            entries,
            bytes: 0,
            branches: Arc::default(),
            unreadable: HashSet::new(),
            is_complete: false,
        }
    }

    pub fn saved(&self) -> SavedList {
        let mut sessions = Vec::new();
        for entry in self.entries.values() {
            let settled = entry.without_live_state();
            let entry = settled.as_ref().unwrap_or(entry);
            sessions.push((entry.revision, SessionSummary::clone(&entry.summary)));
        }
        let Translation { machine, clock_offset } = &self.translation;
        SavedList { home: machine.home.clone(), clock_offset: *clock_offset, sessions }
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub fn has(&self, id: &str) -> bool {
        self.entries.contains_key(id)
    }

    /// True if the far side's clock has been set since its times were translated.
    pub fn has_other_clock(&self, clock_offset: Millis) -> bool {
        (clock_offset - self.translation.clock_offset).abs() >= CLOCK_TOLERANCE
    }

    /// Prepares for a new run of updates, and returns the revisions that the far side is to be told.
    pub fn restart(&mut self, home: &str, clock_offset: Millis) -> HashMap<String, u64> {
        if self.translation.machine.home != home || self.has_other_clock(clock_offset) {
            let name = self.translation.machine.name.clone();
            let machine = Arc::new(OtherMachine { name, home: home.to_owned() });
            self.translation = Translation { machine, clock_offset };
            for entry in self.entries.values_mut() {
                entry.revision = None;
            }
        }
        self.is_complete = false;
        self.unreadable.clear();
        // With a revision that matches none, a session is either sent again or said to be gone.
        self.entries.iter().map(|(id, entry)| (id.clone(), entry.revision.unwrap_or(0))).collect()
    }

    pub fn apply(&mut self, update: ListUpdate) -> Result<(), Failure> {
        for id in &update.removed {
            self.unreadable.remove(id);
            self.bytes -= self.entries.remove(id).map_or(0, |entry| entry.bytes);
        }
        for (revision, json) in update.written {
            let bytes = json.get().len();
            self.bytes += bytes;
            match self.translation.summary(&json).or_debug("read another machine's session") {
                Some(summary) => {
                    let entry =
                        Entry { revision: Some(revision), bytes, summary: Arc::new(summary) };
                    let earlier = self.entries.insert(entry.summary.id.clone(), entry);
                    self.bytes -= earlier.map_or(0, |entry| entry.bytes);
                }
                None => {
                    self.bytes -= bytes;
                    self.unreadable.insert(id_in(&json));
                }
            }
            if self.entries.len() + self.unreadable.len() > MAX_SESSIONS || self.bytes > MAX_BYTES {
                self.entries.clear();
                self.bytes = 0;
                return Err(Failure::Garbage("a list of sessions without end".to_owned()));
            }
        }
        if let Some(branches) = update.branches {
            let translated = branches.into_iter().map(|(folder, branch)| {
                (self.translation.machine.label(&folder), self.translation.branch(branch))
            });
            self.branches = Arc::new(translated.collect());
        }
        self.is_complete |= update.is_complete;
        Ok(())
    }

    /// For when the machine has gone offline.
    pub fn forget_live_state(&mut self) {
        for entry in self.entries.values_mut() {
            if let Some(settled) = entry.without_live_state() {
                *entry = settled;
            }
        }
        self.branches = Arc::default();
    }

    pub fn snapshot(&self, absence: Option<AbsentMachine>) -> Snapshot {
        let mut sessions: Vec<_> = self.entries.values().map(|it| it.summary.clone()).collect();
        sessions.sort_by(|a, b| (Reverse(a.updated), &a.id).cmp(&(Reverse(b.updated), &b.id)));
        let has_failed = absence.as_ref().is_some_and(|machine| !machine.is_awaited());
        let list = SessionList {
            sessions,
            is_complete: self.is_complete || has_failed,
            absent: Vec::from_iter(absence),
            ..SessionList::default()
        };
        Snapshot {
            list: Arc::new(list),
            translation: self.translation.clone(),
            branches: self.branches.clone(),
            unreadable: self.unreadable.len(),
        }
    }
}

/// The id in a summary that cannot be read as a whole, in short.
fn id_in(json: &RawValue) -> String {
    const MAX_ID_CHARS: usize = 200;
    let listed = serde_json::from_str::<serde_json::Value>(json.get()).unwrap_or_default();
    listed["session"]["id"].as_str().unwrap_or_default().chars().take(MAX_ID_CHARS).collect()
}
