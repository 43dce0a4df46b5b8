//! Parses a run of lines. No line depends on another, so a host can do this on another core.

use crate::json::{self, Tape};
use crate::lines::Piece;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Parsed records. They share one text and one tape, so that a line costs no allocation.
#[derive(Default)]
pub struct Batch {
    pub(crate) text: String,
    pub(crate) tape: Tape,
    /// Where the text starts in its file. It is `None` if the bytes held invalid UTF-8, because the
    /// text then differs from the file.
    pub(crate) offset: Option<u64>,
    pub(crate) records: Vec<Record>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Record {
    /// The index of the record's node on the tape.
    Parsed(usize),
    /// A line that is too long, or is not a JSON object.
    BadLine,
}

impl Batch {
    /// Returns one batch, unless the piece has invalid UTF-8. Each line is then a batch of its own,
    /// so that the valid lines keep their offsets.
    pub fn parse(piece: Piece) -> Vec<Self> {
        let Piece::Lines { bytes, mut offset } = piece else {
            return vec![Self { records: vec![Record::BadLine], ..Self::default() }];
        };
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return vec![Self::from_lines(text, Some(offset))],
            Err(invalid) => invalid.into_bytes(),
        };
        let mut batches = Vec::new();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = String::from_utf8_lossy(line).into_owned();
            let is_valid = text.as_bytes() == line;
            batches.push(Self::from_lines(text, is_valid.then_some(offset)));
            offset += line.len() as u64;
        }
        batches
    }

    /// Parses a record, or a list of them, that is laid out over many lines. Returns `None` until
    /// it is whole.
    pub(crate) fn parse_document(bytes: &[u8], offset: u64) -> Option<Self> {
        let text = String::from_utf8_lossy(bytes).into_owned();
        let is_valid = text.as_bytes() == bytes;
        let mut batch = Self { offset: is_valid.then_some(offset), ..Self::default() };
        batch.add_records(&text, text.len() - trim_start(&text).len());
        if batch.has_bad_line() { None } else { Some(Self { text, ..batch }) }
    }

    pub(crate) fn has_bad_line(&self) -> bool {
        self.records.contains(&Record::BadLine)
    }

    fn from_lines(text: String, offset: Option<u64>) -> Self {
        let mut batch = Self { offset, tape: Tape::for_bytes(text.len()), ..Self::default() };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let json = without_event_framing(trim_start(&text[start..end]));
            if !json.is_empty() {
                batch.add_line(&text[..end], end - json.len());
            }
            start = end + 1;
        }
        Self { text, ..batch }
    }

    /// Adds the line that reaches from `start` to the end of `text`.
    fn add_line(&mut self, text: &str, start: usize) {
        self.add_records(text, start);
        // A crash can also leave zeros where a record was to be.
        let line = &text[start..];
        if self.records.last() != Some(&Record::BadLine) || !line.starts_with(['{', '\0']) {
            return;
        }
        for record in json::whole_records_at_end(line) {
            if record.start == 0 {
                // The line has only whole records, and lacks the newlines between them.
                self.records.pop();
            }
            self.add_records(&text[..start + record.end], start + record.start);
        }
    }

    /// Adds the record, or the list of records, that reaches from `start` to the end of `text`.
    fn add_records(&mut self, text: &str, start: usize) {
        let Some(node) = self.tape.add(text, start) else {
            self.records.push(Record::BadLine);
            return;
        };
        match text.as_bytes()[start] {
            b'{' => self.records.push(Record::Parsed(node)),
            b'[' if text[start + 1..].trim_ascii_start().starts_with('{') => {
                self.records.extend(self.tape.children(node).map(Record::Parsed));
            }
            _ => self.records.push(Record::BadLine),
        }
    }
}

/// `text` without a byte order mark or spaces at its start.
fn trim_start(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim_ascii_start()
}

/// A line without the framing of server-sent events. It is empty if the line is only framing.
fn without_event_framing(line: &str) -> &str {
    if line.starts_with('{') {
        return line;
    }
    match line.split_once(':') {
        Some(("data", data)) if data.trim() != "[DONE]" => data.trim_ascii_start(),
        Some(("data" | "event" | "id" | "retry" | "", _)) => "",
        _ => line,
    }
}

/// True if the first line of `bytes` that is not blank only opens an object or a list.
pub(crate) fn opens_document(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    matches!(first_line.trim_ascii_end(), b"{" | b"[" | b"[{")
}
