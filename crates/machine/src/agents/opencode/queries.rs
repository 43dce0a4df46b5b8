//! Opens OpenCode's database, and lists its sessions.
//!
//! Invariant: the database is opened for reading only, and only the tables of sessions, messages and
//! parts are read.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, OpenFlags, Row};
use tooltrail_runtime::Logged as _;
use tooltrail_store::Version;
use tooltrail_store::files::sqlite_uri;

const LOCK_WAIT: Duration = Duration::from_millis(500);
/// A later time is not plausible, and would overflow.
const MAX_TIME: i64 = 1 << 47;
/// In a version's size, a message counts for more than any number of parts up to this.
const PARTS_PER_MESSAGE: i64 = 1024;

/// The values that change when a session does. Only its last message is looked into, so that this
/// stays cheap.
const VERSIONS: &str = "
    SELECT session.id, session.time_updated, coalesce(last.time_updated, 0),
        (SELECT count(*) FROM message WHERE session_id = session.id),
        (SELECT count(*) FROM part WHERE message_id = last.id),
        (SELECT coalesce(max(time_updated), 0) FROM part WHERE message_id = last.id)
    FROM session LEFT JOIN message AS last ON last.id =
        (SELECT id FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1)";

/// The database and the session id in a path of the form `DATABASE/ID`.
pub fn split_session_path(path: &Path) -> Option<(&Path, &str)> {
    let id = path.file_name()?.to_str().filter(|id| is_session_id(id))?;
    Some((path.parent().filter(|database| database.is_file())?, id))
}

fn is_session_id(id: &str) -> bool {
    id.starts_with("ses")
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// The write-ahead log, which holds a database's recent changes.
pub fn log_of(database: &Path) -> io::Result<PathBuf> {
    let mut path = database.canonicalize()?.into_os_string();
    path.push("-wal");
    Ok(path.into())
}

/// Runs `query` in one transaction.
pub fn read<T>(
    database: &Path,
    query: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> io::Result<T> {
    // Without a log, nobody has the database open. SQLite would then create one even to read,
    // unless it is told that the database is immutable.
    let uri = sqlite_uri(&database.canonicalize()?, !log_of(database)?.exists());
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let result = Connection::open_with_flags(uri, flags).and_then(|connection| {
        connection.busy_timeout(LOCK_WAIT)?;
        query(&*connection.unchecked_transaction()?)
    });
    result.map_err(|error| io::Error::other(format!("as OpenCode's database: {error}")))
}

/// The path and version of each session that meets an SQL `condition`, which may have one `parameter`.
pub fn versions(
    database: &Path,
    condition: &str,
    parameter: Option<&str>,
) -> io::Result<Vec<(PathBuf, Version)>> {
    let mut all: Vec<(String, Version)> = read(database, |connection| {
        let mut statement = connection.prepare(&format!("{VERSIONS} {condition}"))?;
        statement.query_map(rusqlite::params_from_iter(parameter), id_and_version)?.collect()
    })?;
    all.retain(|(id, _)| is_session_id(id));
    Ok(all.into_iter().map(|(id, version)| (database.join(id), version)).collect())
}

fn id_and_version(row: &Row<'_>) -> rusqlite::Result<(String, Version)> {
    let times: [i64; 3] = [row.get(1)?, row.get(2)?, row.get(5)?];
    let messages: i64 = row.get(3)?;
    let parts: i64 = row.get(4)?;
    let latest = times.into_iter().max().unwrap_or(0).clamp(0, MAX_TIME);
    let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(latest as u64);
    let size = messages * PARTS_PER_MESSAGE + parts.min(PARTS_PER_MESSAGE - 1);
    Ok((row.get(0)?, Version::new(size as u64, modified, times)))
}

pub fn version(session: &Path) -> Option<Version> {
    let (database, id) = split_session_path(session)?;
    let mut found =
        versions(database, "WHERE session.id = ?", Some(id)).or_debug("look at a session")?;
    found.pop().map(|(_, version)| version)
}

/// The paths of the sessions that the session `id` started.
pub fn children(database: &Path, id: &str) -> Vec<PathBuf> {
    let found =
        versions(database, "WHERE session.parent_id = ?", Some(id)).or_debug("look for sub-agents");
    found.into_iter().flatten().map(|(path, _)| path).collect()
}
