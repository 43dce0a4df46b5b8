//! Parses a run of lines. No line depends on another, so a host can do this on another core.

use crate::json::Tape;
use crate::lines::Piece;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Records share one text and one tape, so that a line costs no allocation.
#[derive(Default)]
pub struct Batch {
    pub(crate) text: String,
    pub(crate) tape: Tape,
    /// `None` if the bytes held invalid UTF-8. The text then differs from the file.
    pub(crate) offset: Option<u64>,
    /// Each record's place on the tape. `None` is a line that is too long or not a JSON object.
    pub(crate) records: Vec<Option<usize>>,
}

impl Batch {
    pub fn parse(piece: Piece) -> Vec<Self> {
        let Piece::Lines { bytes, mut offset } = piece else {
            return vec![Self { records: vec![None], ..Self::default() }];
        };
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return vec![Self::of(text, Some(offset))],
            Err(invalid) => invalid.into_bytes(),
        };
        let of_line = |line: &[u8]| {
            let (text, start) = (String::from_utf8_lossy(line), offset);
            offset += line.len() as u64;
            Self::of(text.to_string(), (text.as_bytes() == line).then_some(start))
        };
        bytes.split_inclusive(|&byte| byte == b'\n').map(of_line).collect()
    }

    fn of(text: String, offset: Option<u64>) -> Self {
        let (mut tape, mut records, mut start) = (Tape::default(), Vec::new(), 0);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = text[start..end].trim_start_matches(BYTE_ORDER_MARK).trim_ascii_start();
            match line.as_bytes().first() {
                None => {}
                Some(b'{') => records.push(tape.add(&text[..end], end - line.len())),
                Some(_) => records.push(None),
            }
            start = end + 1;
        }
        Self { text, tape, offset, records }
    }
}
