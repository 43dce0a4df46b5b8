//! The backend for the sessions of another machine, which it asks over a link.
//!
//! Invariant: all that the far side sends is data. No path in it is opened here, and no command in it
//! is run. Nothing waits for a far side for longer than a stated time.

mod backend;
mod commands;
mod feed;
mod link;
mod list;
mod mirror;
mod mirrors;
mod queries;
mod supervisor;
mod views;

pub use backend::{RemoteBackend, RemoteConfig, RemoteFacts};
