//! Turns one session's rows into records, and later only the rows that have changed.
//!
//! Invariant: the records so far read the same as the rows now would. Where no further record could
//! bring that about, as when a row is deleted or its text changes, the session must be read again.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension as _, Result};
use serde_json::{Value, json};
use tooltrail_core::body::hash;
use tooltrail_core::event::Millis;
use tooltrail_core::json::{Document, Json};
use tooltrail_runtime::clock;

use super::queries;

/// A row that changed less than this long before it was read may have changed again, and still
/// have the same time.
const UNSURE_FOR: Millis = 2000;

const SESSION: &str = "SELECT parent_id, directory, title, revert FROM session WHERE id = ?";
const MESSAGES: &str =
    "SELECT id, time_updated FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS: &str = "SELECT id, time_updated FROM part WHERE message_id = ? ORDER BY id";

pub enum Update {
    /// The records to add, one on each line.
    Lines(String),
    ReadAgain,
}

#[derive(Default)]
pub struct RowTracker {
    last_read: Millis,
    /// The record about the session as a whole.
    header: Option<Value>,
    /// By the row's id.
    rows: HashMap<String, KnownRow>,
}

#[derive(Clone, Copy)]
struct KnownRow {
    updated: Millis,
    /// A hash of what the records say of it. It is `None` while they say nothing.
    emitted: Option<u64>,
}

struct RowKey {
    id: String,
    updated: Millis,
}

/// A row that has something to add to the records.
struct ChangedRow {
    /// Its JSON, with its id.
    json: String,
    was_emitted: bool,
    is_tool: bool,
}

impl RowTracker {
    /// `session` is a path of the form `DATABASE/ID`.
    pub fn catch_up(&mut self, session: &Path) -> io::Result<Update> {
        let (database, id) = queries::split_session_path(session).ok_or(io::ErrorKind::NotFound)?;
        let now = clock::now();
        let update = queries::read(database, |connection| match header(connection, id)? {
            Some(header) => self.read(connection, id, header).map(Some),
            None => Ok(None),
        })?;
        self.last_read = now;
        update.ok_or_else(|| {
            io::Error::new(io::ErrorKind::NotFound, "the database has no such session")
        })
    }

    fn read(&mut self, connection: &Connection, session: &str, header: Value) -> Result<Update> {
        let earlier_header = self.header.replace(header.clone());
        let mut can_append = earlier_header
            .as_ref()
            .is_none_or(|earlier| earlier["info"]["revert"] == header["info"]["revert"]);
        let mut lines = String::new();
        if earlier_header.is_none() {
            lines += &format!("{header}\n");
        }
        let messages = row_keys(connection, MESSAGES, session)?;
        let last_emitted_message = self.last_emitted(&messages);
        let mut row_count = messages.len();
        for (position, message) in messages.iter().enumerate() {
            let parts = row_keys(connection, PARTS, &message.id)?;
            let last_emitted_part = self.last_emitted(&parts);
            let mut changed_parts = Vec::new();
            for (position, part) in parts.iter().enumerate() {
                let Some(changed) = self.changed_row(connection, "part", part)? else { continue };
                // A tool's part can be revised by a later record. Any other can only be added at the end.
                can_append &= if changed.was_emitted {
                    changed.is_tool
                } else {
                    last_emitted_part < Some(position)
                };
                changed_parts.push(changed.json);
            }
            row_count += parts.len();
            if self.changed_row(connection, "message", message)?.is_some()
                || !changed_parts.is_empty()
            {
                let info = row_json(connection, "message", &message.id)?;
                // A prompt's parts become one block, to which nothing can be added.
                let adds_to_prompt =
                    last_emitted_part.is_some() && is_users(Document::parse(&info).root());
                can_append &= last_emitted_message <= Some(position) && !adds_to_prompt;
                lines += &format!("{{\"info\":{info},\"parts\":[{}]}}\n", changed_parts.join(","));
            }
        }
        // The header comes last too, since what it says was undone can be marked only once that is read.
        if earlier_header.as_ref() != Some(&header) {
            lines += &format!("{header}\n");
        }
        let has_lost_rows = row_count != self.rows.len();
        Ok(if can_append && !has_lost_rows { Update::Lines(lines) } else { Update::ReadAgain })
    }

    /// The position of the last of these rows that the records say anything of.
    fn last_emitted(&self, keys: &[RowKey]) -> Option<usize> {
        keys.iter().rposition(|key| self.rows.get(&key.id).is_some_and(|row| row.emitted.is_some()))
    }

    fn changed_row(
        &mut self,
        connection: &Connection,
        table: &str,
        key: &RowKey,
    ) -> Result<Option<ChangedRow>> {
        let known = self.rows.get(&key.id).copied();
        if known.is_some_and(|row| {
            row.updated == key.updated && row.updated < self.last_read - UNSURE_FOR
        }) {
            return Ok(None);
        }
        let json = row_json(connection, table, &key.id)?;
        let document = Document::parse(&json);
        let row = document.root();
        let emitted = match row.kind() {
            _ if is_users(row) => Some(0),
            "" | "tool" | "file" => Some(hash(&json)),
            "text" | "reasoning" if !row.get("text").raw_str().is_empty() => {
                Some(hash(row.get("text").raw()))
            }
            _ => None,
        };
        let is_tool = row.kind() == "tool";
        let emitted_before = known.and_then(|row| row.emitted);
        self.rows.insert(key.id.clone(), KnownRow { updated: key.updated, emitted });
        if emitted == emitted_before {
            return Ok(None);
        }
        Ok(Some(ChangedRow { json, was_emitted: emitted_before.is_some(), is_tool }))
    }
}

fn is_users(message: Json<'_>) -> bool {
    message.get("role").raw_str() == "user"
}

/// The record about the session as a whole, in the form of an export. Returns `None` if there is no
/// such session.
fn header(connection: &Connection, id: &str) -> Result<Option<Value>> {
    let record = connection.query_row(SESSION, [id], |row| {
        let [parent, folder, title, revert]: [Option<String>; 4] =
            [row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?];
        let revert = serde_json::from_str::<Value>(&revert.unwrap_or_default()).unwrap_or_default();
        let info = json!({
            "id": id,
            "parentID": parent,
            "directory": folder,
            "title": title,
            "revert": {"messageID": revert["messageID"]},
        });
        Ok(json!({"info": info, "messages": []}))
    });
    record.optional()
}

fn row_keys(connection: &Connection, query: &str, owner: &str) -> Result<Vec<RowKey>> {
    let mut statement = connection.prepare_cached(query)?;
    statement
        .query_map([owner], |row| Ok(RowKey { id: row.get(0)?, updated: row.get(1)? }))?
        .collect()
}

/// A row's JSON on one line, with its id added.
fn row_json(connection: &Connection, table: &str, id: &str) -> Result<String> {
    let json = connection
        .prepare_cached(&format!("SELECT data FROM {table} WHERE id = ?"))?
        .query_row([id], |row| {
            Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes()?).into_owned())
        })?;
    let fields = json.trim().trim_start_matches('{').replace('\n', " ");
    Ok(format!(r#"{{"id":{},{fields}"#, Value::from(id)))
}
