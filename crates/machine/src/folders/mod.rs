//! The store of transcripts that the agents' own folders make up.

mod find;
mod listing;
mod naming;
mod related;
mod roots;
mod scan;
mod side_files;
mod skipped;
mod store;
mod titles;
mod watch;

pub use store::AgentFolders;
