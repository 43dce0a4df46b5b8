//! The store of transcripts.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tooltrail_core::model::log::Log;
use tooltrail_core::session::Session;
use tooltrail_runtime::{Logged as _, Subscription, Waker, lock};
use tooltrail_store::{
    Content, ListChange, Listing, Names, Related, SessionStore, SubAgent, TranscriptId,
    TranscriptReader, Version, Watch, names_in_plain_id,
};

use super::files::{FileCache, Head, session_of};
use super::reading::{self, Reader};
use crate::database::{Change, Database};
use crate::error::Error;

#[derive(Clone)]
pub struct PostgresStore(Arc<FileCache>);

impl PostgresStore {
    /// It must be made before anything else that subscribes to the database, and then reads from it.
    pub fn new(database: Database) -> Self {
        Self(Arc::new(FileCache::new(database)))
    }

    /// A session's transcripts as they are now in the database. Its own comes first.
    pub(crate) fn current_heads(&self, session: &str) -> Result<Vec<(TranscriptId, Head)>, Error> {
        self.0.forget(session);
        Ok(self
            .0
            .of_session(session)?
            .iter()
            .map(|(id, file)| (id.clone(), file.head.clone()))
            .collect())
    }

    /// The name that the session has been given in its agent.
    pub(crate) fn title(&self, id: &TranscriptId) -> Option<String> {
        self.0.facts(id)?.title
    }
}

impl SessionStore for PostgresStore {
    fn list(&self, on_change: Option<Waker>) -> Box<dyn Listing> {
        let may_have_changed = Arc::new(AtomicBool::new(true));
        let flag = may_have_changed.clone();
        let _subscription = self.0.database.subscribe(move |change| {
            if matches!(change, Change::Session(_) | Change::Anything) {
                flag.store(true, Ordering::SeqCst);
                if let Some(on_change) = &on_change {
                    on_change();
                }
            }
        });
        Box::new(AllTranscripts {
            database: self.0.database.clone(),
            reported: BTreeMap::new(),
            may_have_changed,
            _subscription,
        })
    }

    fn find(&self, session: &str) -> Option<TranscriptId> {
        let id = TranscriptId::new(session);
        (!session.contains('/') && self.version(&id).is_some()).then_some(id)
    }

    fn names<'a>(&self, id: &'a TranscriptId) -> Names<'a> {
        names_in_plain_id(id)
    }

    fn version(&self, id: &TranscriptId) -> Option<Version> {
        Some(self.0.head(id).or_debug("look at a transcript")??.version())
    }

    fn prepare_log(&self, id: &TranscriptId, log: &mut Log) {
        self.0.facts(id).unwrap_or_default().prepare(log);
        // Whether the owner's agent has deleted its own file is nothing to the hub's readers.
        log.facts.is_archived = false;
        log.facts.file_stem = Some(self.names(id).stem.to_owned());
    }

    fn finish_log(&self, id: &TranscriptId, log: &mut Log) {
        if let Some(facts) = self.0.facts(id) {
            facts.finish(log);
        }
    }

    fn content(&self, id: &TranscriptId) -> io::Result<Content> {
        let head = self.0.head(id).map_err(io::Error::other)?.ok_or(io::ErrorKind::NotFound)?;
        Ok(Content::Seekable(Box::new(reading::Content::new(
            self.0.database.clone(),
            id.clone(),
            head,
        ))))
    }

    fn reader(&self, id: &TranscriptId) -> Box<dyn TranscriptReader> {
        Box::new(Reader::new(self.0.clone(), id.clone()))
    }

    fn side_file(&self, id: &TranscriptId, name: &str) -> Option<String> {
        let sql = "select bytes from side_files where session = $1 and name = $2";
        let row = self
            .0
            .database
            .query_first(sql, &[&session_of(id), &name])
            .or_debug("read a side file")??;
        Some(String::from_utf8_lossy(row.get(0)).into_owned())
    }

    fn related(&self, id: &TranscriptId) -> Box<dyn Related> {
        Box::new(SubAgents {
            files: self.0.clone(),
            id: id.clone(),
            returned: HashSet::from([id.clone()]),
        })
    }

    /// The machine that sent a session has already said what it inherited.
    fn neighbours(&self, id: &TranscriptId) -> Vec<TranscriptId> {
        vec![id.clone()]
    }

    fn created(&self, _id: &TranscriptId) -> Option<SystemTime> {
        None
    }

    fn watch(&self, on_change: Waker) -> Box<dyn Watch> {
        let sessions = Arc::new(Mutex::new(HashSet::new()));
        let watched = sessions.clone();
        let _subscription = self.0.database.subscribe(move |change| {
            let is_watched = matches!(&change, Change::Session(id) if lock(&watched).contains(id));
            if is_watched || change == Change::Anything {
                on_change();
            }
        });
        Box::new(SessionsWatch { sessions, _subscription })
    }
}

struct AllTranscripts {
    database: Database,
    reported: BTreeMap<TranscriptId, Version>,
    may_have_changed: Arc<AtomicBool>,
    _subscription: Subscription,
}

impl Listing for AllTranscripts {
    fn changes(&mut self) -> Vec<ListChange> {
        if !self.may_have_changed.swap(false, Ordering::SeqCst) {
            return Vec::new();
        }
        let rows =
            self.database.query("select id, generation, length, modified from transcripts", &[]);
        let Some(rows) = rows.or_warn("list the transcripts") else {
            self.may_have_changed.store(true, Ordering::SeqCst);
            return Vec::new();
        };
        let mut earlier = std::mem::take(&mut self.reported);
        let mut changes = Vec::new();
        for row in rows {
            let (id, version) =
                (TranscriptId::new(row.get::<_, &str>("id")), Head::in_row(&row).version());
            if earlier.remove(&id) != Some(version) {
                changes.push(ListChange::Written(id.clone(), version));
            }
            self.reported.insert(id, version);
        }
        changes.extend(earlier.into_keys().map(ListChange::Removed));
        changes
    }
}

struct SubAgents {
    files: Arc<FileCache>,
    id: TranscriptId,
    returned: HashSet<TranscriptId>,
}

impl Related for SubAgents {
    fn new_sub_agents(&mut self, _session: &Session) -> Vec<SubAgent> {
        let files = self.files.of_session(session_of(&self.id)).or_debug("look for sub-agents");
        let ids = files
            .iter()
            .flat_map(|files| files.keys())
            .filter(|&id| self.returned.insert(id.clone()));
        ids.map(|id| SubAgent { id: id.clone(), agent_keys: Vec::new() }).collect()
    }

    fn new_title(&mut self, session: &Session) -> Option<String> {
        self.files.facts(&self.id)?.new_title_for(session.log(0))
    }
}

struct SessionsWatch {
    sessions: Arc<Mutex<HashSet<String>>>,
    _subscription: Subscription,
}

impl Watch for SessionsWatch {
    fn add(&mut self, id: &TranscriptId) -> bool {
        lock(&self.sessions).insert(session_of(id).to_owned())
    }
}
