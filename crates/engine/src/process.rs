//! What Claude Code records about its live processes, in `sessions/<pid>.json`.
//!
//! A clean exit removes that file and a kill leaves it, so the process itself is
//! checked. That needs Linux's `/proc`, and the agent's own view of it: a pid
//! from another machine or container says nothing here.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tooltrail_core::json::{Document, Json};

/// The place of the start time among the fields that follow the name in `/proc/<pid>/stat`.
const START_FIELD: usize = 19;
/// A file that has been unreadable for longer was left that way.
const REWRITING: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Process {
    #[default]
    Unknown,
    /// It was first missed at this time.
    Gone(SystemTime),
    Idle,
    Busy,
    /// It waits for a permission or an answer.
    Waiting,
}

impl Process {
    /// The state of the process of the session `id`, given that it was `self` when last looked at.
    pub fn now(self, folder: &Path, id: &str) -> Self {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let states = files
            .filter(|path| path.extension().is_some_and(|end| end == "json"))
            .filter_map(|path| {
                let text = fs::read_to_string(&path).ok()?;
                let is_fresh =
                    || Some(path.metadata().ok()?.modified().ok()?.elapsed().ok()? < REWRITING);
                let document = Document::parse(&text);
                match document.root() {
                    // One that is being rewritten may be this session's.
                    record if !record.exists() => is_fresh()?.then_some(self),
                    record => (record.get("sessionId").tag() == id).then(|| state_of(record)),
                }
            });
        match (states.max(), self) {
            (None | Some(Self::Gone(_)), Self::Gone(_)) | (None, Self::Unknown) => self,
            (None, Self::Idle | Self::Busy | Self::Waiting) => Self::Gone(SystemTime::now()),
            (Some(state), _) => state,
        }
    }
}

fn state_of(record: Json<'_>) -> Process {
    let Some(pid) = record.get("pid").number::<u32>().filter(|_| is_ours(record.get("pidDomain")))
    else {
        return Process::Unknown;
    };
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let fields: Vec<&str> =
        stat.rsplit_once(") ").map(|(_, rest)| rest.split(' ').collect()).unwrap_or_default();
    // A pid is used again, and a killed process keeps it until its parent has noticed.
    let is_same =
        |start: &&str| record.get("procStart").str().is_none_or(|recorded| recorded == *start);
    if !fields.get(START_FIELD).is_some_and(is_same) || fields[0] == "Z" {
        return Process::Gone(SystemTime::now());
    }
    match (record.get("status").tag(), record.get("waitingFor").tag()) {
        ("busy", _) | ("waiting", "dialog open") => Process::Busy,
        ("waiting", _) => Process::Waiting,
        _ => Process::Idle,
    }
}

/// Whether pids mean the same here as where a record was written.
fn is_ours(domain: Json<'_>) -> bool {
    let Ok(namespace) = fs::read_link("/proc/self/ns/pid") else { return false };
    let machine = fs::read_to_string("/etc/machine-id").unwrap_or_default();
    domain.tag() == format!("linux:{}:{}", machine.trim(), namespace.display())
}
