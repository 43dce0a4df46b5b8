//! Follows a session's rows in the tables of OpenCode 1, where each part has a row of its own.

use std::collections::HashMap;

use rusqlite::{Connection, Result};
use serde_json::Value;
use tooltrail_core::event::Millis;
use tooltrail_core::json::{Document, Json};

use super::rows::{self, Update};

const MESSAGES: &str =
    "SELECT id, time_updated FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS: &str = "SELECT id, time_updated FROM part WHERE message_id = ? ORDER BY id";

#[derive(Default)]
pub struct Version1Rows {
    last_read: Millis,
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

impl Version1Rows {
    /// `now` is a time from before the transaction first read anything.
    pub fn read(&mut self, connection: &Connection, session: &str, now: Millis) -> Result<Update> {
        let mut can_append = true;
        let mut lines = String::new();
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
        self.last_read = now;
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
            row.updated == key.updated && rows::was_settled(row.updated, self.last_read)
        }) {
            return Ok(None);
        }
        let json = row_json(connection, table, &key.id)?;
        let document = Document::parse(&json);
        let row = document.root();
        let emitted = match row.kind() {
            _ if is_users(row) => Some(0),
            // These are many, and are never shown.
            "step-start" | "step-finish" | "snapshot" | "patch" => None,
            _ => rows::fingerprint(row),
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

fn row_keys(connection: &Connection, query: &str, owner: &str) -> Result<Vec<RowKey>> {
    let mut statement = connection.prepare_cached(query)?;
    statement
        .query_map([owner], |row| Ok(RowKey { id: row.get(0)?, updated: row.get(1)? }))?
        .collect()
}

/// A row's JSON on one line, with its id added.
fn row_json(connection: &Connection, table: &str, id: &str) -> Result<String> {
    let data = connection
        .prepare_cached(&format!("SELECT data FROM {table} WHERE id = ?"))?
        .query_row([id], rows::json_line)?;
    Ok(rows::with_fields(&data, &[("id", Value::from(id).to_string())]))
}
