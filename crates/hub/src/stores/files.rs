//! What transcripts each session has. That is asked very often, so it is kept until the session changes.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use postgres::Row;
use serde::{Deserialize, Serialize};
use tooltrail_core::model::log::HostFacts;
use tooltrail_runtime::{Logged as _, Subscription, lock};
use tooltrail_store::{TranscriptId, Version, names_in_plain_id};

use crate::database::{Change, Database};
use crate::error::Error;

const MAX_CACHED_SESSIONS: usize = 2000;

/// All that a transcript's version is made from.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub generation: String,
    pub length: u64,
    modified: u64,
}

pub struct File {
    pub head: Head,
    pub facts: HostFacts,
}

pub type Files = BTreeMap<TranscriptId, File>;
/// A change removes the slot, so what was being read for it at that moment is never given to a later caller.
type Slots = Mutex<HashMap<String, Arc<OnceLock<Arc<Files>>>>>;

pub struct FileCache {
    pub database: Database,
    slots: Arc<Slots>,
    outages: Arc<AtomicU64>,
    _subscription: Subscription,
}

impl Head {
    /// The row has `generation`, `length` and `modified`.
    pub fn in_row(row: &Row) -> Self {
        let number = |column: &str| row.get::<_, i64>(column) as u64;
        Self {
            generation: row.get("generation"),
            length: number("length"),
            modified: number("modified"),
        }
    }

    /// A head that differs from that of every transcript.
    pub fn of_no_generation(self) -> Self {
        Self { generation: String::new(), ..self }
    }

    pub fn version(&self) -> Version {
        let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(self.modified);
        Version::new(self.length, modified, &self.generation)
    }
}

pub fn session_of(id: &TranscriptId) -> &str {
    let names = names_in_plain_id(id);
    names.owner.unwrap_or(names.session)
}

impl FileCache {
    pub fn new(database: Database) -> Self {
        let (slots, outages) = (Arc::new(Slots::default()), Arc::new(AtomicU64::new(0)));
        let (emptied, counted) = (slots.clone(), outages.clone());
        let _subscription = database.subscribe(move |change| match change {
            Change::Session(id) => drop(lock(&emptied).remove(&id)),
            Change::Anything => {
                lock(&emptied).clear();
                counted.fetch_add(1, Ordering::SeqCst);
            }
            Change::Preferences(_) | Change::Tokens | Change::Order(_) | Change::Outcome(_) => {}
        });
        Self { database, slots, outages, _subscription }
    }

    /// How often changes may have been missed, and reads may have failed.
    pub fn outages(&self) -> u64 {
        self.outages.load(Ordering::SeqCst)
    }

    pub fn forget(&self, session: &str) {
        lock(&self.slots).remove(session);
    }

    pub fn of_session(&self, session: &str) -> Result<Arc<Files>, Error> {
        // No id has this character, and PostgreSQL would refuse the query.
        if session.contains('\0') {
            return Ok(Arc::default());
        }
        let mut slots = lock(&self.slots);
        if slots.len() >= MAX_CACHED_SESSIONS {
            slots.clear();
        }
        let slot = slots.entry(session.to_owned()).or_default().clone();
        drop(slots);
        if let Some(files) = slot.get() {
            return Ok(files.clone());
        }
        let mut files = Files::new();
        for row in
            self.database.query("select * from transcripts where session = $1", &[&session])?
        {
            let facts = serde_json::from_str(row.get("facts")).or_warn("read a transcript's facts");
            let file = File { head: Head::in_row(&row), facts: facts.unwrap_or_default() };
            files.insert(TranscriptId::new(row.get::<_, &str>("id")), file);
        }
        Ok(slot.get_or_init(|| Arc::new(files)).clone())
    }

    pub fn head(&self, id: &TranscriptId) -> Result<Option<Head>, Error> {
        Ok(self.of_session(session_of(id))?.get(id).map(|file| file.head.clone()))
    }

    pub fn facts(&self, id: &TranscriptId) -> Option<HostFacts> {
        Some(
            self.of_session(session_of(id))
                .or_warn("read a transcript's facts")?
                .get(id)?
                .facts
                .clone(),
        )
    }
}
