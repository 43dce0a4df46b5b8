//! All of the hub's SQL, apart from that of its stores.
//!
//! Invariant: a value from a request reaches a query only as a parameter.

pub mod accounts;
mod changes;
mod connection;
pub mod deleting;
mod migrations;
pub mod orders;
pub mod pushing;
mod rights;
pub mod sessions;

pub use changes::Change;
pub use connection::{Database, Writing};
