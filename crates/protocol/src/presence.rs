//! What is known about the process of a session's agent.

use serde::{Deserialize, Serialize};

use crate::Millis;

/// The order matters: of two reports about one session, the greater one counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    #[default]
    Unknown,
    /// The process has ended. `noticed` is when it was first found missing.
    Gone { noticed: Millis },
    /// The process is running. `since` is when it opened the session.
    Alive { activity: Activity, since: Millis },
}

/// What a running agent says that it is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// The agent does not say. Only its transcript shows whether it is working.
    Unreported,
    /// It has just started or just become idle, and may still have records to write.
    Settling,
    /// It has been idle since this time, which is long enough to have written everything.
    Idle(Millis),
    Busy,
    /// It waits for a permission or an answer.
    Waiting,
}

impl Presence {
    pub fn is_alive(self) -> bool {
        matches!(self, Self::Alive { .. })
    }

    pub fn is_gone(self) -> bool {
        matches!(self, Self::Gone { .. })
    }

    pub fn activity(self) -> Option<Activity> {
        match self {
            Self::Alive { activity, .. } => Some(activity),
            Self::Unknown | Self::Gone { .. } => None,
        }
    }
}
