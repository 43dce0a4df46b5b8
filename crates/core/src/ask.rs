//! A request that waits for the user. A transcript does not hold it, so the host supplies it.

use serde::{Deserialize, Serialize};

use crate::json::Json;

/// What stands before a follow-up prompt in Claude Code, which stores it as a task's notification.
pub const FOLLOW_UP: &str = "The user sent a follow-up:";
/// What a model is told of a rejection, before any reason. pi has no mark of its own for one.
pub const REJECTED: &str = "The user rejected this call.";

#[derive(Clone, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
pub struct Ask {
    /// It is never used again, so an answer cannot reach another ask.
    pub id: String,
    pub kind: AskKind,
    /// The tool, and its input as JSON. Where that is all that is known, they make a card of their own.
    pub name: String,
    pub input: String,
    /// The agent's id for the call.
    pub call: Option<String>,
    /// That call's own card would not show just what is asked.
    pub stands_alone: bool,
    /// Why the agent asks.
    pub note: Option<String>,
    /// The agent's own words for rejecting and approving.
    pub labels: Option<[String; 2]>,
    /// Further ways to approve, such as "always allow".
    pub options: Vec<ApprovalOption>,
    pub stage: AskStage,
}

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AskKind"))]
#[serde(rename_all = "snake_case")]
pub enum AskKind {
    #[default]
    Permission,
    Question,
    Plan,
}

#[derive(Clone, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AskStage {
    #[default]
    Open,
    /// It waits, but only the agent's own prompt can answer it.
    Observed,
    Answered(Answer, Surface),
    /// The agent's own prompt has taken it, or the agent has gone.
    Withdrawn,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Page,
    Terminal,
    Telegram,
}

/// The name of a further way to approve.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalOption {
    /// The agent's own words.
    Named(String),
    /// A rule, or the start of a command, that is kept for good.
    Always(String),
    /// The same, until the session ends.
    ForSession(String),
    /// The same request again, until the session ends.
    Again,
    Folders(String),
    Edits,
}

/// What an agent takes besides answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Capabilities {
    pub prompt: bool,
    pub stop: bool,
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
#[derive(Clone, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Reply {
    pub choices: Vec<usize>,
    pub text: String,
}

impl Ask {
    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, AskStage::Open | AskStage::Observed)
    }

    /// Whether it is open, and `answer` is one of those that it offers.
    pub fn accepts(&self, answer: &Answer) -> bool {
        let input = crate::json::Document::parse(&self.input);
        let questions = || input.root().get("questions").items();
        let fits = |(question, reply): (Json<'_>, &Reply)| {
            reply.labels(question).len() == reply.choices.len()
                && (reply.choices.len() < 2 || question.get("multiSelect").is_true())
        };
        self.stage == AskStage::Open
            && match (self.kind, answer) {
                (AskKind::Permission | AskKind::Plan, Answer::Approve { option }) => {
                    option.is_none_or(|option| option < self.options.len())
                }
                (AskKind::Permission | AskKind::Plan, Answer::Reject { .. }) => true,
                (AskKind::Question, Answer::Replies { replies }) => {
                    replies.len() == questions().count() && questions().zip(replies).all(fits)
                }
                (AskKind::Question, Answer::Approve { .. } | Answer::Reject { .. })
                | (AskKind::Permission | AskKind::Plan, Answer::Replies { .. }) => false,
            }
    }
}

impl Reply {
    /// The labels of the options that it chooses.
    pub fn labels(&self, question: Json<'_>) -> Vec<String> {
        let chosen =
            self.choices.iter().filter_map(|&index| question.get("options").items().nth(index));
        chosen.map(|option| option.get("label").or(option).text().into_owned()).collect()
    }

    /// `Red, Blue (note)`, or `None` if the question was skipped.
    pub fn worded(&self, question: Json<'_>) -> Option<String> {
        self.worded_with(self.labels(question))
    }

    pub(crate) fn worded_with(&self, labels: Vec<String>) -> Option<String> {
        match (&*labels.join(", "), self.text.trim()) {
            ("", "") => None,
            (only, "") | ("", only) => Some(only.to_owned()),
            (labels, note) => Some(format!("{labels} ({note})")),
        }
    }
}

/// What a model is told of a rejection.
pub fn rejection(reason: &str) -> String {
    format!("{REJECTED} {}", reason.trim()).trim_end().to_owned()
}
