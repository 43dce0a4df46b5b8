//! What a person says to an ask.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    /// Approves a call or a plan. `option` is the index of one of the ask's further options.
    Approve { option: Option<usize> },
    /// Rejects a call, or sends a plan back.
    Reject { reason: String },
    /// One reply for each question.
    Replies { replies: Vec<Reply> },
}

/// The reply to one question. With no choice and no text, the question was skipped.
#[derive(Clone, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Reply {
    /// The indexes of the chosen options.
    pub choices: Vec<usize>,
    pub text: String,
}

/// Where an answer was given.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Page,
    Terminal,
    Telegram,
}

impl Reply {
    /// The reply as `Red, Blue (typed text)`, given the labels of the options that it chooses.
    /// Returns `None` if the question was skipped.
    pub fn to_text(&self, labels: &[String]) -> Option<String> {
        match (labels.join(", ").as_str(), self.text.trim()) {
            ("", "") => None,
            (only, "") | ("", only) => Some(only.to_owned()),
            (labels, typed) => Some(format!("{labels} ({typed})")),
        }
    }
}
