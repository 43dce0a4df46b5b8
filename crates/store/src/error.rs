//! What can go wrong. An error holds facts, and the command line adds the next step.

use std::io;
use std::path::PathBuf;

use tooltrail_core::Unreadable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database cannot be used: {0}")]
    Database(String),
    #[error("cannot read {name}: {cause}")]
    ReadTranscript { name: String, cause: io::Error },
    #[error("{name} {why}")]
    NotATranscript { name: String, why: Unreadable },
    /// A file of settings or preferences could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// A file of settings or preferences has a mistake in it.
    #[error("{}, line {line}: {mistake}", path.display())]
    Invalid { path: PathBuf, line: usize, mistake: String },
    #[error("{} was written by a newer tooltrail", .0.display())]
    Newer(PathBuf),
    #[error("only this machine's user has preferences here")]
    NotOwner,
    /// A search has a pattern or a date that is not valid.
    #[error("{0}")]
    Query(String),
}
