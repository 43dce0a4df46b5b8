//! Finds sessions on disk, follows them as they grow, and searches them.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Invariant: transcripts are only ever opened for reading.

mod activity;
pub mod asks;
mod branches;
mod catalog;
mod choices;
pub mod clock;
mod database;
mod error;
mod family;
mod follower;
mod git;
pub mod hooks;
mod hub;
mod index;
mod library;
pub mod links;
mod names;
mod open;
mod overview;
pub mod places;
mod platform;
mod process;
mod pump;
mod roots;
mod settings;
mod source;
mod stamp;
mod tracked;
mod vitals;

pub use activity::Activity;
pub use catalog::{find, newest};
pub use choices::ChoiceFile;
pub use error::Error;
pub use follower::{Follower, Signal};
pub use git::{Checkout, repository_of};
pub use hub::{Hub, Start};
pub use index::{Cache, check};
pub use library::{Indexing, Library, Problem, Snapshot};
pub use open::Open;
pub use overview::Overview;
pub use roots::{Root, Roots};
pub use settings::Settings;
pub use tooltrail_core::search::{Hit, Hits, Query, Snippet};
pub use tooltrail_redact::Mask;
pub use tracked::{Progress, Tracked};

/// What is guarded here stays usable after a panic elsewhere.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A name that nothing else has had, and that cannot be guessed.
pub fn random_id() -> String {
    format!("{:016x}", getrandom::u64().expect("the system gives random numbers"))
}
