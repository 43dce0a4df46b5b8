//! What following rows takes in any version of OpenCode.

use rusqlite::{Result, Row};
use tooltrail_core::body::hash;
use tooltrail_core::event::Millis;
use tooltrail_core::json::Json;

/// A row that changed less than this long before it was read may have changed again, and still
/// have the same time.
const UNSURE_FOR: Millis = 2000;

pub enum Update {
    /// The records to add, one on each line.
    Lines(String),
    ReadAgain,
}

/// Returns true if any change to a row since `last_read` has given it another time than `updated`.
pub fn was_settled(updated: Millis, last_read: Millis) -> bool {
    updated < last_read - UNSURE_FOR
}

/// A hash of what the reader takes from a part. Returns `None` for a text that is still empty.
pub fn fingerprint(part: Json<'_>) -> Option<u64> {
    if !matches!(part.kind(), "text" | "reasoning") {
        return Some(hash(part.raw()));
    }
    let text = part.get("text").raw_str();
    (!text.is_empty()).then(|| hash(text))
}

/// The JSON in a row's first column, on one line.
pub fn json_line(row: &Row<'_>) -> Result<String> {
    let bytes = row.get_ref(0)?.as_bytes_or_null()?.unwrap_or_default();
    Ok(String::from_utf8_lossy(bytes).trim().replace('\n', " "))
}

/// A JSON object with further keys, whose values are JSON too, in front of its own.
pub fn with_fields(object: &str, fields: &[(&str, String)]) -> String {
    let fields: Vec<String> =
        fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    let rest = object.strip_prefix('{').unwrap_or(object).trim_start();
    let separator = if rest == "}" { "" } else { "," };
    format!("{{{}{separator}{rest}", fields.join(","))
}
