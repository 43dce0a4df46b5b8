//! OpenCode's database, as a source of transcripts.

use std::io;
use std::path::{Path, PathBuf};

use tooltrail_core::formats::kilo;
use tooltrail_store::{Content, TranscriptReader, Version};

use super::reader::DatabaseReader;
use super::records::Records;
use super::rows::Update;
use super::sessions::{self, Selection};
use super::unknown_tables;
use crate::environment::Environment;
use crate::integration::SessionDatabase;
use crate::walk;

pub fn home(environment: &Environment) -> PathBuf {
    environment.data_home().join("opencode")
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
                || name.starts_with(kilo::DATABASE_NAME)
                || configured_database(environment).is_some_and(|own| own == path))
    }

    fn has_session_path(&self, path: &Path) -> bool {
        sessions::split_session_path(path).is_some() || unknown_tables::database_of(path).is_some()
    }

    fn sessions(&self, database: &Path) -> io::Result<Vec<(PathBuf, Version)>> {
        sessions::versions(database, Selection::All)
    }

    fn unknown_tables(&self, database: &Path) -> io::Result<Option<(PathBuf, Version)>> {
        unknown_tables::transcript(database)
    }

    fn newest(&self, database: &Path) -> io::Result<PathBuf> {
        let sessions = sessions::versions(database, Selection::TopLevel)?;
        let newest = sessions.into_iter().max_by_key(|(_, version)| version.modified);
        newest.map(|(path, _)| path).ok_or_else(|| io::Error::other("it has no session"))
    }

    fn version(&self, session: &Path) -> Option<Version> {
        sessions::version(session)
    }

    fn content(&self, session: &Path) -> io::Result<Content> {
        let lines = match unknown_tables::database_of(session) {
            Some(database) => unknown_tables::record(database)?.unwrap_or_default(),
            None => match Records::default().catch_up(session)? {
                Update::Lines(lines) => lines,
                Update::ReadAgain => String::new(),
            },
        };
        Ok(Content::Seekable(Box::new(io::Cursor::new(lines))))
    }

    fn reader(&self, session: &Path) -> Box<dyn TranscriptReader> {
        Box::new(DatabaseReader::new(session.to_owned()))
    }
}
