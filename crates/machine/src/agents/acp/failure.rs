//! Why hosting an agent has failed.

use std::io;

use agent_client_protocol_schema::ProtocolVersion;
use serde_json::Value;

use crate::error::Error;

/// Each text follows the agent's name in a sentence.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("could not be started: {0}")]
    Spawn(io::Error),
    #[error("could not be hosted: {0}")]
    Io(#[from] io::Error),
    #[error("speaks version {theirs} of the protocol, not {ours}")]
    OtherVersion { theirs: Value, ours: ProtocolVersion },
    #[error("refused to start a session: {0}")]
    SessionRefused(String),
    #[error("refused to start a session: {}. {advice}", .why.trim_end_matches('.'))]
    NotSignedIn { why: String, advice: String },
    #[error("could not sign in: {}. {advice}", .why.trim_end_matches('.'))]
    SignInFailed { why: String, advice: String },
    #[error("did not give its session an id")]
    NoSessionId,
    #[error("ended before it had started a session")]
    EndedEarly,
    #[error("ended with {0}")]
    Ended(std::process::ExitStatus),
}

impl Failure {
    pub fn of_agent(self, name: &str) -> Error {
        let name = name.to_owned();
        let why = self.to_string();
        if matches!(self, Self::NotSignedIn { .. } | Self::SignInFailed { .. }) {
            Error::SignIn { name, why }
        } else {
            Error::Agent { name, why }
        }
    }
}
