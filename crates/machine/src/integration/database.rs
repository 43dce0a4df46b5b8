//! An agent that keeps its sessions in a SQLite database.

use std::io;
use std::path::{Path, PathBuf};

use tooltrail_store::{Content, TranscriptReader, Version};

use crate::environment::Environment;

/// Each session in a database stands where a file would, at the path `DATABASE/ID`.
pub trait SessionDatabase: Sync {
    /// Returns true if a file that was found in a folder has the name of such a database.
    fn has_database_name(&self, path: &Path, environment: &Environment) -> bool;

    /// Returns true if `path` names a session in such a database.
    fn has_session_path(&self, path: &Path) -> bool;

    /// The path and version of each session.
    fn sessions(&self, database: &Path) -> io::Result<Vec<(PathBuf, Version)>>;

    /// If the database has tables that are not known, the path and version of a transcript that only
    /// describes those. It is read like a session, so that they are counted, but is never listed.
    fn unknown_tables(&self, database: &Path) -> io::Result<Option<(PathBuf, Version)>>;

    /// The path of the newest session that is not a sub-agent's.
    fn newest(&self, database: &Path) -> io::Result<PathBuf>;

    fn version(&self, session: &Path) -> Option<Version>;

    /// The session's rows, as the records that its format's reader takes.
    fn content(&self, session: &Path) -> io::Result<Content>;

    fn reader(&self, session: &Path) -> Box<dyn TranscriptReader>;
}
