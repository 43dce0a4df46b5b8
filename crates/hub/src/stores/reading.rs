//! Reads a transcript's bytes from its chunks.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tooltrail_core::body::Stale;
use tooltrail_core::feed::Feed;
use tooltrail_runtime::{Logged as _, lock};
use tooltrail_store::{Progress, TranscriptId, TranscriptReader};

use super::files::{FileCache, Head};
use crate::database::Database;
use crate::database::pushing::MAX_CHUNK_BYTES;

/// Reading a transcript through takes this much at a time.
const PIECE_BYTES: u64 = 2 << 20;
/// Bodies are mostly wanted in their order, so this much is read with each.
const READ_AHEAD_BYTES: u64 = 64 << 10;

/// The bytes that were last fetched.
#[derive(Default)]
struct Window {
    start: u64,
    bytes: Vec<u8>,
}

impl Window {
    fn get(&self, range: &Range<u64>) -> Option<&[u8]> {
        let start = range.start.checked_sub(self.start)? as usize;
        self.bytes.get(start..start + range.end.checked_sub(range.start)? as usize)
    }

    /// It fails with `UnexpectedEof` if the transcript is no longer of the head's generation.
    fn fetch(
        database: &Database,
        id: &TranscriptId,
        head: &Head,
        range: Range<u64>,
    ) -> io::Result<Self> {
        let (start, end) = (range.start as i64, range.end as i64);
        let rows = database.query(
            "select start, bytes from chunks join transcripts on id = transcript
             where transcript = $1 and generation = $2 and start > $3 and start < $4 and start + length(bytes) > $5
             order by start",
            &[&id.to_string(), &head.generation, &(start - MAX_CHUNK_BYTES as i64), &end, &start],
        );
        let rows = rows.map_err(io::Error::other)?;
        let start = rows.first().map_or(range.start, |row| row.get::<_, i64>(0) as u64);
        let window = Self {
            start,
            bytes: rows.iter().map(|row| row.get(1)).collect::<Vec<&[u8]>>().concat(),
        };
        if window.get(&range).is_some() {
            Ok(window)
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}

/// A transcript as it was at one moment.
pub struct Content {
    database: Database,
    id: TranscriptId,
    head: Head,
    position: u64,
    window: Window,
}

impl Content {
    pub fn new(database: Database, id: TranscriptId, head: Head) -> Self {
        Self { database, id, head, position: 0, window: Window::default() }
    }
}

impl Read for Content {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position.min(self.head.length);
        let wanted = start..self.head.length.min(start + buffer.len() as u64);
        if !wanted.is_empty() && self.window.get(&wanted).is_none() {
            let end = self.head.length.min(wanted.end.max(start + PIECE_BYTES));
            self.window = Window::fetch(&self.database, &self.id, &self.head, start..end)?;
        }
        let count = self.window.get(&wanted).unwrap_or_default().read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Content {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.head.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

pub struct Reader {
    files: Arc<FileCache>,
    id: TranscriptId,
    /// After an outage all is read again, since a read may have failed during it.
    outages: u64,
    /// The head as of the last catch-up. It stays when the transcript has gone.
    head: Option<Head>,
    is_there: bool,
    fed: u64,
    window: Mutex<Window>,
}

impl Reader {
    pub fn new(files: Arc<FileCache>, id: TranscriptId) -> Self {
        Self {
            outages: files.outages(),
            files,
            id,
            head: None,
            is_there: false,
            fed: 0,
            window: Mutex::default(),
        }
    }
}

impl TranscriptReader for Reader {
    fn has_changed(&self) -> bool {
        let Some(current) = self.files.head(&self.id).or_debug("look at a transcript") else {
            return false;
        };
        let read = self.head.as_ref().filter(|head| self.is_there && head.length == self.fed);
        current.as_ref() != read || self.files.outages() != self.outages
    }

    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        let current = self.files.head(&self.id).map_err(io::Error::other)?;
        self.is_there = current.is_some();
        let head = current.ok_or(io::ErrorKind::NotFound)?;
        let earlier = self.head.replace(head.clone());
        let has_had_outage =
            std::mem::replace(&mut self.outages, self.files.outages()) != self.outages;
        if let Some(earlier) =
            earlier.filter(|it| has_had_outage || it.generation != head.generation)
        {
            // Reading it again may fail too, and must then be tried once more.
            self.head = Some(earlier.of_no_generation());
            return Ok(Progress::Replaced);
        }
        if self.fed == head.length {
            return Ok(Progress::Unchanged);
        }
        while self.fed < head.length && !feed.is_hopeless() {
            let range = self.fed..head.length.min(self.fed + PIECE_BYTES);
            let window = Window::fetch(&self.files.database, &self.id, &head, range.clone())?;
            feed.feed(window.get(&range).unwrap_or_default());
            self.fed = range.end;
        }
        self.fed = head.length;
        feed.flush();
        Ok(Progress::Grew)
    }

    fn bytes_fed(&self) -> u64 {
        self.fed
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let head = self.head.as_ref().filter(|_| range.end <= self.fed).ok_or(Stale)?;
        // What has been deleted or replaced is not given out from memory either.
        let current = self.files.head(&self.id).or_debug("look at a transcript").flatten();
        if current.is_none_or(|current| current.generation != head.generation) {
            return Err(Stale);
        }
        if let Some(bytes) = lock(&self.window).get(&range) {
            return Ok(Cow::Owned(bytes.to_vec()));
        }
        let with_more = range.start..self.fed.min(range.end.max(range.start + READ_AHEAD_BYTES));
        let fetched = Window::fetch(&self.files.database, &self.id, head, with_more);
        let window = fetched.or_debug("read a part of a transcript").ok_or(Stale)?;
        let bytes = window.get(&range).ok_or(Stale)?.to_vec();
        if window.bytes.len() as u64 <= PIECE_BYTES {
            *lock(&self.window) = window;
        }
        Ok(Cow::Owned(bytes))
    }

    fn modified(&self) -> Option<SystemTime> {
        self.head.as_ref().filter(|_| self.is_there).map(|head| head.version().modified)
    }
}
