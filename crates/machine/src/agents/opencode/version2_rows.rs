//! Follows a session's rows in the tables of OpenCode 2, where a response is rewritten as it grows.

use rusqlite::{Connection, OptionalExtension as _, Result};
use serde_json::{Map, Value};
use tooltrail_core::body::hash;
use tooltrail_core::event::Millis;
use tooltrail_core::json::{Document, Json};

use super::rows::{self, Update};
use super::schema::{BLOB, SESSION_PART, Schema};

const PARTS: &str = "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal";
const IMAGE: &str = "SELECT hex(data) FROM blob WHERE hash = ? AND mime LIKE 'image%'";
/// The address of a file in the table `blob` is this and its hash.
const MEDIA_SCHEME: &str = "media:";

#[derive(Default)]
pub struct Version2Rows {
    last_read: Millis,
    /// In the order of the session.
    messages: Vec<KnownMessage>,
}

#[derive(Clone, PartialEq, Eq)]
struct MessageKey {
    id: String,
    kind: String,
    /// When it or one of its parts last changed.
    updated: Millis,
}

struct KnownMessage {
    key: MessageKey,
    /// A hash of its last record.
    emitted: u64,
    /// Its parts, if it is a response that has not ended.
    open_parts: Option<Vec<KnownPart>>,
}

struct KnownPart {
    fingerprint: Option<u64>,
    /// A hash of its id, if it is a call that has not ended.
    open_call: Option<u64>,
    /// A hash of its id, if it is a call.
    call: Option<u64>,
}

impl Version2Rows {
    /// `now` is a time from before the transaction first read anything.
    pub fn read(
        &mut self,
        connection: &Connection,
        schema: &Schema,
        session: &str,
        now: Millis,
    ) -> Result<Update> {
        let keys = message_keys(connection, schema, session)?;
        let known_count = self.messages.len();
        if keys.len() < known_count {
            return Ok(Update::ReadAgain);
        }
        let mut lines = String::new();
        for (position, key) in keys.into_iter().enumerate() {
            let earlier = self.messages.get(position);
            let is_unchanged = earlier.is_some_and(|earlier| earlier.key == key);
            if is_unchanged && rows::was_settled(key.updated, self.last_read) {
                continue;
            }
            let record = record_of(connection, schema, &key)?;
            let current = KnownMessage::new(key, &record);
            if earlier.is_none_or(|earlier| earlier.emitted != current.emitted) {
                let is_last = position + 1 == known_count;
                if earlier.is_some_and(|earlier| !is_last || !earlier.has_grown_into(&record)) {
                    return Ok(Update::ReadAgain);
                }
                lines += &record;
                lines.push('\n');
            }
            match self.messages.get_mut(position) {
                Some(earlier) => *earlier = current,
                None => self.messages.push(current),
            }
        }
        self.last_read = now;
        Ok(Update::Lines(lines))
    }
}

impl KnownMessage {
    fn new(key: MessageKey, record: &str) -> Self {
        let mut open_parts = None;
        if key.kind == "assistant" {
            let document = Document::parse(record);
            let message = document.root();
            let ending =
                message.first_of(&["finish", "error"]).or(message.get("time").get("completed"));
            if !ending.exists() {
                open_parts = Some(parts_of(message).map(KnownPart::new).collect());
            }
        }
        Self { key, emitted: hash(record), open_parts }
    }

    /// Returns true if `record` is this response, with its calls further on and new parts at its end.
    fn has_grown_into(&self, record: &str) -> bool {
        let Some(earlier_parts) = &self.open_parts else { return false };
        let document = Document::parse(record);
        let parts: Vec<KnownPart> = parts_of(document.root()).map(KnownPart::new).collect();
        let shown_count = earlier_parts
            .iter()
            .rposition(|part| part.fingerprint.is_some())
            .map_or(0, |last| last + 1);
        let is_kept = |(earlier, part): (&KnownPart, &KnownPart)| {
            earlier.fingerprint == part.fingerprint
                || (earlier.open_call.is_some() && earlier.open_call == part.call)
        };
        document.root().get("id").text() == self.key.id
            && parts.len() >= shown_count
            && earlier_parts[..shown_count].iter().zip(&parts).all(is_kept)
    }
}

impl KnownPart {
    fn new(part: Json<'_>) -> Self {
        let call = (part.kind() == "tool").then(|| hash(part.get("id").raw_str()));
        let has_ended = matches!(part.get("state").get("status").raw_str(), "completed" | "error");
        Self { fingerprint: rows::fingerprint(part), open_call: call.filter(|_| !has_ended), call }
    }
}

fn parts_of(message: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    message.first_of(&["parts", "content"]).items()
}

fn message_keys(
    connection: &Connection,
    schema: &Schema,
    session: &str,
) -> Result<Vec<MessageKey>> {
    let part_updated = if schema.has(SESSION_PART) {
        "(SELECT max(time_updated) FROM session_part WHERE message_id = message.id)"
    } else {
        "NULL"
    };
    let mut statement = connection.prepare(&format!(
        "SELECT id, type, max(coalesce(time_updated, 0), coalesce({part_updated}, 0))
        FROM session_message AS message WHERE session_id = ? ORDER BY seq"
    ))?;
    let keys = statement.query_map([session], |row| {
        Ok(MessageKey { id: row.get(0)?, kind: row.get(1)?, updated: row.get(2)? })
    })?;
    keys.collect()
}

/// A message as an export has it. What the database keeps in other tables is added as `parts` and
/// `media`.
fn record_of(connection: &Connection, schema: &Schema, key: &MessageKey) -> Result<String> {
    let data = connection
        .prepare_cached("SELECT data FROM session_message WHERE id = ?")?
        .query_row([&key.id], rows::json_line)?;
    let quoted = |text: &str| Value::from(text).to_string();
    let mut fields = vec![("id", quoted(&key.id)), ("type", quoted(&key.kind))];
    if key.kind == "assistant" && schema.has(SESSION_PART) {
        let mut statement = connection.prepare_cached(PARTS)?;
        let parts = statement.query_map([&key.id], rows::json_line)?.collect::<Result<Vec<_>>>()?;
        if !parts.is_empty() {
            fields.push(("parts", format!("[{}]", parts.join(","))));
        }
    }
    let record = rows::with_fields(&data, &fields);
    if !schema.has(BLOB) || !record.contains(MEDIA_SCHEME) {
        return Ok(record);
    }
    let images = stored_images(connection, Document::parse(&record).root())?;
    Ok(rows::with_fields(&record, &[("media", Value::from(images).to_string())]))
}

/// The bytes, in hexadecimal, of each image that a message has only the address of.
fn stored_images(connection: &Connection, message: Json<'_>) -> Result<Map<String, Value>> {
    let results = parts_of(message).flat_map(|part| part.get("state").get("content").items());
    let mut images = Map::new();
    for file in message.get("files").items().chain(results) {
        let address = file.get("uri").raw_str();
        let Some(hash) = address.strip_prefix(MEDIA_SCHEME) else { continue };
        let mut statement = connection.prepare_cached(IMAGE)?;
        if let Some(bytes) = statement.query_row([hash], |row| row.get(0)).optional()? {
            images.insert(address.to_owned(), Value::String(bytes));
        }
    }
    Ok(images)
}
