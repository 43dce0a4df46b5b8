//! The trait that every store of transcripts implements.

use std::borrow::Cow;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::time::SystemTime;

use tooltrail_core::body::Stale;
use tooltrail_core::feed::Feed;
use tooltrail_core::model::log::Log;
use tooltrail_core::session::Session;
use tooltrail_core::view::TranscriptSummary;
use tooltrail_runtime::Waker;

use super::identity::{Names, TranscriptId, Version};

/// A place that holds transcripts, as the bytes that their agents wrote.
pub trait SessionStore: Send + Sync {
    /// Starts listing every transcript. If `on_change` is given, it is called when the listing has
    /// changes to report.
    fn list(&self, on_change: Option<Waker>) -> Box<dyn Listing>;

    /// Lists the transcripts once. A store may leave out the sub-agents that it keeps in a folder
    /// for their session, and name that folder instead.
    fn list_top(&self) -> TopListing {
        let mut top = TopListing::default();
        for change in self.list(None).changes() {
            if let ListChange::Written(id, version) = change {
                top.transcripts.push((id, version));
            }
        }
        top
    }

    /// The transcripts in a folder that [`list_top`](Self::list_top) has named.
    fn list_below(&self, _folder: &TranscriptId) -> Vec<(TranscriptId, Version)> {
        Vec::new()
    }

    /// The newest transcript that has this session id in its name. The id is never used as a path.
    fn find(&self, session: &str) -> Option<TranscriptId>;

    fn names<'a>(&self, id: &'a TranscriptId) -> Names<'a>;

    /// Returns `None` if the transcript is not there.
    fn version(&self, id: &TranscriptId) -> Option<Version>;

    /// Returns true if the agent's own transcript has gone, and the store has only a copy of it.
    fn is_archived(&self, _id: &TranscriptId) -> bool {
        false
    }

    /// Adds to a new log what the store knows about the transcript apart from its records.
    fn prepare_log(&self, id: &TranscriptId, log: &mut Log) {
        log.facts.file_stem = Some(self.names(id).stem.to_owned());
    }

    /// Adds what has to wait until a session's own log has read the records that it has so far.
    fn finish_log(&self, _id: &TranscriptId, _log: &mut Log) {}

    /// The transcript's bytes as they are now, for reading it once.
    fn content(&self, id: &TranscriptId) -> io::Result<Content>;

    /// A reader for following the transcript as it grows. It fails when it is first used if the
    /// transcript is not there.
    fn reader(&self, id: &TranscriptId) -> Box<dyn TranscriptReader>;

    /// The text of the file called `name` in which the session `id` saved a long output. The name
    /// comes from a transcript, so it is only compared with those that exist.
    fn side_file(&self, _id: &TranscriptId, _name: &str) -> Option<String> {
        None
    }

    /// Finds what belongs to the session whose own transcript is `id`.
    fn related(&self, id: &TranscriptId) -> Box<dyn Related>;

    /// The transcripts of the sessions that are kept beside this one, which it may be a fork of.
    /// It is among them itself.
    fn neighbours(&self, id: &TranscriptId) -> Vec<TranscriptId>;

    /// When the transcript was first written, if the store knows.
    fn created(&self, id: &TranscriptId) -> Option<SystemTime>;

    /// `on_change` is called when a transcript that was added to the watch may have changed or
    /// gained a sub-agent. A store can miss changes, as on a network disk, so callers also poll.
    fn watch(&self, on_change: Waker) -> Box<dyn Watch>;
}

#[derive(Default)]
pub struct TopListing {
    pub transcripts: Vec<(TranscriptId, Version)>,
    /// The folders that were not searched, each after the id of the session that it would be for.
    pub folders: Vec<(String, TranscriptId)>,
}

/// The list of a store's transcripts, as one caller has been told of it.
pub trait Listing: Send {
    /// What has changed since the last call. The first call reports every transcript.
    fn changes(&mut self) -> Vec<ListChange>;

    /// The title that an agent keeps for a session outside its transcript.
    fn title_of(&self, _id: &TranscriptId, _transcript: &TranscriptSummary) -> Option<&str> {
        None
    }

    /// The places that could not be listed, each with the reason.
    fn failures(&self) -> Vec<(TranscriptId, String)> {
        Vec::new()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListChange {
    /// A transcript is new, or has another version.
    Written(TranscriptId, Version),
    Removed(TranscriptId),
    /// [`Listing::title_of`] may now give other titles.
    Titles,
}

pub enum Content {
    /// Any part can be read again later.
    Seekable(Box<dyn ReadSeek>),
    /// It can be read only once, as when it is being decompressed.
    Stream(Box<dyn Read>),
}

impl Content {
    pub fn into_stream(self) -> Box<dyn Read> {
        match self {
            Self::Seekable(content) => content,
            Self::Stream(content) => content,
        }
    }
}

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// What reading found. Of two results, the greater one says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Unchanged,
    Grew,
    /// Something that had been read was cut off or rewritten, so all must be read again.
    Replaced,
}

/// Reads one transcript, and later only what was appended to it.
pub trait TranscriptReader: Send + Sync {
    /// Returns true if [`catch_up`](Self::catch_up) may find something. It is cheap.
    fn has_changed(&self) -> bool;

    /// Gives `feed` what the transcript has gained since the last call. After
    /// [`Progress::Replaced`], the reader is of no further use.
    fn catch_up(&mut self, feed: &mut Feed) -> io::Result<Progress>;

    /// How many bytes have been fed.
    fn bytes_fed(&self) -> u64;

    /// Some of the bytes that have been fed.
    fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale>;

    /// When the transcript was last written, as of the last catch-up. It is `None` before the first
    /// one, and once the transcript has gone.
    fn modified(&self) -> Option<SystemTime>;
}

/// Finds what belongs to one session besides its own transcript.
pub trait Related: Send + Sync {
    /// The sub-agents' transcripts that no earlier call has returned.
    fn new_sub_agents(&mut self, session: &Session) -> Vec<SubAgent>;

    /// The newest transcript in which the session has gone on, if there is one. A store gives that
    /// transcript's bytes after those of the earlier ones, so it stands for the whole session.
    fn later_part(&mut self) -> Option<TranscriptId> {
        None
    }

    /// The title that the agent keeps outside the transcript, if it may have changed since the
    /// last call.
    fn new_title(&mut self, _session: &Session) -> Option<String> {
        None
    }
}

pub struct SubAgent {
    pub id: TranscriptId,
    /// Names for the sub-agent that are kept outside its transcript, such as the id of its call.
    pub agent_keys: Vec<String>,
}

/// Dropping a watch ends it.
pub trait Watch: Send {
    /// Returns true if the transcript was not watched until now. What was written before that has
    /// not been reported, so the caller should read again.
    fn add(&mut self, id: &TranscriptId) -> bool;
}
