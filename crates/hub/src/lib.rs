//! A team's server. It is the same page, on sessions that members' machines have sent to PostgreSQL.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Invariant: a node keeps nothing that is not in the database, so any node can take any request, and
//! can be stopped at any moment.

pub mod database;
mod error;
mod http;
mod node;
pub mod stores;

pub use error::Error;
pub use http::{Config, DEFAULT_PORT, OidcConfig, Server};
