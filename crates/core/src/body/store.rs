//! Where the bytes of a stored body are read from.

use std::borrow::Cow;
use std::ops::Range;

use crate::json::Json;

/// Gives back bytes that a session was fed. The host supplies it, because the core does no I/O.
pub trait BodyStore {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale>;

    /// The text of a file in which the agent saved a long output, if the host can read it.
    fn side_file(&self, _name: &str) -> Option<String> {
        None
    }
}

/// The bytes of a body are gone, or differ from those that were first read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the transcript changed while it was being read")]
pub struct Stale;

/// The store of a single file held in memory.
impl BodyStore for Vec<u8> {
    fn read(&self, _file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.get(range.start as usize..range.end as usize).map(Cow::Borrowed).ok_or(Stale)
    }
}

/// A store with no bytes, for reading bodies that hold their own text.
pub(crate) struct EmptyStore;

impl BodyStore for EmptyStore {
    fn read(&self, _file: usize, _range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        Err(Stale)
    }
}

/// The store for the bodies inside one record, while that record is being read.
pub(crate) struct RecordStore<'a>(pub Json<'a>);

impl BodyStore for RecordStore<'_> {
    fn read(&self, _file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let record_offset = self.0.position().ok_or(Stale)?.offset;
        let start = range.start.checked_sub(record_offset).ok_or(Stale)? as usize;
        let end = start + (range.end - range.start) as usize;
        self.0.raw().as_bytes().get(start..end).map(Cow::Borrowed).ok_or(Stale)
    }
}
