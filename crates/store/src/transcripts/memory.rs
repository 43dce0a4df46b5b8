//! A store in memory, for a session on a pipe, for the demo and the gallery, and for tests.
//!
//! A transcript with the id `SESSION/NAME` is a sub-agent's of the one with the id `SESSION`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tooltrail_core::body::Stale;
use tooltrail_core::feed::Feed;
use tooltrail_core::model::log::{HostFacts, Log};
use tooltrail_core::review::checks::OwnCheck;
use tooltrail_core::session::Session;
use tooltrail_runtime::{Listeners, Subscription, Waker, lock};

use super::identity::{Names, TranscriptId, Version, names_in_plain_id};
use super::store::{
    Content, ListChange, Listing, Progress, Related, SessionStore, SubAgent, TranscriptReader,
    Watch,
};

/// A reader copies this many bytes at a time, so that a writer does not wait while they are parsed.
const CHUNK: u64 = 256 << 10;

/// Clones share the same transcripts.
#[derive(Clone, Default)]
pub struct MemoryStore(Arc<Shared>);

#[derive(Default)]
struct Shared {
    transcripts: Mutex<BTreeMap<TranscriptId, Stored>>,
    host_facts: Mutex<HashMap<TranscriptId, HostFacts>>,
    side_files: Mutex<HashMap<String, String>>,
    listeners: Listeners,
    own_checks: Arc<[OwnCheck]>,
}

struct Stored {
    bytes: Vec<u8>,
    /// Appending keeps it, and writing the transcript anew changes it.
    generation: String,
    modified: SystemTime,
}

impl Stored {
    fn new() -> Self {
        let generation = tooltrail_runtime::random_id();
        Self { bytes: Vec::new(), generation, modified: SystemTime::now() }
    }

    fn version(&self) -> Version {
        Version::new(self.bytes.len() as u64, self.modified, &self.generation)
    }
}

impl MemoryStore {
    /// An empty store, in whose sessions these commands count as checks too.
    pub fn with_own_checks(own_checks: Arc<[OwnCheck]>) -> Self {
        Self(Arc::new(Shared { own_checks, ..Shared::default() }))
    }

    /// Creates the transcript if it is not there.
    pub fn append(&self, id: &TranscriptId, bytes: &[u8]) {
        self.change(|transcripts| {
            let stored = transcripts.entry(id.clone()).or_insert_with(Stored::new);
            stored.bytes.extend_from_slice(bytes);
            stored.modified = SystemTime::now();
        });
    }

    /// Replaces the whole transcript.
    pub fn write(&self, id: &TranscriptId, bytes: &[u8]) {
        self.change(|transcripts| {
            transcripts.insert(id.clone(), Stored { bytes: bytes.to_vec(), ..Stored::new() });
        });
    }

    /// For a copy of a transcript, says what the original's host knows of it. Apart from a title, it
    /// counts from when the transcript is next read from its start.
    pub fn describe(&self, id: &TranscriptId, facts: HostFacts) {
        lock(&self.0.host_facts).insert(id.clone(), facts);
    }

    /// Every session of the store has the same side files.
    pub fn write_side_file(&self, name: String, text: String) {
        lock(&self.0.side_files).insert(name, text);
    }

    pub fn remove(&self, id: &TranscriptId) {
        self.change(|transcripts| {
            transcripts.remove(id);
        });
    }

    /// For a change to something that its watchers read together with it.
    pub fn notify_watchers(&self) {
        self.0.listeners.notify(());
    }

    fn change(&self, change: impl FnOnce(&mut BTreeMap<TranscriptId, Stored>)) {
        change(&mut lock(&self.0.transcripts));
        self.notify_watchers();
    }

    fn with<T>(&self, id: &TranscriptId, read: impl FnOnce(&Stored) -> T) -> io::Result<T> {
        lock(&self.0.transcripts).get(id).map(read).ok_or(io::ErrorKind::NotFound.into())
    }

    fn ids_owned_by(&self, owner: Option<&str>) -> Vec<TranscriptId> {
        let transcripts = lock(&self.0.transcripts);
        transcripts.keys().filter(|id| self.names(id).owner == owner).cloned().collect()
    }
}

impl SessionStore for MemoryStore {
    fn prepare_log(&self, id: &TranscriptId, log: &mut Log) {
        log.facts.file_stem = Some(self.names(id).stem.to_owned());
        log.own_checks = self.0.own_checks.clone();
        if let Some(facts) = lock(&self.0.host_facts).get(id) {
            facts.prepare(log);
        }
    }

    fn finish_log(&self, id: &TranscriptId, log: &mut Log) {
        if let Some(facts) = lock(&self.0.host_facts).get(id) {
            facts.finish(log);
        }
    }

    fn side_file(&self, _id: &TranscriptId, name: &str) -> Option<String> {
        lock(&self.0.side_files).get(name).cloned()
    }

    fn list(&self, on_change: Option<Waker>) -> Box<dyn Listing> {
        Box::new(MemoryListing {
            store: self.clone(),
            reported: BTreeMap::new(),
            _subscription: on_change.map(|waker| self.0.listeners.subscribe_waker(waker)),
        })
    }

    fn find(&self, session: &str) -> Option<TranscriptId> {
        self.ids_owned_by(None).into_iter().find(|id| self.names(id).session == session)
    }

    fn names<'a>(&self, id: &'a TranscriptId) -> Names<'a> {
        names_in_plain_id(id)
    }

    fn version(&self, id: &TranscriptId) -> Option<Version> {
        lock(&self.0.transcripts).get(id).map(Stored::version)
    }

    fn content(&self, id: &TranscriptId) -> io::Result<Content> {
        self.with(id, |stored| Content::Seekable(Box::new(io::Cursor::new(stored.bytes.clone()))))
    }

    fn reader(&self, id: &TranscriptId) -> Box<dyn TranscriptReader> {
        let store = self.clone();
        Box::new(MemoryReader { store, id: id.clone(), generation: None, version: None, fed: 0 })
    }

    fn related(&self, id: &TranscriptId) -> Box<dyn Related> {
        Box::new(MemoryRelated { store: self.clone(), id: id.clone(), returned: HashSet::new() })
    }

    fn neighbours(&self, _id: &TranscriptId) -> Vec<TranscriptId> {
        self.ids_owned_by(None)
    }

    fn created(&self, _id: &TranscriptId) -> Option<SystemTime> {
        None
    }

    fn watch(&self, on_change: Waker) -> Box<dyn Watch> {
        let _subscription = self.0.listeners.subscribe_waker(on_change);
        Box::new(MemoryWatch { added: HashSet::new(), _subscription })
    }
}

struct MemoryListing {
    store: MemoryStore,
    reported: BTreeMap<TranscriptId, Version>,
    _subscription: Option<Subscription>,
}

impl Listing for MemoryListing {
    fn changes(&mut self) -> Vec<ListChange> {
        let transcripts = lock(&self.store.0.transcripts);
        let removed = self.reported.extract_if(.., |id, _| !transcripts.contains_key(id));
        let mut changes: Vec<ListChange> = removed.map(|(id, _)| ListChange::Removed(id)).collect();
        for (id, stored) in transcripts.iter() {
            let version = stored.version();
            if self.reported.insert(id.clone(), version) != Some(version) {
                changes.push(ListChange::Written(id.clone(), version));
            }
        }
        changes
    }
}

struct MemoryReader {
    store: MemoryStore,
    id: TranscriptId,
    /// The generation that is being read.
    generation: Option<String>,
    /// The version as of the last catch-up.
    version: Option<Version>,
    fed: u64,
}

impl TranscriptReader for MemoryReader {
    fn has_changed(&self) -> bool {
        self.store.version(&self.id) != self.version
    }

    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        self.version = None;
        let (version, generation) =
            self.store.with(&self.id, |stored| (stored.version(), stored.generation.clone()))?;
        if *self.generation.get_or_insert_with(|| generation.clone()) != generation {
            return Ok(Progress::Replaced);
        }
        self.version = Some(version);
        if self.fed == version.size {
            return Ok(Progress::Unchanged);
        }
        while self.fed < version.size && !feed.is_hopeless() {
            let end = version.size.min(self.fed + CHUNK);
            let Ok(bytes) = self.read(self.fed..end) else { return Ok(Progress::Replaced) };
            feed.feed(&bytes);
            self.fed = end;
        }
        feed.flush();
        Ok(Progress::Grew)
    }

    fn bytes_fed(&self) -> u64 {
        self.fed
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let transcripts = lock(&self.store.0.transcripts);
        let stored = transcripts.get(&self.id).ok_or(Stale)?;
        let bytes = stored.bytes.get(range.start as usize..range.end as usize).ok_or(Stale)?;
        Ok(Cow::Owned(bytes.to_vec()))
    }

    fn modified(&self) -> Option<SystemTime> {
        self.version.map(|version| version.modified)
    }
}

struct MemoryRelated {
    store: MemoryStore,
    id: TranscriptId,
    returned: HashSet<TranscriptId>,
}

impl Related for MemoryRelated {
    fn new_sub_agents(&mut self, _session: &Session) -> Vec<SubAgent> {
        let mut found = self.store.ids_owned_by(Some(self.store.names(&self.id).session));
        found.retain(|id| self.returned.insert(id.clone()));
        found.into_iter().map(|id| SubAgent { id, agent_keys: Vec::new() }).collect()
    }

    fn new_title(&mut self, session: &Session) -> Option<String> {
        lock(&self.store.0.host_facts).get(&self.id)?.new_title_for(session.log(0))
    }
}

/// It reports a change to any transcript of the store.
struct MemoryWatch {
    added: HashSet<TranscriptId>,
    _subscription: Subscription,
}

impl Watch for MemoryWatch {
    fn add(&mut self, id: &TranscriptId) -> bool {
        self.added.insert(id.clone())
    }
}
