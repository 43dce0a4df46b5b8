//! Reads a transcript that is a file, plain or compressed with zstd.
//!
//! The file is not mapped into memory, because a mapped file that shrinks kills the process.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, BufRead as _, BufReader, Read as _, Seek as _, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::{FileExt as _, MetadataExt as _};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use tempfile::SpooledTempFile;
use tooltrail_core::body::Stale;
use tooltrail_core::feed::Feed;
use tooltrail_runtime::{Logged as _, lock};

use super::compressed::{Decompressor, is_compressed};
use super::special::open_ordinary;
use super::spool::spool;
use crate::transcripts::{Content, Progress, TranscriptReader, Version, read_to_end};

const SMALLEST_BUFFER: usize = 8 << 10;
const LARGEST_BUFFER: usize = 256 << 10;
/// How many of the last bytes read are kept, to tell a rewritten file from one that grew.
const TAIL_LENGTH: usize = 256;
/// A file that has grown is compared in full once it has been quiet for this long, or for a second
/// for each `BYTES_COMPARED_PER_SECOND` of its length if that is longer.
const SHORTEST_QUIET_TIME: Duration = Duration::from_secs(2);
const BYTES_COMPARED_PER_SECOND: u64 = 5 << 20;

/// The text of the file, for reading it once.
pub fn content_of(path: &Path) -> io::Result<Content> {
    let file = open_ordinary(path)?;
    if is_compressed(&file)? {
        return Ok(Content::Stream(Box::new(Decompressor::new(path, file)?)));
    }
    Ok(Content::Seekable(Box::new(file)))
}

pub struct FileReader {
    path: PathBuf,
    /// The version as of the last catch-up.
    version: Option<Version>,
    /// A file that is moved into this one's place has another inode, and may differ anywhere.
    inode: Option<u64>,
    read: BytesRead,
    /// When to compare the whole file, if it has grown since it last was. An edit that comes
    /// together with an append shows only then.
    compare_all_at: Option<Instant>,
    /// All the text of a compressed file, whose parts cannot be read again.
    decompressed: Option<Decompressed>,
}

struct Decompressed {
    text: Mutex<SpooledTempFile>,
    length: u64,
}

/// Enough about the bytes read so far to notice that the file no longer has them.
#[derive(Default)]
struct BytesRead {
    length: u64,
    tail: Vec<u8>,
    checksum: crc32fast::Hasher,
}

impl BytesRead {
    fn add(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.checksum.update(bytes);
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_LENGTH)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_LENGTH));
    }

    /// Returns true if the file still starts with these bytes. A file that has grown is judged by
    /// the tail alone, so that an append costs only its own bytes. One that has changed without
    /// growing may have been edited anywhere, so all of it is compared.
    fn are_still_in(&self, file: &File, metadata: &Metadata) -> io::Result<bool> {
        if metadata.len() < self.length {
            return Ok(false);
        }
        if metadata.len() > self.length {
            let mut tail = vec![0; self.tail.len()];
            let count = file.read_at(&mut tail, self.length - self.tail.len() as u64)?;
            return Ok(tail[..count] == self.tail);
        }
        let mut input = BufReader::with_capacity(LARGEST_BUFFER, file.take(self.length));
        let mut checksum = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = input.fill_buf()? {
            let count = bytes.len();
            checksum.update(bytes);
            input.consume(count);
        }
        Ok(checksum.finalize() == self.checksum.clone().finalize())
    }
}

impl FileReader {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            version: None,
            inode: None,
            read: BytesRead::default(),
            compare_all_at: None,
            decompressed: None,
        }
    }

    fn decompress(&mut self, file: File, feed: &mut Feed) -> io::Result<()> {
        let mut text = spool(Decompressor::new(&self.path, file)?)?;
        let mut length = 0;
        let input = BufReader::with_capacity(LARGEST_BUFFER, &mut text);
        let result = read_to_end(input, feed, |bytes| length += bytes.len() as u64);
        self.decompressed = Some(Decompressed { text: Mutex::new(text), length });
        result
    }

    fn read_again(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let Some(decompressed) = &self.decompressed else {
            return open_ordinary(&self.path)?.read_exact_at(bytes, offset);
        };
        let mut text = lock(&decompressed.text);
        text.seek(SeekFrom::Start(offset))?;
        text.read_exact(bytes)
    }
}

impl TranscriptReader for FileReader {
    fn has_changed(&self) -> bool {
        let is_comparison_due = self.compare_all_at.is_some_and(|time| time <= Instant::now());
        is_comparison_due || Version::of_file(&self.path) != self.version
    }

    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        self.version = None;
        self.compare_all_at = None;
        let mut file = open_ordinary(&self.path)?;
        let metadata = file.metadata()?;
        let is_same_file = *self.inode.get_or_insert(metadata.ino()) == metadata.ino();
        if !is_same_file
            || self.decompressed.is_some()
            || !self.read.are_still_in(&file, &metadata)?
        {
            return Ok(Progress::Replaced);
        }
        self.version = Some(Version::of_metadata(&metadata));
        let before = self.read.length;
        file.seek(SeekFrom::Start(before))?;
        if before == 0 && is_compressed(&file)? {
            self.decompress(file, feed)?;
            return Ok(Progress::Grew);
        }
        if before > 0 && metadata.len() > before {
            let quiet_time = Duration::from_secs(before / BYTES_COMPARED_PER_SECOND);
            self.compare_all_at = Some(Instant::now() + quiet_time.max(SHORTEST_QUIET_TIME));
        }
        let gained = (metadata.len() - before) as usize;
        let input = BufReader::with_capacity(gained.clamp(SMALLEST_BUFFER, LARGEST_BUFFER), &file);
        read_to_end(input, feed, |bytes| self.read.add(bytes))?;
        // What was appended during the read has been read too, and must not count as an edit.
        if self.read.length > metadata.len() {
            let now = file.metadata()?;
            if now.len() == self.read.length {
                self.version = Some(Version::of_metadata(&now));
            }
        }
        Ok(if self.read.length > before { Progress::Grew } else { Progress::Unchanged })
    }

    fn bytes_fed(&self) -> u64 {
        self.decompressed.as_ref().map_or(self.read.length, |text| text.length)
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.read_again(&mut bytes, range.start)
            .or_debug(format_args!("read {} again", self.path.display()))
            .ok_or(Stale)?;
        Ok(Cow::Owned(bytes))
    }

    fn modified(&self) -> Option<SystemTime> {
        self.version.map(|version| version.modified)
    }
}
