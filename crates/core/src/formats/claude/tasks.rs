//! The ends of sub-agents and commands that run in the background. Claude Code calls both tasks.

use crate::event::{Emit, Event};
use crate::formats::common::markup;
use crate::json::Json;
use crate::state::Ending;

pub const NOTIFICATION_TAG: &str = "task-notification";
/// How much of a result's message is enough to see whether it reports a stop.
const STOP_MESSAGE_HEAD_BYTES: usize = 30;

/// Ends the task that `key` names, unless its `status` says that it goes on.
pub fn read_status(key: &str, status: &str, duration: Option<u64>, emit: &mut Emit<'_>) {
    let ending = match status {
        "completed" => Ending::Success,
        "failed" => Ending::Error,
        "killed" | "stopped" => Ending::Cancelled,
        _ => return,
    };
    if !key.is_empty() {
        emit(Event::AgentEnded { key, ending, duration });
    }
}

/// Reads a text, if it is the notification that is queued as soon as a task ends.
pub fn read_notification(text: &str, emit: &mut Emit<'_>) {
    if markup::leading_tag(text) != Some(NOTIFICATION_TAG) {
        return;
    }
    let field = |tag: &str| markup::inside(text, tag).unwrap_or_default().trim();
    for key in [field("task-id"), field("tool-use-id")] {
        read_status(key, field("status"), field("duration_ms").parse().ok(), emit);
    }
}

/// Reads the structured result of a call, which may have polled or stopped a task.
pub fn read_result(detail: Json<'_>, emit: &mut Emit<'_>) {
    let task = detail.get("task");
    read_status(task.get("task_id").raw_str(), task.get("status").raw_str(), None, emit);
    read_status(detail.get("shellId").raw_str(), detail.get("status").raw_str(), None, emit);
    let message = detail.get("message").head(STOP_MESSAGE_HEAD_BYTES);
    if message.starts_with("Successfully stopped") || message.starts_with("Successfully killed") {
        read_status(detail.first_of(&["task_id", "shell_id"]).raw_str(), "stopped", None, emit);
    }
}
