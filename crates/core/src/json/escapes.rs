//! Decodes the escapes in JSON strings.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::Visitor;

use super::tape::find_byte;

const LONGEST_ESCAPE: usize = r"\u0000".len();

/// Decodes a quoted string. Half of a surrogate pair, which agents write when they cut an
/// emoji, becomes U+FFFD.
pub fn unescape(quoted: &str) -> Cow<'_, str> {
    let content = &quoted[1..quoted.len() - 1];
    let Some(first_escape) = memchr::memchr(b'\\', content.as_bytes()) else {
        return Cow::Borrowed(content);
    };
    if let Some(text) = unescape_common(content, first_escape) {
        return Cow::Owned(text);
    }
    match serde_json::Deserializer::from_str(quoted).deserialize_bytes(LossyString) {
        Ok(text) => Cow::Owned(text),
        // The string has an escape that JSON does not have, so it is kept as it was written.
        Err(_) => Cow::Borrowed(content),
    }
}

/// Decodes `\n`, `\t`, `\"` and `\\` in one pass and one allocation. Most code and output has no
/// other escapes. Returns `None` at the first other one.
fn unescape_common(mut rest: &str, mut escape: usize) -> Option<String> {
    let mut text = String::with_capacity(rest.len());
    loop {
        text.push_str(&rest[..escape]);
        text.push(match rest.as_bytes().get(escape + 1)? {
            b'n' => '\n',
            b't' => '\t',
            b'"' => '"',
            b'\\' => '\\',
            _ => return None,
        });
        rest = &rest[escape + 2..];
        match find_byte(b'\\', rest.as_bytes(), 0) {
            Some(next) => escape = next,
            None => return Some(text + rest),
        }
    }
}

/// The start of a string's content, without any escape at its end that may have been cut short.
pub fn without_cut_escape(start: &str) -> &str {
    match start.rfind('\\') {
        Some(at) if start.len() - at < LONGEST_ESCAPE => start[..at].trim_end_matches('\\'),
        _ => start,
    }
}

/// Takes a string as bytes, in which form `serde_json` lets a lone surrogate through.
struct LossyString;

impl Visitor<'_> for LossyString {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        let mut text = String::with_capacity(bytes.len());
        if let Ok(valid) = str::from_utf8(bytes) {
            text.push_str(valid);
            return Ok(text);
        }
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            // A lone surrogate is three invalid bytes, of which only the first is 0xED.
            if chunk.invalid() == [0xED] {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(text)
    }
}
