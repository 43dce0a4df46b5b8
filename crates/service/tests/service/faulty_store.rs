//! A store whose readers panic on demand.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use tooltrail_core::body::Stale;
use tooltrail_core::feed::Feed;
use tooltrail_runtime::Waker;
use tooltrail_store::{
    Content, Listing, MemoryStore, Names, Progress, Related, SessionStore, TranscriptId,
    TranscriptReader, Version, Watch,
};

#[derive(Clone, Default)]
pub struct FaultyStore {
    pub inner: MemoryStore,
    pub panics: Arc<AtomicBool>,
}

impl SessionStore for FaultyStore {
    fn list(&self, on_change: Option<Waker>) -> Box<dyn Listing> {
        self.inner.list(on_change)
    }

    fn find(&self, session: &str) -> Option<TranscriptId> {
        self.inner.find(session)
    }

    fn names<'a>(&self, id: &'a TranscriptId) -> Names<'a> {
        self.inner.names(id)
    }

    fn version(&self, id: &TranscriptId) -> Option<Version> {
        self.inner.version(id)
    }

    fn content(&self, id: &TranscriptId) -> io::Result<Content> {
        self.inner.content(id)
    }

    fn reader(&self, id: &TranscriptId) -> Box<dyn TranscriptReader> {
        Box::new(FaultyReader { inner: self.inner.reader(id), panics: self.panics.clone() })
    }

    fn related(&self, id: &TranscriptId) -> Box<dyn Related> {
        self.inner.related(id)
    }

    fn neighbours(&self, id: &TranscriptId) -> Vec<TranscriptId> {
        self.inner.neighbours(id)
    }

    fn created(&self, id: &TranscriptId) -> Option<SystemTime> {
        self.inner.created(id)
    }

    fn watch(&self, on_change: Waker) -> Box<dyn Watch> {
        self.inner.watch(on_change)
    }
}

struct FaultyReader {
    inner: Box<dyn TranscriptReader>,
    panics: Arc<AtomicBool>,
}

impl TranscriptReader for FaultyReader {
    fn has_changed(&self) -> bool {
        self.inner.has_changed()
    }

    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress> {
        assert!(!self.panics.load(Ordering::SeqCst), "a fault in a reader");
        self.inner.catch_up(feed)
    }

    fn bytes_fed(&self) -> u64 {
        self.inner.bytes_fed()
    }

    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.inner.read(range)
    }

    fn modified(&self) -> Option<SystemTime> {
        self.inner.modified()
    }
}
