//! Reads transcript files into digests and packed blocks of passages.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read as _, Seek as _, SeekFrom};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use tooltrail_core::Lang;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::feed::Feed;
use tooltrail_core::formats::Agent;
use tooltrail_core::model::log::Log;
use tooltrail_core::model::session::Session;
use tooltrail_core::passage::{self, Passage};
use tooltrail_core::view::{TranscriptSummary, Viewer};

use super::cache::{Cache, key_of};
use super::on_all_cores;
use super::sieve::Sifter;
use crate::catalog::transcripts;
use crate::family::Family;
use crate::stamp::Stamp;
use crate::{lock, pump, source};

/// A block is closed once it has this much text.
const BLOCK: usize = 96 << 10;
/// Each thread writes to the cache once it has this much.
const BATCH: usize = 2 << 20;
const CHUNK: usize = 96 << 10;

pub struct Indexed {
    pub path: PathBuf,
    pub key: i64,
    pub digest: TranscriptSummary,
    /// One for each block.
    pub sieves: Vec<Vec<u8>>,
    pub blocks: Vec<Vec<u8>>,
}

/// Reads files in order, on all cores, into the cache. `done` is given each digest, or why there is none.
pub fn read_all(
    files: &[(PathBuf, Stamp)],
    cache: &Cache,
    done: impl Fn(&Path, Stamp, Result<TranscriptSummary, String>) + Sync,
) {
    let (next, reader) = (AtomicUsize::new(0), Reader::default());
    on_all_cores(files.len(), || {
        let (mut batch, mut size) = (Vec::new(), 0);
        while let Some((path, stamp)) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            let read = reader.read(path, *stamp);
            let digest = read.as_ref().map(|indexed| indexed.digest.clone()).map_err(String::clone);
            size += read.iter().flat_map(|indexed| &indexed.blocks).map(Vec::len).sum::<usize>();
            batch.extend(read);
            // Whoever hears that the last file is done finds it in the cache.
            if size >= BATCH || next.load(Ordering::Relaxed) >= files.len() {
                cache.put(&std::mem::take(&mut batch));
                size = 0;
            }
            done(path, *stamp, digest);
        }
        cache.put(&batch);
    });
}

/// The passages of a block, in order.
pub fn unpack(block: &[u8], mut take: impl FnMut(Passage<'_>)) -> Option<()> {
    let bytes = lz4_flex::decompress_size_prepended(block).ok()?;
    passages(&bytes).for_each(&mut take);
    Some(())
}

fn passages(mut bytes: &[u8]) -> impl Iterator<Item = Passage<'_>> {
    std::iter::from_fn(move || {
        let passage;
        (passage, bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(passage)
    })
}

/// The first record of each session in a folder.
type Origins = Arc<OnceLock<Vec<u64>>>;

#[derive(Default)]
pub struct Reader {
    origins: Mutex<HashMap<PathBuf, Origins>>,
}

impl Reader {
    /// Whatever goes wrong with one file stays with that file.
    pub fn read(&self, path: &Path, stamp: Stamp) -> Result<Indexed, String> {
        let read = panic::catch_unwind(AssertUnwindSafe(|| self.index(path, stamp)));
        read.unwrap_or_else(|_| Err(io::Error::other("met a fault in tooltrail")))
            .map_err(|error| error.to_string())
    }

    fn index(&self, path: &Path, stamp: Stamp) -> io::Result<Indexed> {
        let (input, is_kept) = source::decoded(path, CHUNK)?;
        let (mut feed, mut memory) = (Feed::new(0), Vec::new());
        source::introduce(path, &mut feed.log);
        let keep = |bytes: &[u8]| memory.extend_from_slice(if is_kept { bytes } else { &[] });
        pump::until(input, &mut feed, keep, |_, _| false)?;
        let agent = feed.agent().map_err(io::Error::other)?;
        // A fork's title is its first prompt of its own.
        if agent == Agent::Claude
            && feed.log.facts.title.is_none()
            && self.may_be_fork(path, &feed.log)
        {
            Family::of(path).mark_inherited(&mut feed);
        }
        let store: Box<dyn BodyStore> = match is_kept {
            true => Box::new(memory),
            false => Box::new(Window { file: File::open(path)?, held: RefCell::default() }),
        };
        let mut packer =
            Packer { open: Vec::with_capacity(BLOCK + BLOCK / 4), ..Packer::default() };
        passage::visit(&feed.log, &*store, |passage| packer.add(&passage))
            .map_err(io::Error::other)?;
        packer.close();
        let digest = Viewer::new(&Session::from(feed), Lang::En, false)
            .transcript_summary()
            .expect("a known agent");
        Ok(Indexed {
            path: path.to_owned(),
            key: key_of(path, stamp),
            digest,
            sieves: packer.sieves,
            blocks: packer.blocks,
        })
    }

    fn may_be_fork(&self, path: &Path, log: &Log) -> bool {
        let Some((folder, origin)) =
            path.parent().zip(log.origin()).filter(|_| log.facts.parent.is_none())
        else {
            return false;
        };
        let origins = lock(&self.origins).entry(folder.to_owned()).or_default().clone();
        let first = |path: PathBuf| source::probe(&path, |head| head.origin().is_some())?.origin();
        origins
            .get_or_init(|| transcripts(folder, 1).filter_map(first).collect())
            .iter()
            .filter(|&&other| other == origin)
            .count()
            > 1
    }
}

#[derive(Default)]
struct Packer {
    open: Vec<u8>,
    sieves: Vec<Vec<u8>>,
    blocks: Vec<Vec<u8>>,
}

impl Packer {
    fn add(&mut self, passage: &Passage<'_>) {
        postcard::to_io(passage, &mut self.open).expect("plain data");
        if self.open.len() >= BLOCK {
            self.close();
        }
    }

    fn close(&mut self) {
        if !self.open.is_empty() {
            let mut sifter = Sifter::new(self.open.len().min(BLOCK).max(self.open.len() / 4));
            passages(&self.open).for_each(|passage| sifter.add(passage.text));
            self.sieves.push(sifter.finish());
            let mut block = lz4_flex::compress_prepend_size(&self.open);
            block.shrink_to_fit();
            self.blocks.push(block);
            self.open.clear();
        }
    }
}

/// A store for bodies that are asked for in about the order of the file.
struct Window {
    file: File,
    /// The bytes last read, and where they start.
    held: RefCell<(u64, Vec<u8>)>,
}

impl BodyStore for Window {
    fn read(&self, _file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let (start, bytes) = &mut *self.held.borrow_mut();
        if range.start < *start || range.end > *start + bytes.len() as u64 {
            // Parallel calls have their inputs together, before all their outputs.
            *start = range.start.saturating_sub(CHUNK as u64 / 8);
            let (mut file, length) = (&self.file, (range.end - *start).max(CHUNK as u64));
            bytes.clear();
            bytes.reserve(length as usize);
            file.seek(SeekFrom::Start(*start))
                .and_then(|_| file.take(length).read_to_end(bytes))
                .or(Err(Stale))?;
        }
        let wanted = bytes.get((range.start - *start) as usize..(range.end - *start) as usize);
        wanted.map(|bytes| Cow::Owned(bytes.to_vec())).ok_or(Stale)
    }
}
