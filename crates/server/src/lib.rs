//! Serves the page, and the routes under `/api` that it uses.
//!
//! This crate is internal to tooltrail and changes without notice. Its routes are kept in later
//! releases.
//!
//! Invariant: all data is under `/api/` and needs the token. A request names a session by its key
//! and a part by number, so nothing in it ever becomes a path.

mod app;
mod connections;
mod guard;
mod readers_api;
mod routes;
mod samples;
mod server;
mod streams;

pub use readers_api::ReadersApi;
pub use routes::page as page_routes;
pub use samples::{DEMO, Gallery};
pub use server::{Config, DEFAULT_PORT, ListenError, Server, serve};
