//! The search of all sessions.

mod pane;
mod searcher;

pub use pane::Search;
