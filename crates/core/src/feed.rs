//! Takes one file's bytes, in pieces of any size, through its reader into its log.

use std::borrow::Cow;

use crate::body::Place;
use crate::json::Document;
use crate::lines::{Line, Lines};
use crate::model::log::Log;
use crate::readers::{Agent, Reader};

/// A file that has shown no known record in this many lines is something else.
const MAX_UNKNOWN: usize = 1000;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Why the bytes so far are not a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// There is nothing but blank lines.
    #[error("is empty")]
    Empty,
    /// Its first record is still being written.
    #[error("ends in the middle of its first record")]
    Unfinished,
    /// It is not UTF-8 text.
    #[error("is binary or not UTF-8 text")]
    Binary,
    /// It is text, but no known agent wrote it.
    #[error("is not a transcript of Claude Code, Codex or pi")]
    Foreign,
}

pub struct Feed {
    pub log: Log,
    lines: Lines,
    records: Records,
}

struct Records {
    file: u32,
    reader: Option<Reader>,
    /// Lines seen before the format was known.
    unknown: usize,
    binary: bool,
    /// The first byte that is not blank.
    lead: Option<u8>,
}

impl Feed {
    pub fn new(file: u32) -> Self {
        let records = Records { file, reader: None, unknown: 0, binary: false, lead: None };
        Self { log: Log::default(), lines: Lines::default(), records }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        if self.records.reader.is_none() {
            self.records.binary |= bytes.contains(&0);
            let is_content =
                |byte: &u8| !byte.is_ascii_whitespace() && !BYTE_ORDER_MARK.contains(byte);
            self.records.lead =
                self.records.lead.or_else(|| bytes.iter().copied().find(is_content));
        }
        self.lines.feed(bytes, |line| {
            let was_read = match line {
                Line::Whole { bytes, offset } => self.records.read(bytes, offset, &mut self.log),
                Line::TooLong => false,
            };
            self.log.bad_lines += usize::from(!was_read);
            self.records.unknown += usize::from(!was_read && self.records.reader.is_none());
        });
    }

    /// Reads a last line that lacks only its newline. Half a record stays held back.
    pub fn flush(&mut self) {
        self.lines.offer_rest(|bytes, offset| {
            bytes.trim_ascii_end().ends_with(b"}")
                && self.records.read(bytes, offset, &mut self.log)
        });
    }

    /// The agent that wrote the file.
    pub fn agent(&self) -> Result<Agent, Unreadable> {
        match &self.records {
            Records { reader: Some(reader), .. } => Ok(reader.agent()),
            Records { binary: true, .. } => Err(Unreadable::Binary),
            Records { lead: None, .. } => Err(Unreadable::Empty),
            Records { unknown: 0, lead: Some(b'{'), .. } => Err(Unreadable::Unfinished),
            Records { .. } => Err(Unreadable::Foreign),
        }
    }

    /// Whether more bytes cannot make it a session, so that a host can stop reading.
    pub fn is_hopeless(&self) -> bool {
        self.records.reader.is_none() && self.records.unknown >= MAX_UNKNOWN
    }
}

impl Records {
    /// Returns false if the line is neither blank nor a JSON object.
    fn read(&mut self, bytes: &[u8], offset: u64, log: &mut Log) -> bool {
        let line = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        if line.trim_ascii().is_empty() || (self.reader.is_none() && self.unknown >= MAX_UNKNOWN) {
            return true;
        }
        let offset = offset + (bytes.len() - line.len()) as u64;
        // The strict check is much the faster. A repaired line differs from the file, so it has no place.
        let (text, place) = match str::from_utf8(line) {
            Ok(text) => (Cow::Borrowed(text), Some(Place { file: self.file, offset })),
            Err(_) => (String::from_utf8_lossy(line), None),
        };
        let document = Document::stored(&text, place);
        let record = document.root();
        if !record.is_object() {
            return false;
        }
        if self.reader.is_none() {
            self.reader = Reader::detect(record);
        }
        match &mut self.reader {
            Some(reader) => reader.read(record, &mut |event| log.apply(event)),
            None => self.unknown += 1,
        }
        true
    }
}
