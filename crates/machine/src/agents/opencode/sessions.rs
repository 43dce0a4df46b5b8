//! Lists the sessions in OpenCode's database.
//!
//! Invariant: a session is listed once. OpenCode 2 copies the sessions of OpenCode 1 and leaves the
//! old rows, and either version can then go on with its own. The copy that changed last is used.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, Result, Row};
use tooltrail_runtime::Logged as _;
use tooltrail_store::Version;

use super::schema::{Layout, SESSION_PART, Schema};
use crate::integration::sqlite;
use tooltrail_core::formats::Agent;

/// A later time is not plausible, and would overflow.
const MAX_TIME: i64 = 1 << 47;
/// In a version's size, a message counts for more than any growth of the last one up to this.
const SIZE_OF_MESSAGE: i64 = 1024;
/// A command that the user typed can end after this many further messages.
const MESSAGES_THAT_MAY_CHANGE: usize = 8;

#[derive(Clone, Copy)]
pub enum Selection<'a> {
    All,
    /// Those that are not sub-agents'.
    TopLevel,
    WithId(&'a str),
    StartedBy(&'a str),
}

pub struct StoredSession {
    pub layout: Layout,
    pub version: Version,
}

/// The database and the session id in a path of the form `DATABASE/ID`.
pub fn split_session_path(path: &Path) -> Option<(&Path, &str)> {
    let id = path.file_name()?.to_str().filter(|id| is_session_id(id))?;
    Some((path.parent().filter(|database| database.is_file())?, id))
}

fn is_session_id(id: &str) -> bool {
    id.starts_with("ses")
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// The path and version of each of these sessions.
pub fn versions(database: &Path, selection: Selection<'_>) -> io::Result<Vec<(PathBuf, Version)>> {
    let sessions = sqlite::read(Agent::OpenCode, database, |connection| {
        select(connection, &Schema::of(connection)?, selection)
    })?;
    Ok(sessions.into_iter().map(|(id, session)| (database.join(id), session.version)).collect())
}

pub fn version(session: &Path) -> Option<Version> {
    let (database, id) = split_session_path(session)?;
    let mut found = versions(database, Selection::WithId(id)).or_debug("look at a session")?;
    found.pop().map(|(_, version)| version)
}

/// The paths of the sessions that the session `id` started.
pub fn children(database: &Path, id: &str) -> Vec<PathBuf> {
    let found = versions(database, Selection::StartedBy(id)).or_debug("look for sub-agents");
    found.into_iter().flatten().map(|(path, _)| path).collect()
}

/// These sessions, by their ids.
pub fn select(
    connection: &Connection,
    schema: &Schema,
    selection: Selection<'_>,
) -> Result<BTreeMap<String, StoredSession>> {
    let (condition, parameter) = match selection {
        Selection::All => ("true", None),
        Selection::TopLevel => ("session.parent_id IS NULL", None),
        Selection::WithId(id) => ("session.id = ?", Some(id)),
        Selection::StartedBy(id) => ("session.parent_id = ?", Some(id)),
    };
    let mut layouts = schema.layouts();
    // The query then fails, and SQLite's error names the table or the column that is missing.
    if layouts.is_empty() {
        layouts.push(Layout::Version1);
    }
    let mut sessions: BTreeMap<String, StoredSession> = BTreeMap::new();
    for &layout in &layouts {
        let mut query = format!("{} WHERE {condition}", versions_query(schema, layout));
        if layout == Layout::Preview && layouts.contains(&Layout::Version1) {
            query += " AND last.id IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM message WHERE session_id = session.id)";
        }
        let mut statement = connection.prepare(&query)?;
        let mut rows = statement.query(rusqlite::params_from_iter(parameter))?;
        while let Some(row) = rows.next()? {
            let id: String = row.get(0)?;
            let version = version_in(row, layout)?;
            let is_outdated =
                sessions.get(&id).is_some_and(|other| other.version.modified > version.modified);
            if is_session_id(&id) && !is_outdated {
                sessions.insert(id, StoredSession { layout, version });
            }
        }
    }
    Ok(sessions)
}

/// Selects the values that change when a session does: three times, how many messages it has, and
/// how large the last one is. Only its last messages are looked into, so that this stays cheap.
fn versions_query(schema: &Schema, layout: Layout) -> String {
    if layout == Layout::Version1 {
        return "SELECT session.id, session.time_updated, last.time_updated,
                (SELECT max(time_updated) FROM part WHERE message_id = last.id),
                (SELECT count(*) FROM message WHERE session_id = session.id),
                (SELECT count(*) FROM part WHERE message_id = last.id)
            FROM session LEFT JOIN message AS last ON last.id = (SELECT id FROM message
                WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1)"
            .to_owned();
    }
    let table = layout.session_table();
    let idle = schema.session_column(layout, "time_idle");
    let part_updated = if schema.has(SESSION_PART) {
        "(SELECT max(time_updated) FROM session_part WHERE message_id = last.id)"
    } else {
        "NULL"
    };
    format!(
        "SELECT session.id, max(session.time_updated, coalesce({idle}, 0)),
            (SELECT max(time_updated) FROM (SELECT time_updated FROM session_message
                WHERE session_id = session.id ORDER BY seq DESC LIMIT {MESSAGES_THAT_MAY_CHANGE})),
            {part_updated},
            (SELECT count(*) FROM session_message WHERE session_id = session.id),
            octet_length(last.data)
        FROM {table} AS session LEFT JOIN session_message AS last ON last.id =
            (SELECT id FROM session_message WHERE session_id = session.id ORDER BY seq DESC LIMIT 1)"
    )
}

fn version_in(row: &Row<'_>, layout: Layout) -> Result<Version> {
    let number = |column: usize| row.get(column).map(Option::<i64>::unwrap_or_default);
    let times = [number(1)?, number(2)?, number(3)?];
    let messages = number(4)?;
    let last_size = number(5)?;
    let latest = times.into_iter().max().unwrap_or(0).clamp(0, MAX_TIME);
    let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(latest as u64);
    let size = messages * SIZE_OF_MESSAGE + last_size.min(SIZE_OF_MESSAGE - 1);
    Ok(Version::new(size as u64, modified, (times, last_size, layout)))
}
