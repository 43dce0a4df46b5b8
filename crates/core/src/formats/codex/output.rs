//! Reads a Codex call's output. There is no error flag: the text is all there is to go by.

use super::messages;
use crate::body;
use crate::event::Outcome;
use crate::json::{Document, Json};
use crate::state::Ending;

const DECLINED: &[&str] = &["aborted", "exec command rejected", "patch rejected"];
const FAILED: &[&str] = &[
    "apply_patch verification failed",
    "collab spawn failed",
    "exec_command failed",
    "execution error",
    "failed ",
    "Script failed",
    "unsupported call",
    "write_stdin failed",
];
const HEADER_STARTS: &[&str] = &["Exit code: ", "Chunk ID: ", "Command: ", "Wall time", "Script "];

/// An output, taken out of the envelope that its tool puts around it.
#[derive(Default)]
pub struct Output {
    pub text: String,
    pub ending: Ending,
    pub exit: Option<i32>,
    pub seconds: Option<f64>,
    /// The process or script had not ended yet.
    pub running: bool,
    /// The number by which later calls name that process.
    pub process: Option<u64>,
}

impl Output {
    pub fn of(value: Json<'_>) -> Self {
        let whole = body::content(value.get("content").or(value));
        Self::from_json(&whole).unwrap_or_else(|| Self::from_text(&whole))
    }

    /// The envelope of the `shell` tool, or of a command whose result a script printed.
    pub fn from_json(whole: &str) -> Option<Self> {
        let document = Document::parse(if whole.starts_with('{') { whole } else { "" });
        let root = document.root();
        let facts = root.get("metadata").or(root);
        let seconds = facts.any(&["duration_seconds", "wall_time_seconds"]).number();
        let exit = facts.get("exit_code").number();
        let text =
            root.get("output").str().filter(|_| exit.is_some() || seconds.is_some())?.into_owned();
        Some(Self {
            text,
            ending: Ending::Success,
            exit,
            seconds,
            running: exit.is_none(),
            process: root.get("session_id").number(),
        })
    }

    fn from_text(whole: &str) -> Self {
        let starts = |starts: &[&str]| starts.iter().any(|start| whole.starts_with(start));
        let split = whole.split_once("\nOutput:").filter(|_| starts(HEADER_STARTS));
        let (header, text) = split.unwrap_or(("", whole));
        let field = |name: &str| header.lines().rev().find_map(|line| line.strip_prefix(name));
        let stopped =
            whole.starts_with("Wall time") && whole.lines().nth(1) == Some("aborted by user");
        let ending = match () {
            () if starts(DECLINED) || stopped => Ending::Cancelled,
            () if starts(FAILED) && text.contains("rejected by user") => Ending::Cancelled,
            () if starts(FAILED) => Ending::Error,
            () => Ending::Success,
        };
        let seconds = field("Wall time")
            .and_then(|time| time.split([':', ' ']).find_map(|word| word.parse().ok()));
        Self {
            text: text.trim_start_matches('\n').to_owned(),
            ending,
            exit: field("Exit code: ")
                .or(field("Process exited with code "))
                .and_then(|code| code.parse().ok()),
            seconds,
            running: field("Process running").or(field("Script running")).is_some(),
            process: field("Process running with session ID ").and_then(|id| id.parse().ok()),
        }
    }

    /// The outcome of a call whose output is `value`.
    pub fn outcome(&self, value: Json<'_>) -> Outcome {
        Outcome {
            ending: self.ending,
            exit: self.exit,
            output: value.body(|value| Self::of(value).text),
            silent: self.text.trim().is_empty(),
            images: messages::images(value),
            duration: self.seconds.map(|seconds| (seconds * 1000.0) as u64),
            background: self.running,
            ..Outcome::default()
        }
    }
}
