//! A search of all sessions: what is asked for, and what is found.

mod hits;
mod query;

pub use hits::{Hit, Hits, Snippet};
pub use query::Query;
