//! A request that waits for the user. A transcript does not hold it, so the host supplies it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Hash)]
pub struct Ask {
    /// The agent's own words for rejecting and approving.
    pub labels: Option<[String; 2]>,
    /// Further ways to approve, such as "always allow".
    pub options: Vec<String>,
    /// It is false where the session is only observed.
    pub answerable: bool,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    /// Approves a call or a plan, in one of the further ways if `option` says so.
    Approve { option: Option<usize> },
    /// Rejects a call, or sends a plan back.
    Reject { reason: String },
    /// One reply for each question.
    Replies { replies: Vec<Reply> },
}

/// With no choice and no text, the question was skipped.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Reply {
    pub choices: Vec<usize>,
    pub text: String,
}
