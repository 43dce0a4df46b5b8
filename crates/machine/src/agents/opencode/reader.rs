//! Follows one session in OpenCode's database.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::feed::Feed;
use tooltrail_store::{Progress, TranscriptReader, Version};

use super::records::Records;
use super::rows::Update;
use super::sessions;
use crate::integration::sqlite;
use crate::walk;

/// A running command's row comes again with each piece of its output. Once this many bytes have
/// come since the first read, the session is read again, which frees the repeats.
const MAX_BYTES_AFTER_FIRST_READ: usize = 32 << 20;

pub struct DatabaseReader {
    session: PathBuf,
    records: Records,
    /// The versions of the database's file and of its log, as of the last catch-up.
    files: [Option<Version>; 2],
    /// All that has been fed, since it cannot be read from the database again.
    fed: Vec<u8>,
    first_read_length: Option<usize>,
    modified: Option<SystemTime>,
}

impl DatabaseReader {
    pub fn new(session: PathBuf) -> Self {
        Self {
            session,
            records: Records::default(),
            files: [None, None],
            fed: Vec::new(),
            first_read_length: None,
            modified: None,
        }
    }

    fn file_versions(&self) -> [Option<Version>; 2] {
        sqlite::file_versions(walk::folder_of(&self.session))
    }
}

impl TranscriptReader for DatabaseReader {
    fn has_changed(&self) -> bool {
        self.files != self.file_versions()
    }

    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        let files = self.file_versions();
        let Update::Lines(lines) = self.records.catch_up(&self.session)? else {
            return Ok(Progress::Replaced);
        };
        self.files = files;
        if lines.is_empty() {
            return Ok(Progress::Unchanged);
        }
        self.modified = sessions::version(&self.session).map(|version| version.modified);
        self.fed.extend_from_slice(lines.as_bytes());
        feed.feed(lines.as_bytes());
        let since_first_read =
            self.fed.len() - *self.first_read_length.get_or_insert(self.fed.len());
        Ok(if since_first_read > MAX_BYTES_AFTER_FIRST_READ {
            Progress::Replaced
        } else {
            Progress::Grew
        })
    }

    fn bytes_fed(&self) -> u64 {
        self.fed.len() as u64
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.fed.read(0, range)
    }

    fn modified(&self) -> Option<SystemTime> {
        self.modified
    }
}
