//! Takes one file's bytes, in pieces of any size, through its reader into its log.

use crate::batch::{Batch, opens_document};
use crate::body::Place;
use crate::event::Event;
use crate::formats::{self, Agent, Reader};
use crate::json::Document;
use crate::lines::{Lines, MAX_LINE, Piece};
use crate::model::log::Log;

/// A file that has shown no known record in this many lines is something else.
const MAX_UNKNOWN: usize = 1000;

/// Why the bytes so far are not a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// There is nothing but blank lines.
    #[error("is empty")]
    Empty,
    /// Its first record is still being written.
    #[error("ends in the middle of its first record, or that is not valid JSON")]
    Unfinished,
    /// Its lines end in a carriage return alone, which no agent writes.
    #[error("has lines that end in CR alone, where LF or CRLF is needed")]
    BareReturns,
    /// It is one JSON value, which is too long to be read.
    #[error("is a single JSON value of more than 256 MiB")]
    TooLong,
    /// It is not UTF-8 text.
    #[error("is binary or not UTF-8 text")]
    Binary,
    /// It is text, but no known agent wrote it.
    #[error("is not a transcript of an agent that tooltrail knows")]
    Foreign,
}

pub struct Feed {
    pub log: Log,
    /// Once the agent is known, a host may drive this on another thread and [`read`](Self::read)
    /// each piece in order.
    pub lines: Lines,
    file: u32,
    reader: Option<(Agent, Box<dyn Reader>)>,
    /// While the file is one value on many lines, and that is not whole: where it starts, and its lines.
    document: Option<(u64, Vec<u8>)>,
    /// Lines seen before the format was known.
    unknown: usize,
    binary: bool,
    is_too_long: bool,
    /// The first ASCII character that is not a space.
    lead: Option<u8>,
}

impl Feed {
    pub fn new(file: u32) -> Self {
        let (log, lines) = (Log::default(), Lines::default());
        Self {
            log,
            file,
            lines,
            reader: None,
            document: None,
            unknown: 0,
            binary: false,
            is_too_long: false,
            lead: None,
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        if self.reader.is_none() {
            self.binary |= bytes.contains(&0);
            let is_content = |byte: &u8| byte.is_ascii() && !byte.is_ascii_whitespace();
            self.lead = self.lead.or_else(|| bytes.iter().copied().find(is_content));
        }
        for piece in self.lines.feed(bytes) {
            match (piece, &mut self.document) {
                (Piece::Lines { bytes, .. }, Some((_, held)))
                    if held.len() + bytes.len() <= MAX_LINE =>
                {
                    held.extend(bytes)
                }
                (_, Some(_)) => (self.document, self.is_too_long) = (None, true),
                (Piece::Lines { bytes, offset }, None)
                    if self.reader.is_none()
                        && self.unknown == 0
                        && matches!(self.lead, Some(b'{' | b'['))
                        && opens_document(&bytes) =>
                {
                    self.document = Some((offset, bytes));
                }
                (piece, None) => Batch::parse(piece).into_iter().for_each(|batch| self.read(batch)),
            }
        }
    }

    pub fn read(&mut self, batch: Batch) {
        let place = batch.offset.map(|offset| Place { file: self.file, offset });
        let document = Document::stored(&batch.text, batch.tape, place);
        for record in batch.records.into_iter().map(|at| at.map(|at| document.value(at))) {
            if self.reader.is_none() && !self.is_hopeless() {
                self.reader = record.and_then(formats::detect);
                self.unknown += usize::from(self.reader.is_none());
            }
            match (record, &mut self.reader) {
                (Some(record), Some((_, reader))) => {
                    let now = formats::time(record.get("timestamp"));
                    now.into_iter().for_each(|now| self.log.apply(Event::Clock(now)));
                    reader.read(record, now, &mut |event| self.log.apply(event));
                    self.log.read_page_results(&record.store());
                }
                (Some(_), None) => {}
                (None, _) => self.log.bad_lines += 1,
            }
        }
    }

    /// Reads a document, or a last line that lacks only its newline. Half a record stays held back.
    pub fn flush(&mut self) {
        let held = self.lines.held();
        let is_closed = |bytes: &[u8]| matches!(bytes.trim_ascii_end().last(), Some(b'}' | b']'));
        if let Some((offset, lines)) = &mut self.document {
            let length = lines.len();
            lines.extend(held);
            let whole = is_closed(lines).then(|| Batch::document(lines, *offset)).flatten();
            lines.truncate(length);
            if let Some(batch) = whole {
                (self.document, _) = (None, self.lines.take());
                self.read(batch);
            }
            return;
        }
        let trial = || Batch::parse(Piece::Lines { bytes: held.to_vec(), offset: 0 });
        if is_closed(held) && trial().iter().all(|batch| !batch.records.contains(&None)) {
            Batch::parse(self.lines.take()).into_iter().for_each(|batch| self.read(batch));
        }
    }

    /// The agent that wrote the file.
    pub fn agent(&self) -> Result<Agent, Unreadable> {
        let holds = |text: &str| memchr::memmem::find(self.lines.held(), text.as_bytes()).is_some();
        match self {
            Self { reader: Some((agent, _)), .. } => Ok(*agent),
            Self { binary: true, .. } => Err(Unreadable::Binary),
            Self { is_too_long: true, .. } => Err(Unreadable::TooLong),
            Self { document: Some(_), .. } => Err(Unreadable::Unfinished),
            Self { lead: None, unknown: 0, .. } => Err(Unreadable::Empty),
            Self { .. } if holds("}\r{") || holds("\rdata:") => Err(Unreadable::BareReturns),
            Self { unknown: 0, lead: Some(b'{'), .. } => Err(Unreadable::Unfinished),
            Self { .. } => Err(Unreadable::Foreign),
        }
    }

    /// Whether more bytes cannot make it a session, so that a host can stop reading.
    pub fn is_hopeless(&self) -> bool {
        self.reader.is_none() && (self.unknown >= MAX_UNKNOWN || self.is_too_long)
    }
}
