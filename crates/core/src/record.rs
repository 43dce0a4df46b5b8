//! Parses one line. No line depends on another, so a host can do this on another core.

use crate::json::Tape;
use crate::lines::Line;

pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub enum Record {
    Blank,
    /// It is too long, or is not a JSON object.
    Bad,
    Object {
        text: String,
        tape: Tape,
        /// `None` if the line held invalid UTF-8. Its text then differs from the file's bytes.
        offset: Option<u64>,
    },
}

impl From<Line> for Record {
    fn from(line: Line) -> Self {
        let Line::Whole { mut bytes, mut offset } = line else { return Self::Bad };
        if bytes.starts_with(BYTE_ORDER_MARK) {
            bytes.drain(..BYTE_ORDER_MARK.len());
            offset += BYTE_ORDER_MARK.len() as u64;
        }
        match bytes.trim_ascii_start().first() {
            None => return Self::Blank,
            Some(b'{') => {}
            Some(_) => return Self::Bad,
        }
        let (text, offset) = match String::from_utf8(bytes) {
            Ok(text) => (text, Some(offset)),
            Err(invalid) => (String::from_utf8_lossy(invalid.as_bytes()).into_owned(), None),
        };
        Tape::of(&text).map_or(Self::Bad, |tape| Self::Object { text, tape, offset })
    }
}
