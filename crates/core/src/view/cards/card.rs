//! The parts of a card: its head, its body and its footer.

use serde::{Deserialize, Serialize};

use super::content::{Cell, CheckFailure, FileDiff, Hit, Plan, Question, Todo};
use crate::ask::AskKind;
use crate::diff::Counts;
use crate::state::CallState;
use crate::view::ImageView;

#[derive(Clone, Debug)]
pub struct Card {
    /// What the agent recorded. A surface draws [`drawn_state`](Self::drawn_state).
    pub state: CallState,
    /// True if a check in the call failed, whatever its state.
    pub has_failed_check: bool,
    /// What a failed check's card shows first. It is `None` if the output does not say what failed.
    pub check_failure: Option<CheckFailure>,
    pub head: Head,
    /// The head of the one-line form, which a sub-agent's list uses.
    pub row: Head,
    /// `Canceled`, `Waiting for you`, `exit 2` or `1 of 41 tests failed`.
    pub status: Option<String>,
    pub counts: Option<Counts>,
    pub duration: Option<String>,
    /// Why it failed or was rejected, if the body does not say.
    pub reason: Option<String>,
    /// Diffs, failures and running calls start open.
    pub starts_open: bool,
    pub images: Vec<ImageView>,
    pub body: CardBody,
    pub footer: Option<Footer>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Head {
    pub title: String,
    pub subtitle: Option<String>,
}

#[derive(Clone, Debug)]
pub enum CardBody {
    Command {
        /// It is empty for a call to a command that is already running.
        command: String,
        /// What the agent says that the command is for.
        description: Option<String>,
        output: String,
    },
    Cell(Cell),
    /// A code-mode script. The calls that it made have cards of their own.
    Script {
        code: String,
        output: String,
    },
    Diff(Vec<FileDiff>),
    Search {
        heading: String,
        hits: Vec<Hit>,
    },
    Thinking(String),
    Todo(Vec<Todo>),
    Plan(Plan),
    Question {
        questions: Vec<Question>,
        /// All the replies on one line, once they have been given.
        answers: Option<String>,
    },
    Mcp {
        output: String,
        is_json: bool,
    },
    /// A sub-agent. Its work is [`Viewer::nested`](crate::view::Viewer::nested).
    Agent {
        name: Option<String>,
        /// It is empty if the work ends in a reply, which is then the result.
        result: String,
    },
    Generic {
        output: String,
        /// The output may be all that tells what the call did, as for a tool that is not known.
        is_telling: bool,
    },
}

/// The foot of a card that has an ask.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Footer {
    pub status: Option<String>,
    /// True if the ask still waits for an answer.
    pub open: bool,
    /// Why the agent asks, and the rest of the input.
    pub details: Vec<String>,
    /// What was chosen, and where.
    pub outcome: Option<String>,
    pub controls: Option<Controls>,
}

/// The labels of the buttons that answer an ask.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Controls {
    /// The id of the ask that they answer.
    pub ask: String,
    pub kind: AskKind,
    pub reject: String,
    pub approve: String,
    /// False if only the `options` approve, so that `approve` must not be offered.
    pub has_plain_approval: bool,
    /// Ways to approve that also cover later requests.
    pub options: Vec<String>,
    /// Ways to reject that also cover later requests.
    pub rejection_options: Vec<String>,
}

impl CardBody {
    /// The command or the code that the call ran. It is what a reader copies as the call's input.
    pub fn code(&self) -> Option<&str> {
        let code = match self {
            Self::Command { command, .. } => command,
            Self::Cell(cell) => &cell.code,
            Self::Script { code, .. } => code,
            Self::Diff(_)
            | Self::Search { .. }
            | Self::Thinking(_)
            | Self::Todo(_)
            | Self::Plan(_)
            | Self::Question { .. }
            | Self::Mcp { .. }
            | Self::Agent { .. }
            | Self::Generic { .. } => return None,
        };
        (!code.is_empty()).then_some(code)
    }
}

impl Head {
    /// An empty subtitle counts as none.
    pub(super) fn new(title: String, subtitle: Option<String>) -> Self {
        Self { title, subtitle: subtitle.filter(|text| !text.is_empty()) }
    }
}

impl Card {
    pub(super) fn new(state: CallState, head: Head, body: CardBody) -> Self {
        let starts_open =
            state.is_open() || state == CallState::Error || matches!(body, CardBody::Diff(_));
        Self {
            state,
            has_failed_check: false,
            check_failure: None,
            row: head.clone(),
            head,
            status: None,
            counts: None,
            duration: None,
            reason: None,
            starts_open,
            images: Vec::new(),
            body,
            footer: None,
        }
    }

    /// The state whose mark and colours the card has. A failed check makes it an error.
    pub fn drawn_state(&self) -> CallState {
        if self.has_failed_check { CallState::Error } else { self.state }
    }

    /// Returns `None` unless the card has an ask that can be answered here.
    pub fn controls(&self) -> Option<&Controls> {
        self.footer.as_ref()?.controls.as_ref()
    }
}
