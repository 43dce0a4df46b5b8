//! Finds the transcript that a command line names.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use tooltrail_core::model::log::Log;
use tooltrail_store::{
    SearchIndex, SearchText, SessionIndex, SessionStore as _, TranscriptId, probe,
};

use super::naming;
use super::store::AgentFolders;
use crate::error::Error;

const SQLITE_MAGIC: &[u8; 16] = b"SQLite format 3\0";

impl AgentFolders {
    /// The transcript at a path. For a database, it is the newest session in it.
    pub fn transcript_at(&self, path: &Path) -> Result<TranscriptId, Error> {
        let mut failure = None;
        if is_sqlite_database(path) {
            for database in naming::databases() {
                match database.newest(path) {
                    Ok(session) => return Ok(TranscriptId::new(session)),
                    Err(cause) => failure = failure.or(Some(cause)),
                }
            }
        }
        match failure {
            Some(cause) => Err(tooltrail_store::Error::ReadTranscript {
                name: path.display().to_string(),
                cause,
            }
            .into()),
            None => Ok(TranscriptId::new(path)),
        }
    }

    /// The transcript of the session whose id is `prefix`, or of the only one whose id starts so.
    pub fn find_by_prefix(
        &self,
        prefix: &str,
        index: Arc<dyn SearchIndex>,
    ) -> Result<TranscriptId, Error> {
        let mut matches: Vec<(String, TranscriptId)> = Vec::new();
        for transcript in self.newest_first() {
            let id = self.names(&transcript).session;
            if id.starts_with(prefix) {
                matches.push((id.to_owned(), transcript));
            }
        }
        self.drop_sub_agents(&mut matches, prefix);
        // A file that was renamed has its session's id only in its records.
        if matches.is_empty() {
            matches = self.recorded_ids(index);
            matches.retain(|(id, _)| id.starts_with(prefix));
        }
        let mut ids: Vec<String> = matches.iter().map(|(id, _)| id.clone()).collect();
        ids.sort_unstable();
        ids.dedup();
        matches.retain(|(id, _)| ids.len() == 1 || id == prefix);
        let transcripts: Vec<_> = matches.into_iter().map(|(_, transcript)| transcript).collect();
        match self.first_but_for_stub(&transcripts) {
            Some(transcript) => Ok(transcript),
            None if ids.is_empty() => Err(Error::NotFound(prefix.to_owned())),
            None => Err(Error::Ambiguous { prefix: prefix.to_owned(), ids }),
        }
    }

    /// Lists shorten an id only as far as other sessions allow, so a sub-agent that is kept among the
    /// sessions counts only if it is named in full, or if no session matches.
    fn drop_sub_agents(&self, matches: &mut Vec<(String, TranscriptId)>, prefix: &str) {
        if matches.len() < 2 {
            return;
        }
        let is_wanted = |(id, transcript): &&(String, TranscriptId)| {
            let start = || probe(self, transcript, |log| log.facts.id.is_some());
            id == prefix || start().is_none_or(|log| log.facts.parent.is_none())
        };
        let sessions: Vec<_> = matches.par_iter().filter(is_wanted).cloned().collect();
        if !sessions.is_empty() {
            *matches = sessions;
        }
    }

    /// The id in each session's records, newest first.
    fn recorded_ids(&self, search_index: Arc<dyn SearchIndex>) -> Vec<(String, TranscriptId)> {
        let mut index =
            SessionIndex::new(Arc::new(self.clone()), search_index, SearchText::Wanted, None);
        index.read_all(&|_| {});
        index.prune();
        index.regroup(&str::to_owned);
        let mut ids = Vec::new();
        for session in index.sessions() {
            if let Some(id) = &session.summary.transcript.id {
                ids.push((id.clone(), session.transcripts[0].0.clone()));
            }
        }
        ids
    }

    /// The newest session that was started in `folder`, or else the newest of all.
    pub fn newest(&self, folder: &Path) -> Result<TranscriptId, Error> {
        let transcripts = self.newest_first();
        let first_in = |folder: Option<&Path>| {
            let is_wanted = |id: &&TranscriptId| self.is_session_in(id, folder);
            transcripts.par_iter().by_exponential_blocks().find_first(is_wanted).cloned()
        };
        first_in(Some(folder)).or_else(|| first_in(None)).ok_or_else(|| Error::NoSessions {
            searched: self.session_roots().map(|root| root.folder.clone()).collect(),
        })
    }

    /// Returns true for a session with work in it that was started in `folder`, or with `None` in
    /// any folder. The name of an agent's folder does not show which path it stands for, so the
    /// first records are read.
    fn is_session_in(&self, id: &TranscriptId, folder: Option<&Path>) -> bool {
        let is_ruled_out = |log: &Log| {
            let is_elsewhere =
                folder.zip(log.facts.cwd.as_ref()).is_some_and(|(folder, cwd)| folder != cwd);
            log.facts.parent.is_some() || is_elsewhere
        };
        let has_enough =
            |log: &Log| log.has_work() && (folder.is_none() || log.facts.cwd.is_some());
        probe(self, id, |log| is_ruled_out(log) || has_enough(log))
            .is_some_and(|log| !is_ruled_out(&log) && has_enough(&log))
    }
}

fn is_sqlite_database(path: &Path) -> bool {
    let mut start = [0; SQLITE_MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *SQLITE_MAGIC
}
