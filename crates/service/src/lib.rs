//! The [`Backend`]: all that a surface can see and do.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! [`LocalBackend`] joins three stores and a machine. Given those of this computer it is the real
//! thing, and given those in memory it is a [`MemoryBackend`]. A [`RemoteBackend`] asks the tooltrail
//! of another machine, and a [`MergedBackend`] shows several backends as one.
//!
//! Invariant: nothing here knows a path, an agent's format, or how anything is drawn.

mod activity;
mod backend;
mod calls;
mod digest;
mod error;
mod far_side;
mod feed;
mod list;
mod local;
mod memory;
mod merged;
mod messages;
mod remote;
mod session;
mod start;
mod suggestions;
mod usage;
mod views;

pub use activity::ActiveSessions;
pub use backend::Backend;
pub use calls::{CallQuery, VisitCalls};
pub use digest::{DigestQuery, LiveDigest};
pub use error::Error;
pub use far_side::serve_link;
pub use feed::{Feed, SessionFeed};
pub use list::SessionList;
pub use local::{LocalBackend, Parts, count_work};
/// What a backend in another crate is built from.
pub mod building {
    pub use crate::local::{
        LoadedViews, OpenSessions, Reader, Snapshot, Transcripts, Troubles, arranged,
        sessions_matching, tally_usage, visit_calls,
    };
    pub use crate::session::{MirrorSource, MirrorStatus};
}
pub use memory::MemoryBackend;
pub use merged::MergedBackend;
pub use messages::{Extent, NearDetails, Purpose};
pub use remote::{RemoteBackend, RemoteConfig, RemoteFacts};
pub use session::{
    AgentReport, AgentSearch, Follower, GrowingMask, LoadedSession, MaskedFile, MaskedPart,
    MaskedSession, SessionWatch, SharedSession, Stream, Unmaskable,
};
pub use start::Start;
pub use usage::{local_time, usage_filter};
pub use views::{MaskInput, SessionViews};
// These are the types of the lower layers that appear in this crate's functions.
pub use tooltrail_machine::HookOffer;
pub use tooltrail_machine::asks::{PendingAsks, UserCommand};
pub use tooltrail_store::{IndexProgress, Progress};
