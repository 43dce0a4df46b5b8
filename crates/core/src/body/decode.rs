//! The usual ways to turn a JSON value into text.

use crate::json::Json;

/// Turns a stored JSON value into the text that it stands for.
pub type Decode = fn(Json<'_>) -> String;

/// Decodes a string as its text, and any other value as JSON.
pub fn plain(value: Json<'_>) -> String {
    match value.str() {
        Some(text) => text.into_owned(),
        None => value.raw().to_owned(),
    }
}

/// Decodes message content: a string, or blocks whose texts are joined by newlines.
pub fn content(value: Json<'_>) -> String {
    if !value.is_array() {
        return plain(value);
    }
    let texts = value.items().filter_map(|block| block.get("text").or(block).str());
    texts.collect::<Vec<_>>().join("\n")
}
