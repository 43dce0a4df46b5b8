//! Reads a Codex call's output. It has no error flag, so only its text shows how the call ended.

use super::messages;
use crate::body;
use crate::event::{CommandState, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

const REJECTED_STARTS: &[&str] = &["exec command rejected", "patch rejected", "user rejected"];
/// A failure that has one of these in it is a refusal, by the user or by an automatic review.
const REJECTED_PHRASES: &[&str] = &["rejected by user", "This action was rejected due to"];
const FAILED_STARTS: &[&str] = &[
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
    pub is_rejected: bool,
    pub exit: Option<i32>,
    pub seconds: Option<f64>,
    /// The process or script had not ended yet.
    pub is_running: bool,
    /// The number by which later calls name that process.
    pub process: Option<u64>,
    /// The id by which later calls name that script.
    pub cell: Option<String>,
}

impl Output {
    pub fn parse(raw: Json<'_>) -> Self {
        let whole = body::content(raw.get("content").or(raw));
        Self::from_json(&whole).unwrap_or_else(|| Self::from_text(&whole))
    }

    /// Reads the JSON envelope of the `shell` tool, or of a command whose result a script printed.
    pub fn from_json(whole: &str) -> Option<Self> {
        if !whole.starts_with('{') {
            return None;
        }
        let document = Document::parse(whole);
        let envelope = document.root();
        let metadata = envelope.get("metadata").or(envelope);
        let seconds = metadata.first_of(&["duration_seconds", "wall_time_seconds"]).number();
        let exit = metadata.get("exit_code").number();
        if exit.is_none() && seconds.is_none() {
            return None;
        }
        Some(Self {
            text: envelope.get("output").str()?.into_owned(),
            ending: Ending::Success,
            is_rejected: false,
            exit,
            seconds,
            is_running: exit.is_none(),
            process: envelope.get("session_id").number(),
            cell: None,
        })
    }

    /// Reads plain text, which may have a header of lines such as `Exit code: 2` before `Output:`.
    fn from_text(whole: &str) -> Self {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| whole.starts_with(start));
        let (header, text) = match whole.split_once("\nOutput:") {
            Some(parts) if starts_with_any(HEADER_STARTS) => parts,
            _ => ("", whole),
        };
        let field = |name: &str| header.lines().rev().find_map(|line| line.strip_prefix(name));
        let has_failed = starts_with_any(FAILED_STARTS);
        let is_rejected = starts_with_any(REJECTED_STARTS)
            || (has_failed && REJECTED_PHRASES.iter().any(|phrase| text.contains(phrase)));
        let is_cancelled = is_rejected
            || whole.starts_with("aborted")
            || (whole.starts_with("Wall time") && whole.lines().nth(1) == Some("aborted by user"));
        let ending = if is_cancelled {
            Ending::Cancelled
        } else if has_failed {
            Ending::Error
        } else {
            Ending::Success
        };
        let exit = field("Exit code: ").or(field("Process exited with code "));
        let mut time_words = field("Wall time").unwrap_or_default().split([':', ' ']);
        Self {
            text: text.trim_start_matches('\n').to_owned(),
            ending,
            is_rejected,
            exit: exit.and_then(|code| code.parse().ok()),
            seconds: time_words.find_map(|word| word.parse().ok()),
            is_running: field("Process running").or(field("Script running")).is_some(),
            process: field("Process running with session ID ").and_then(|id| id.parse().ok()),
            cell: field("Script running with cell ID ").map(str::to_owned),
        }
    }

    /// The outcome of the call. `raw` is the value that this was parsed from.
    pub fn outcome(&self, raw: Json<'_>) -> Outcome {
        Outcome {
            ending: self.ending,
            exit: self.exit,
            // A command that fails has an exit code, so any other error is that of its tool.
            command: if self.ending == Ending::Error {
                CommandState::Stopped
            } else {
                CommandState::Unstated
            },
            output: raw.body(|raw| Self::parse(raw).text),
            silent: self.text.trim().is_empty(),
            images: messages::images(raw),
            duration: self.seconds.map(|seconds| (seconds * 1000.0) as u64),
            background: self.is_running,
            ..Outcome::default()
        }
    }
}
