//! What can go wrong. These hold facts; a surface adds the next step.

use std::io;
use std::path::PathBuf;

use tooltrail_core::Unreadable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {name}: {cause}")]
    Io { name: String, cause: io::Error },
    #[error("{name} {why}")]
    Unreadable { name: String, why: Unreadable },
    #[error("no file or session is named `{0}`")]
    NotFound(String),
    #[error("{} sessions start with `{prefix}`", ids.len())]
    Ambiguous { prefix: String, ids: Vec<String> },
    #[error("found no sessions of Claude Code, Codex or pi")]
    NoSessions { searched: Vec<PathBuf> },
}
