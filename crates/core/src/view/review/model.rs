//! The review of a turn or a session: its facts, and those facts in words.

use serde::{Deserialize, Serialize};

use crate::diff::Counts;
use crate::review::{CheckKind, CheckOutcome, FileChange, FlagKind, WorkVerdict};
use crate::session::CallId;

#[derive(Clone, Debug, Default, Hash)]
pub struct Review {
    pub verdict: Option<VerdictChip>,
    /// What to draw. A section with nothing to tell is left out.
    pub sections: Vec<Section>,
    /// For a verdict of failed or stale, a prompt for the agent that names the evidence.
    pub follow_up: Option<String>,
    pub checks: Vec<CheckHistory>,
    pub files: Vec<ReviewedFile>,
    pub commits: Vec<ReviewedCommit>,
    pub flags: Vec<ReviewedFlag>,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct VerdictChip {
    pub verdict: WorkVerdict,
    /// `Checks failed`.
    pub label: String,
    pub tone: Tone,
}

/// How a surface colours a fact. The words say the same without it.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

#[derive(Clone, Debug, Hash)]
pub struct Section {
    pub topic: Topic,
    /// `Checks`.
    pub heading: String,
    pub lines: Vec<ReviewLine>,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Checks,
    Changed,
    Git,
    LookAt,
}

/// Pieces of text that are drawn one after the other. What sets them apart is in pieces too.
pub type ReviewLine = Vec<Fact>;

/// A piece of text, such as `41 tests passed`.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Fact {
    pub text: String,
    pub tone: Tone,
    /// It is a command, a path or an id, and is drawn as code.
    pub is_code: bool,
    /// The call that shows it to be true.
    pub call: Option<CallId>,
    /// The whole path of the changed file that it names.
    pub file: Option<String>,
}

/// The runs of one check.
#[derive(Clone, Debug, Hash)]
pub struct CheckHistory {
    pub kind: CheckKind,
    /// As it was last written.
    pub command: String,
    /// That of its last run.
    pub outcome: CheckOutcome,
    pub is_stale: bool,
    /// A later run of more has taken its place, so the verdict does not rest on it.
    pub is_covered: bool,
    /// Oldest first.
    pub runs: Vec<CallId>,
}

#[derive(Clone, Debug, Hash)]
pub struct ReviewedFile {
    pub path: String,
    /// The path from the session's folder.
    pub label: String,
    pub is_in_project: bool,
    pub change: FileChange,
    /// A command made one of its changes.
    pub is_by_command: bool,
    pub counts: Option<Counts>,
    /// The last call that changed it.
    pub call: CallId,
}

#[derive(Clone, Debug, Hash)]
pub struct ReviewedCommit {
    pub id: Option<String>,
    pub subject: String,
    pub is_pushed: bool,
    /// It was amended, or the branch was reset to before it.
    pub is_replaced: bool,
    /// The folder that it was made in.
    pub folder: String,
    pub call: CallId,
}

#[derive(Clone, Debug, Hash)]
pub struct ReviewedFlag {
    pub kind: FlagKind,
    pub text: String,
    pub call: CallId,
}

impl Fact {
    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Plain, is_code: false, call: None, file: None }
    }

    pub(super) fn of_call(text: String, tone: Tone, call: CallId) -> Self {
        Self { text, tone, is_code: false, call: Some(call), file: None }
    }

    pub(super) fn code(text: String, call: CallId) -> Self {
        Self { text, tone: Tone::Plain, is_code: true, call: Some(call), file: None }
    }
}

impl VerdictChip {
    pub fn new(verdict: WorkVerdict, words: &crate::words::Words) -> Self {
        let tone = match verdict {
            WorkVerdict::Passed => Tone::Good,
            WorkVerdict::Failed => Tone::Bad,
            WorkVerdict::Stale => Tone::Warning,
            WorkVerdict::Unknown | WorkVerdict::NotRun => Tone::Plain,
        };
        Self { verdict, label: words.say(&format!("work-verdict.{}", verdict.key())), tone }
    }
}
