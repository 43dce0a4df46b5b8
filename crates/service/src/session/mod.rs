//! One session in memory, and the ways in which it is followed and shared.

mod agent_search;
mod follower;
mod growing_mask;
mod loaded;
mod masked;
mod mirrored;
mod secret_search;
mod shared;
mod split_secrets;
mod stream;

pub use agent_search::AgentSearch;
pub use follower::{Follower, POLL_EVERY};
pub use growing_mask::{GrowingMask, MaskedFile, MaskedPart, Unmaskable};
pub use loaded::LoadedSession;
pub use masked::MaskedSession;
pub use mirrored::{AgentReport, MirrorSource, MirrorStatus};
pub use shared::{SessionWatch, SharedSession};
pub use stream::Stream;
