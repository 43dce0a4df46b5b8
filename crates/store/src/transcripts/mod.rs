//! Where transcripts are kept. The store of the agents' own folders is in `tooltrail-machine`.

mod identity;
mod memory;
mod parts;
mod read_loop;
mod store;

pub use identity::{Names, TranscriptId, Version, names_in_plain_id};
pub use memory::MemoryStore;
pub use parts::PartsReader;
pub use read_loop::{probe, probe_feed, read_to_end, read_until};
pub use store::{
    Content, ListChange, Listing, Progress, ReadSeek, Related, SessionStore, SubAgent, TopListing,
    TranscriptReader, Watch,
};
