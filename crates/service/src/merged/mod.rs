//! The backend that shows the sessions of several machines as one list.
//!
//! Invariant: a session that several machines have belongs to one of them at a time, its *owner*. Only
//! the owner's copy is listed, searched, costed and sent commands.

mod backend;
mod calls;
mod list;
mod members;
mod outline;

pub use backend::MergedBackend;
