//! What a person can tell an agent, and what the agent can be told.

use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Surface};

/// Something that a person tells the agent of one session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Answer {
        ask: String,
        answer: Answer,
        from: Surface,
    },
    /// A follow-up prompt.
    Prompt {
        text: String,
    },
    /// Stops the current turn.
    Stop,
}

/// The commands that a session's agent accepts now, besides answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Capabilities {
    pub prompt: bool,
    pub stop: bool,
}

/// Why a command was not carried out, or is not known to have been.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// The session has no such open ask, or the ask does not offer that answer.
    AskClosed,
    /// The agent does not accept that command now.
    NotAccepted,
    /// The turn was not stopped, or not all that it had started has ended.
    NotStopped,
    /// The agent did not respond in time, so the command was not sent.
    Unreachable,
    /// The command was sent, and the agent has not said what became of it. It may still take effect,
    /// so it must not be sent again without the user's word.
    Unconfirmed,
    /// The session is someone else's.
    NotOwner,
}

impl Command {
    /// The refusal to report if the agent does not accept this command.
    pub fn refusal(&self) -> Refusal {
        match self {
            Self::Answer { .. } => Refusal::AskClosed,
            Self::Prompt { .. } => Refusal::NotAccepted,
            Self::Stop => Refusal::NotStopped,
        }
    }
}

impl Capabilities {
    pub const NONE: Self = Self { prompt: false, stop: false };
}
