//! Finds sessions on disk and follows them as they grow.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Invariant: transcripts are only ever opened for reading.

mod catalog;
mod error;
mod family;
mod follower;
mod git;
mod listing;
mod process;
mod pump;
mod roots;
mod source;
mod tracked;

pub use catalog::{find, id_of, newest, path_of};
pub use error::Error;
pub use follower::{Follower, Signal};
pub use git::Checkout;
pub use listing::{Listed, Listing};
pub use roots::Roots;
pub use tracked::{Progress, Tracked};
