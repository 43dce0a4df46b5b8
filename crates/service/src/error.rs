//! What can go wrong. An error holds facts, and the command line adds the next step.

use std::io;

use tooltrail_core::blame::{AmbiguousCommit, NoSuchLine};
use tooltrail_core::body::Stale;
use tooltrail_runtime::Panic;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] tooltrail_store::Error),
    #[error(transparent)]
    Machine(#[from] tooltrail_machine::Error),
    #[error("no file or session is named `{0}`")]
    NotFound(String),
    /// What was asked for needs a transcript that has been deleted since the session was opened.
    #[error("This session's transcript is gone. What has not been loaded cannot be shown.")]
    Gone,
    /// The session has been read again, and its watchers have been told. The caller may ask again.
    #[error(transparent)]
    Changed(#[from] Stale),
    /// The file of a line that was asked about could not be read.
    #[error("cannot read {path}: {cause}")]
    ReadFile { path: String, cause: io::Error },
    #[error(transparent)]
    NoSuchLine(#[from] NoSuchLine),
    #[error(transparent)]
    AmbiguousCommit(#[from] AmbiguousCommit),
    #[error("only the user who runs the agents may do that")]
    NotOwner,
    /// It holds a machine's name. The backend's subscribers are told when it is worth asking again.
    #[error("still waiting for {0}")]
    Loading(String),
    /// `reason` ends with the next step.
    #[error("{machine} is offline. {reason}")]
    Offline { machine: String, reason: String },
    #[error("on {machine}: {message}")]
    OnOtherMachine { machine: String, message: String },
    #[error(transparent)]
    Panic(#[from] Panic),
}

impl Error {
    /// True if it lasts only until another machine or a database answers.
    pub fn is_about_connection(&self) -> bool {
        matches!(
            self,
            Self::Loading(_)
                | Self::Offline { .. }
                | Self::Store(tooltrail_store::Error::Database(_))
        )
    }

    /// True if the fault is in what was asked for, such as a date that cannot be read.
    pub fn is_invalid_query(&self) -> bool {
        matches!(self, Self::Store(tooltrail_store::Error::Query(_)))
    }
}
