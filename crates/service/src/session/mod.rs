//! One session in memory, and the ways in which it is followed and shared.

mod agent_search;
mod follower;
mod loaded;
mod masked;
mod mirrored;
mod shared;
mod stream;

pub use agent_search::AgentSearch;
pub use follower::{Follower, POLL_EVERY};
pub use loaded::LoadedSession;
pub use masked::MaskedSession;
pub use mirrored::{AgentReport, MirrorSource, MirrorStatus};
pub use shared::{SessionWatch, SharedSession};
pub use stream::Stream;
