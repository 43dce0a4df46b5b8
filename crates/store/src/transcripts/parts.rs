//! Reads a transcript whose agent went on in further files, as if they were one.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::time::SystemTime;

use tooltrail_core::body::Stale;
use tooltrail_core::feed::Feed;

use super::store::{Progress, TranscriptReader};

pub struct PartsReader {
    /// The oldest comes first, and there is at least one. Only the last may still grow.
    parts: Vec<Box<dyn TranscriptReader>>,
    has_read_earlier_parts: bool,
}

impl PartsReader {
    pub fn new(
        mut earlier: Vec<Box<dyn TranscriptReader>>,
        last: Box<dyn TranscriptReader>,
    ) -> Self {
        earlier.push(last);
        Self { parts: earlier, has_read_earlier_parts: false }
    }
}

impl TranscriptReader for PartsReader {
    fn has_changed(&self) -> bool {
        self.parts.iter().any(|part| part.has_changed())
    }

    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        let (last, earlier) = self.parts.split_last_mut().expect("there is a part");
        if self.has_read_earlier_parts {
            if earlier.iter().any(|part| part.has_changed()) {
                return Ok(Progress::Replaced);
            }
            return last.catch_up(feed);
        }
        self.has_read_earlier_parts = true;
        for part in earlier {
            part.catch_up(feed)?;
        }
        Ok(last.catch_up(feed)?.max(Progress::Grew))
    }

    fn bytes_fed(&self) -> u64 {
        self.parts.iter().map(|part| part.bytes_fed()).sum()
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let mut bytes = Vec::new();
        let mut part_start = 0;
        for part in &self.parts {
            let part_end = part_start + part.bytes_fed();
            let start = range.start.max(part_start);
            let end = range.end.min(part_end);
            if start < end {
                bytes.extend_from_slice(&part.read(start - part_start..end - part_start)?);
            }
            part_start = part_end;
        }
        if range.end > part_start { Err(Stale) } else { Ok(Cow::Owned(bytes)) }
    }

    fn modified(&self) -> Option<SystemTime> {
        self.parts.last()?.modified()
    }
}
