//! The states of calls, and of turns, sessions and sub-agents.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Hash, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    /// Its input is still arriving.
    Streaming,
    Running,
    /// It needs an answer from the user.
    Waiting,
    Success,
    Error,
    /// The user rejected or stopped it. This is not a failure.
    Cancelled,
    /// Its turn ended without a result.
    Interrupted,
}

impl CallState {
    /// True if the call has not ended.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Streaming | Self::Running | Self::Waiting)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Blocked,
    Success,
    Error,
    Cancelled,
    Interrupted,
}

impl Status {
    /// True if the turn, session or sub-agent has not ended.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Running | Self::Blocked)
    }

    /// The name by which its messages are looked up in `words`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Blocked => "blocked",
            Self::Success => "success",
            Self::Error => "error",
            Self::Cancelled => "cancelled",
            Self::Interrupted => "interrupted",
        }
    }
}

/// What the host knows of the agent's process, whether that works or is idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AgentLife {
    #[default]
    Unknown,
    Ended,
    Running,
}

/// How a call, a turn or a sub-agent ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It did its work.
    #[default]
    Success,
    /// It failed.
    Error,
    /// The user rejected or stopped it.
    Cancelled,
    /// It was cut off.
    Interrupted,
}

impl From<Ending> for CallState {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Success => Self::Success,
            Ending::Error => Self::Error,
            Ending::Cancelled => Self::Cancelled,
            Ending::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Ending> for Status {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Success => Self::Success,
            Ending::Error => Self::Error,
            Ending::Cancelled => Self::Cancelled,
            Ending::Interrupted => Self::Interrupted,
        }
    }
}
