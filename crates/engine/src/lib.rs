//! Finds sessions on disk and follows them as they grow.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Invariant: transcripts are only ever opened for reading.

mod catalog;
mod error;
mod family;
mod pump;
mod roots;
mod source;
mod tracked;
mod wake;

pub use catalog::{find, newest};
pub use error::Error;
pub use roots::Roots;
pub use tracked::{Progress, Tracked};
