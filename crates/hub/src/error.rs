//! What can go wrong on a hub.

use std::error::Error as _;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the database cannot be used: {0}")]
    Database(String),
    #[error("the database is of a later tooltrail, with schema {0}. Upgrade tooltrail")]
    NewerSchema(i32),
    /// The token is missing, unknown, expired or revoked.
    #[error("This needs a member's token, in the header `Authorization: Bearer TOKEN`")]
    Unauthorized,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("The hub's copy is not as this push expects")]
    OutOfStep,
    #[error("{0}")]
    NotWanted(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooFast(String),
    #[error("The sign-in provider cannot be used: {0}")]
    Provider(String),
}

impl From<postgres::Error> for Error {
    fn from(error: postgres::Error) -> Self {
        // The details of the server's own errors may quote a row, so only the message is kept.
        let cause = match error.as_db_error() {
            Some(servers) => Some(servers.message().to_owned()),
            None => error.source().map(ToString::to_string),
        };
        Self::Database(cause.map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}")))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Database(format!("a value cannot be encoded or read: {error}"))
    }
}

impl From<Error> for tooltrail_store::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Database(cause) => Self::Database(cause),
            other => Self::Database(other.to_string()),
        }
    }
}
