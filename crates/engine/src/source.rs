//! Reads one of a session's files, and later only what was appended to it.
//!
//! Files are not mapped into memory: one that shrank would kill the process.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::event::{Event, Fact};
use tooltrail_core::feed::Feed;
use tooltrail_core::lines::{Lines, Piece};
use tooltrail_core::model::log::Log;

use crate::catalog::stem;
use crate::database::{self, Rows};
use crate::pump;
use crate::tracked::Progress;

pub const CHUNK: usize = 256 << 10;
const PROBE_CHUNK: usize = 8 << 10;
/// How many of the last bytes read are kept, to tell a rewritten file from one that grew.
const SEAM: usize = 256;
const MAX_REPEATED: u64 = 32 << 20;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

#[derive(Default)]
pub struct Source {
    /// `None` for a pipe.
    pub path: Option<PathBuf>,
    pub modified: Option<SystemTime>,
    /// All the bytes, if they cannot be read from the file again: a pipe's, or a compressed file's.
    memory: Option<Vec<u8>>,
    /// The file's length when it was last read. For a database, the bytes that have come since it was first.
    length: u64,
    seam: Vec<u8>,
    /// A file that is moved into its place has another, and may differ anywhere.
    inode: Option<u64>,
    /// For a session in a database.
    rows: Option<Rows>,
}

impl Source {
    pub fn file(path: PathBuf) -> Self {
        Self {
            rows: database::locate(&path).map(|_| Rows::default()),
            path: Some(path),
            ..Self::default()
        }
    }

    /// Takes bytes that cannot be read again.
    pub fn push(&mut self, bytes: &[u8], feed: &mut Feed) {
        self.memory.get_or_insert_default().extend_from_slice(bytes);
        feed.feed(bytes);
    }

    /// The file in which it changes.
    pub fn holder(&self) -> Option<PathBuf> {
        let path = std::path::absolute(self.path.as_ref()?).ok()?;
        path.ancestors().nth(self.rows.is_some().into()).map(Path::to_owned)
    }

    pub fn has_changed(&self) -> bool {
        if let Some((rows, database)) =
            self.rows.as_ref().zip(self.path.as_ref().and_then(|path| path.parent()))
        {
            return rows.may_have_changed(database);
        }
        let file = self.path.as_ref().and_then(|path| path.metadata().ok());
        file.map_or(self.modified.is_some(), |file| {
            (file.len(), file.modified().ok(), Some(file.ino()))
                != (self.length, self.modified, self.inode)
        })
    }

    /// Feeds what the file has gained since the last call.
    pub fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        let Some(path) = &self.path else { return Ok(Progress::None) };
        if let Some((rows, (database, id))) = self.rows.as_mut().zip(database::locate(path)) {
            let Some(lines) = rows.catch_up(database, id)? else { return Ok(Progress::Replaced) };
            if lines.is_empty() {
                return Ok(Progress::None);
            }
            self.modified = database::stamp(database, id).map(|stamp| stamp.modified);
            // A running command's row comes again with each piece of its output.
            self.length += self.memory.as_ref().map_or(0, |_| lines.len() as u64);
            self.push(lines.as_bytes(), feed);
            return Ok(if self.length > MAX_REPEATED {
                Progress::Replaced
            } else {
                Progress::Grew
            });
        }
        let mut file = File::open(path).inspect_err(|_| self.modified = None)?;
        let facts = file.metadata()?;
        self.modified = facts.modified().ok();
        let is_other = self.inode.replace(facts.ino()).is_some_and(|old| old != facts.ino());
        let mut seam = vec![0; self.seam.len()];
        file.seek(SeekFrom::Start(self.length - seam.len() as u64))?;
        if is_other
            || self.memory.is_some()
            || file.read_exact(&mut seam).is_err()
            || seam != self.seam
        {
            return Ok(Progress::Replaced);
        }
        let before = self.length;
        let gained = facts.len().saturating_sub(before) as usize;
        let mut input = BufReader::with_capacity(gained.clamp(PROBE_CHUNK, CHUNK), file);
        if before == 0 && input.fill_buf()?.starts_with(&ZSTD_MAGIC) {
            self.length = facts.len();
            let input = BufReader::with_capacity(CHUNK, zstd::Decoder::with_buffer(input)?);
            let memory = self.memory.insert(Vec::new());
            pump::all(input, feed, |bytes| memory.extend_from_slice(bytes))?;
        } else {
            pump::all(input, feed, |bytes| self.advance(bytes))?;
        }
        Ok(if self.length > before { Progress::Grew } else { Progress::None })
    }

    fn advance(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.seam.extend_from_slice(&bytes[bytes.len().saturating_sub(SEAM)..]);
        self.seam.drain(..self.seam.len().saturating_sub(SEAM));
    }

    /// All that has been read, in runs of whole lines.
    pub fn pieces(&self) -> Result<Vec<Vec<u8>>, Stale> {
        let length = self.memory.as_ref().map_or(self.length, |memory| memory.len() as u64);
        let (mut lines, mut pieces) = (Lines::default(), Vec::new());
        for start in (0..length).step_by(CHUNK) {
            pieces.extend(lines.feed(&self.read(start..length.min(start + CHUNK as u64))?));
        }
        pieces.push(lines.take());
        let bytes = |piece: Piece| match piece {
            Piece::Lines { bytes, .. } => bytes,
            Piece::TooLong => b"too long".to_vec(),
        };
        Ok(pieces.into_iter().map(bytes).collect())
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        if let Some(memory) = &self.memory {
            return BodyStore::read(memory, 0, range);
        }
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let mut file = File::open(self.path.as_ref().ok_or(Stale)?).or(Err(Stale))?;
        file.seek(SeekFrom::Start(range.start))
            .and_then(|_| file.read_exact(&mut bytes))
            .or(Err(Stale))?;
        Ok(Cow::Owned(bytes))
    }
}

/// One for each of a session's files.
pub struct Sources(pub Vec<Source>);

impl BodyStore for Sources {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.0.get(file).ok_or(Stale)?.read(range)
    }
}

/// Reads the start of a file, until it has told enough. Returns `None` if it is not a session.
pub fn probe(path: &Path, is_enough: impl Fn(&Log) -> bool) -> Option<Log> {
    let mut feed = Feed::new(0);
    introduce(path, &mut feed.log);
    let (input, _) = decoded(path, PROBE_CHUNK).ok()?;
    pump::until(input, &mut feed, |_| {}, |feed, _| feed.agent().is_ok() && is_enough(&feed.log))
        .ok()?;
    feed.agent().is_ok().then_some(feed.log)
}

/// Tells a log what its file's place says of it.
pub fn introduce(path: &Path, log: &mut Log) {
    log.facts.file_stem = Some(stem(path).to_owned());
    // Gemini CLI keeps the folder's path beside its chats.
    let project = path.ancestors().skip(1).take(2).find(|folder| folder.ends_with("chats"));
    let folder = project
        .and_then(|chats| crate::places::read(&chats.with_file_name(".project_root")).ok()?);
    folder.into_iter().for_each(|folder| log.apply(Event::Fact(Fact::Cwd(folder.trim()))));
}

/// A file's text, and whether that cannot be read from the file again.
pub fn decoded(path: &Path, chunk: usize) -> io::Result<(Box<dyn BufRead>, bool)> {
    if let Some((database, id)) = database::locate(path) {
        return Ok((
            Box::new(io::Cursor::new(Rows::default().catch_up(database, id)?.unwrap_or_default())),
            true,
        ));
    }
    let mut input = BufReader::with_capacity(chunk, File::open(path)?);
    Ok(match input.fill_buf()?.starts_with(&ZSTD_MAGIC) {
        true => {
            (Box::new(BufReader::with_capacity(chunk, zstd::Decoder::with_buffer(input)?)), true)
        }
        false => (Box::new(input), false),
    })
}
