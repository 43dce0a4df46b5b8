//! Takes one file's bytes, in pieces of any size, through its reader into its log.

use crate::batch::{Batch, Record, opens_document};
use crate::body::RecordStore;
use crate::classify::tools::KnownTools;
use crate::event::Event;
use crate::formats::{self, Agent, Reader, StreamState};
use crate::json::{self, Document, FilePosition, Json};
use crate::lines::{Lines, MAX_LINE_BYTES, Piece};
use crate::model::log::Log;

/// A file that has shown no known record in this many lines is not a transcript.
const MAX_UNRECOGNISED_LINES: usize = 1000;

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
    /// The file's number in its session.
    file: u32,
    detected: Option<Detected>,
    /// Set while the file is one JSON value on many lines, and that value is not whole.
    document: Option<PartialDocument>,
    /// How many lines came before the format was known.
    unrecognised_lines: usize,
    is_binary: bool,
    is_document_too_long: bool,
    /// The file's first ASCII character that is not a space.
    first_character: Option<u8>,
}

/// The format that recognised a record of the file.
struct Detected {
    agent: Agent,
    reader: Box<dyn Reader>,
    record_count: usize,
}

struct PartialDocument {
    /// Where it starts in the file.
    offset: u64,
    /// Its whole lines so far.
    bytes: Vec<u8>,
}

impl Feed {
    pub fn new(file: u32) -> Self {
        Self {
            log: Log::new(KnownTools::default()),
            lines: Lines::default(),
            file,
            detected: None,
            document: None,
            unrecognised_lines: 0,
            is_binary: false,
            is_document_too_long: false,
            first_character: None,
        }
    }

    /// Reads the lines that `bytes` complete.
    pub fn feed(&mut self, bytes: &[u8]) {
        if self.detected.is_none() {
            self.is_binary |= bytes.contains(&0);
            if self.first_character.is_none() {
                let is_content = |byte: &u8| byte.is_ascii() && !byte.is_ascii_whitespace();
                self.first_character = bytes.iter().copied().find(is_content);
            }
        }
        for piece in self.lines.feed(bytes) {
            if self.document.is_some() {
                self.extend_document(piece);
                continue;
            }
            match piece {
                Piece::Lines { bytes, offset } if self.starts_document(&bytes) => {
                    self.document = Some(PartialDocument { offset, bytes });
                }
                piece => self.read_piece(piece),
            }
        }
    }

    /// Passes each record of `batch` to the reader, and each of its events to the log.
    pub fn read(&mut self, batch: Batch) {
        let position = batch.offset.map(|offset| FilePosition { file: self.file, offset });
        let document = Document::from_tape(&batch.text, batch.tape, position);
        for record in batch.records {
            let is_detecting = self.detected.is_none() && !self.is_hopeless();
            match record {
                Record::Parsed(node) => {
                    let record = document.value(node);
                    if is_detecting && let Some(agent) = formats::detect(record) {
                        self.log.known_tools.set_agents_tools(agent.format().tools);
                        let reader = (agent.format().new_reader)();
                        self.detected = Some(Detected { agent, reader, record_count: 0 });
                    }
                    self.read_record(record);
                }
                Record::BadLine => self.log.bad_lines += 1,
            }
            if is_detecting && self.detected.is_none() {
                self.unrecognised_lines += 1;
            }
        }
        self.log.review_open_calls();
    }

    /// Reads a document, or a last line that lacks only its newline. Half a record stays held back.
    pub fn flush(&mut self) {
        if self.document.is_some() {
            self.flush_document();
        } else {
            self.flush_last_line();
        }
    }

    /// The agent that wrote the file.
    pub fn agent(&self) -> Result<Agent, Unreadable> {
        match &self.detected {
            Some(detected) => Ok(detected.agent),
            None => Err(self.why_unreadable()),
        }
    }

    /// True if more bytes cannot make it a session, so that a host can stop reading.
    pub fn is_hopeless(&self) -> bool {
        self.detected.is_none()
            && (self.unrecognised_lines >= MAX_UNRECOGNISED_LINES || self.is_document_too_long)
    }

    /// The state of the turn, if the bytes are a stream whose app answers the agent.
    pub(crate) fn stream(&mut self) -> Option<&mut StreamState> {
        self.detected.as_mut()?.reader.stream()
    }

    fn read_piece(&mut self, piece: Piece) {
        for batch in Batch::parse(piece) {
            self.read(batch);
        }
    }

    fn read_record(&mut self, record: Json<'_>) {
        let Some(Detected { reader, record_count, .. }) = &mut self.detected else { return };
        let now = formats::time(record.get("timestamp"));
        if let Some(now) = now {
            self.log.apply(Event::Clock(now));
        }
        reader.read(record, now, &mut |event| self.log.apply(event));
        *record_count += 1;
        self.log.take_side_usage(*record_count);
        self.log.read_results(&RecordStore(record));
    }

    /// True if `bytes` are the file's first lines, and open a value that goes on over many lines.
    fn starts_document(&self, bytes: &[u8]) -> bool {
        self.detected.is_none()
            && self.unrecognised_lines == 0
            && matches!(self.first_character, Some(b'{' | b'['))
            && opens_document(bytes)
    }

    fn extend_document(&mut self, piece: Piece) {
        if let Some(document) = &mut self.document
            && let Piece::Lines { bytes, .. } = piece
            && document.bytes.len() + bytes.len() <= MAX_LINE_BYTES
        {
            document.bytes.extend(bytes);
        } else {
            self.document = None;
            self.is_document_too_long = true;
        }
    }

    /// Reads the document if its unfinished last line makes it whole.
    fn flush_document(&mut self) {
        let Some(document) = &mut self.document else { return };
        let whole_lines = document.bytes.len();
        document.bytes.extend(self.lines.held());
        if ends_in_closing_bracket(&document.bytes)
            && let Some(batch) = Batch::parse_document(&document.bytes, document.offset)
        {
            self.document = None;
            self.lines.take();
            self.read(batch);
        } else {
            document.bytes.truncate(whole_lines);
        }
    }

    fn flush_last_line(&mut self) {
        let held = self.lines.held();
        if !ends_in_closing_bracket(held) {
            return;
        }
        // A copy is parsed first, because a line that has been taken cannot be continued.
        let trial = Batch::parse(Piece::Lines { bytes: held.to_vec(), offset: 0 });
        let is_whole = !trial.into_iter().any(|batch| batch.has_bad_line());
        let ends_after_tear = || {
            self.detected.is_some() && json::surely_ends_in_record(&String::from_utf8_lossy(held))
        };
        if is_whole || ends_after_tear() {
            let line = self.lines.take();
            self.read_piece(line);
        }
    }

    fn why_unreadable(&self) -> Unreadable {
        let has_no_line = self.unrecognised_lines == 0;
        let last_line_has =
            |text: &str| memchr::memmem::find(self.lines.held(), text.as_bytes()).is_some();
        if self.is_binary {
            Unreadable::Binary
        } else if self.is_document_too_long {
            Unreadable::TooLong
        } else if self.document.is_some() {
            Unreadable::Unfinished
        } else if has_no_line && self.first_character.is_none() {
            Unreadable::Empty
        } else if last_line_has("}\r{") || last_line_has("\rdata:") {
            Unreadable::BareReturns
        } else if has_no_line && self.first_character == Some(b'{') {
            Unreadable::Unfinished
        } else {
            Unreadable::Foreign
        }
    }
}

fn ends_in_closing_bracket(bytes: &[u8]) -> bool {
    matches!(bytes.trim_ascii_end().last(), Some(b'}' | b']'))
}
