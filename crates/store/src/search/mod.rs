//! Searches all sessions.

mod matcher;
mod scan;

pub use matcher::Matcher;
pub use scan::{SearchedSession, search};
