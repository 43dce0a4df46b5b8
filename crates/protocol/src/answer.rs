//! What a person says to an ask.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    /// Approves a call or a plan. `option` is the index of one of the ask's further options.
    Approve { option: Option<usize> },
    /// Rejects a call or a form, or sends a plan back. `option` is the index of one of the ask's
    /// `rejection_options`.
    Reject {
        reason: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(optional))]
        option: Option<usize>,
    },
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

impl Answer {
    /// A rejection of this one request. The reason may be empty.
    pub fn rejection(reason: &str) -> Self {
        Self::Reject { reason: reason.to_owned(), option: None }
    }
}

impl Reply {
    pub fn is_skipped(&self) -> bool {
        self.choices.is_empty() && self.text.trim().is_empty()
    }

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
