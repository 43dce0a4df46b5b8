//! Threads, their turns, and the items in those.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct WithThread<T> {
    pub thread: T,
}

/// A thread or a turn of which only the id is needed.
#[derive(Deserialize)]
pub struct Identified {
    pub id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thread {
    /// For a sub-agent, this is the id of the thread at the top.
    pub session_id: Option<String>,
    pub parent_thread_id: Option<String>,
    pub cwd: Option<String>,
    /// Its transcript.
    pub path: Option<PathBuf>,
    pub ephemeral: bool,
    pub status: ThreadStatus,
    pub model: Option<String>,
    pub reasoning_effort: Option<String>,
}

#[derive(Default, PartialEq, Eq, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ThreadStatus {
    NotLoaded,
    Active {
        #[serde(default)]
        active_flags: Vec<String>,
    },
    /// The thread is loaded and has no turn running. This includes `systemError`.
    #[default]
    #[serde(other)]
    Idle,
}

impl ThreadStatus {
    pub fn is_active(&self) -> bool {
        matches!(self, Self::Active { .. })
    }

    /// True if the thread has a request open that a person must answer.
    pub fn is_waiting(&self) -> bool {
        let Self::Active { active_flags } = self else { return false };
        active_flags.iter().any(|flag| flag == "waitingOnApproval" || flag == "waitingOnUserInput")
    }
}

#[derive(Deserialize)]
pub struct Turn {
    pub id: String,
    #[serde(default)]
    pub status: Status,
    #[serde(default)]
    pub items: Vec<Item>,
}

/// How far a turn or an item has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    #[default]
    InProgress,
    Declined,
    Interrupted,
    /// It has succeeded or failed.
    #[serde(other)]
    Ended,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemEntry {
    pub turn_id: Option<String>,
    pub item: Item,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Item {
    UserMessage(UserMessage),
    AgentMessage {
        #[serde(default)]
        id: String,
        /// The questions that Codex asks without stopping for the answers.
        questions: Option<Vec<AsyncQuestion>>,
    },
    Reasoning,
    Sleep,
    Plan {
        #[serde(default)]
        text: String,
    },
    CommandExecution {
        id: String,
        #[serde(default)]
        status: Status,
    },
    FileChange {
        id: String,
        #[serde(default)]
        status: Status,
        changes: Vec<FileChange>,
    },
    McpToolCall(McpToolCall),
    #[serde(other)]
    Other,
}

/// A call that has ended.
pub struct EndedCall<'a> {
    pub id: &'a str,
    pub was_rejected: bool,
}

impl Item {
    /// Returns `None` unless the item is a call that may need approval, and has ended.
    pub fn ended_call(&self) -> Option<EndedCall<'_>> {
        let (id, status, was_rejected) = match self {
            Self::CommandExecution { id, status } | Self::FileChange { id, status, .. } => {
                (id, *status, *status == Status::Declined)
            }
            Self::McpToolCall(call) => (&call.id, call.status, call.was_rejected()),
            _ => return None,
        };
        (status != Status::InProgress).then_some(EndedCall { id, was_rejected })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct UserMessage {
    /// The id that the client which sent it gave it.
    pub client_id: Option<String>,
    content: Vec<Content>,
}

#[derive(Deserialize)]
struct Content {
    text: Option<String>,
}

impl UserMessage {
    pub fn text(&self) -> String {
        self.content.iter().filter_map(|part| part.text.as_deref()).collect()
    }
}

#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct AsyncQuestion {
    pub title: String,
    pub options: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct McpToolCall {
    pub id: String,
    pub status: Status,
    pub server: String,
    pub tool: String,
    pub arguments: Value,
    error: Value,
}

impl McpToolCall {
    /// Such a call has the status `failed`, so only its error tells.
    fn was_rejected(&self) -> bool {
        self.error["message"].as_str().is_some_and(|message| message.starts_with("user rejected"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    /// For a file that is added or deleted, this is its whole text.
    pub diff: String,
}

#[derive(Default, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ChangeKind {
    Add,
    Delete,
    Update {
        move_path: Option<String>,
    },
    #[default]
    #[serde(other)]
    Other,
}
