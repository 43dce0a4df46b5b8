//! OpenCode's database, as a source of transcripts.

use std::io;
use std::path::{Path, PathBuf};

use tooltrail_store::{Content, TranscriptReader, Version};

use super::queries;
use super::reader::DatabaseReader;
use super::rows::{RowTracker, Update};
use crate::environment::Environment;
use crate::integration::SessionDatabase;
use crate::walk;

pub fn home(environment: &Environment) -> PathBuf {
    environment.path_in_or("XDG_DATA_HOME", ".local/share").join("opencode")
}

/// The database that OpenCode has been told to use.
pub fn configured_database(environment: &Environment) -> Option<PathBuf> {
    environment.path_in("OPENCODE_DB").map(|file| home(environment).join(file))
}

pub struct OpenCodeDatabase;

impl SessionDatabase for OpenCodeDatabase {
    fn has_database_name(&self, path: &Path, environment: &Environment) -> bool {
        let name = walk::file_name(path);
        name.ends_with(".db")
            && (name.starts_with("opencode")
                || configured_database(environment).is_some_and(|own| own == path))
    }

    fn has_session_path(&self, path: &Path) -> bool {
        queries::split_session_path(path).is_some()
    }

    fn sessions(&self, database: &Path) -> io::Result<Vec<(PathBuf, Version)>> {
        queries::versions(database, "", None)
    }

    fn newest(&self, database: &Path) -> io::Result<PathBuf> {
        let sessions = queries::versions(database, "WHERE session.parent_id IS NULL", None)?;
        let newest = sessions.into_iter().max_by_key(|(_, version)| version.modified);
        newest.map(|(path, _)| path).ok_or_else(|| io::Error::other("it has no session"))
    }

    fn version(&self, session: &Path) -> Option<Version> {
        queries::version(session)
    }

    fn content(&self, session: &Path) -> io::Result<Content> {
        let lines = match RowTracker::default().catch_up(session)? {
            Update::Lines(lines) => lines,
            Update::ReadAgain => String::new(),
        };
        Ok(Content::Seekable(Box::new(io::Cursor::new(lines))))
    }

    fn reader(&self, session: &Path) -> Box<dyn TranscriptReader> {
        Box::new(DatabaseReader::new(session.to_owned()))
    }
}
