//! The names of sessions and of people.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names a session, wherever its transcripts are kept.
///
/// The agent is no part of the key. A hosted session keeps its id when it is resumed in the agent
/// itself, and its links and read marks must go on working then.
#[derive(Clone, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct SessionKey {
    /// The machine that the session ran on. `None` is the machine of the backend that is asked.
    pub machine: Option<String>,
    pub id: String,
}

impl SessionKey {
    /// Reads a key as it stands in a list, a link or a stored file: `ID` or `MACHINE/ID`.
    /// Every text is a key, and displaying the key gives that text again.
    pub fn parse(text: &str) -> Self {
        match text.split_once('/') {
            Some((machine, id)) => Self { machine: Some(machine.to_owned()), id: id.to_owned() },
            None => Self { machine: None, id: text.to_owned() },
        }
    }
}

impl fmt::Display for SessionKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.machine {
            Some(machine) => write!(out, "{machine}/{}", self.id),
            None => out.write_str(&self.id),
        }
    }
}

/// The person on whose behalf something is done.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Principal {
    /// The user who runs the agents. Only they may send commands or install hooks.
    Owner,
    /// Someone else, by name, who may read the sessions.
    Member(String),
}
