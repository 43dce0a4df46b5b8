//! How a call ended, what it printed and what it changed.
//!
//! OpenCode 1 records an `output` or an `error` as text. OpenCode 2 records blocks of `content`, and
//! an `error` with a type.

use super::images;
use super::report::{self, Report};
use super::tool_call::ToolCall;
use crate::body::{self, Body, Decode};
use crate::classify::change::{Change, Op};
use crate::event::{CommandState, Outcome};
use crate::json::Json;
use crate::state::Ending;

pub const NO_OUTPUT: &str = "(no output)";
/// OpenCode 2 adds a block that starts so to the output of a command that failed.
const EXIT_NOTE_START: &str = "Exited with code ";
/// It adds this one, for the model, to that of a command that goes on in the background.
const BACKGROUND_NOTE_START: &str = "You will be notified";
/// An error that has one of these in it means that the call was stopped.
const STOPPED_PHRASES: &[&str] =
    &["execution aborted", "dismissed this question", "Task cancelled", "Subagent cancelled"];
/// How much of a result is enough to see the tag or the sentence that it starts with.
const HEAD_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// The user said no and nothing else, which stops the agent.
    Plain,
    /// A rule refused it, or the user said what to do instead.
    WithReason,
}

/// Returns `None` until the call has ended.
pub fn outcome(call: &ToolCall<'_>) -> Option<Outcome> {
    if !call.has_ended() {
        return None;
    }
    let metadata = call.state.get("metadata");
    let ending = ending(call);
    let is_left_running =
        metadata.get("status").raw_str() == "running" || metadata.get("background").is_true();
    let is_timed = call.is_command() || call.is_sub_agent();
    let background = is_timed && is_left_running && ending == Ending::Success;
    let output = output(call);
    let files = call.state.get("attachments").items().chain(call.state.get("content").items());
    Some(Outcome {
        ending,
        exit: metadata.get("exit").number(),
        // A command that fails has an exit code, so any other error is a timeout or one of the tool.
        command: if ending == Ending::Error {
            CommandState::Stopped
        } else {
            CommandState::Unstated
        },
        silent: output.is_empty(),
        output,
        images: files.filter_map(|file| images::read(file, call.media)).collect(),
        duration: if is_timed && !background { call.duration() } else { None },
        background,
        ..Outcome::default()
    })
}

fn error_message(state: Json<'_>) -> Json<'_> {
    state.get("error").get("message").or(state.get("error"))
}

/// The result's text, or its first block of text.
fn first_text(state: Json<'_>) -> Json<'_> {
    match state.get("content").items_of("text").next() {
        Some(block) => block.get("text"),
        None => state.get("output"),
    }
}

pub fn refusal(call: &ToolCall<'_>) -> Option<Refusal> {
    let message = error_message(call.state).head(HEAD_BYTES);
    let is_by_user = message.contains("rejected permission") || message.contains("user declined");
    if is_by_user && !message.contains("following feedback") {
        return Some(Refusal::Plain);
    }
    let is_refused = is_by_user
        || message.contains("specified a rule")
        || call.state.get("error").kind() == "permission.rejected";
    is_refused.then_some(Refusal::WithReason)
}

fn ending(call: &ToolCall<'_>) -> Ending {
    let metadata = call.state.get("metadata");
    if call.state.get("status").raw_str() == "error" {
        return ending_of_error(call);
    }
    if call.is_invalid() || metadata.get("error").is_true() {
        return Ending::Error;
    }
    let text = first_text(call.state);
    if call.is_sub_agent() {
        let head = text.head(HEAD_BYTES);
        return Report::parse(&head).and_then(|report| report.ending()).unwrap_or(Ending::Success);
    }
    if call.is_command() && !metadata.get("exit").exists() {
        let note = closing_note(text.raw_str());
        if note.contains("User aborted the command") {
            return Ending::Cancelled;
        }
        let has_timed_out = metadata.get("timeout").is_true() || note.contains("exceeding timeout");
        if has_timed_out || metadata.get("signal").exists() {
            return Ending::Error;
        }
    }
    Ending::Success
}

fn ending_of_error(call: &ToolCall<'_>) -> Ending {
    let message = error_message(call.state).head(HEAD_BYTES);
    let is_stopped = message == "Cancelled"
        || STOPPED_PHRASES.iter().any(|phrase| message.contains(phrase))
        || call.state.get("metadata").get("interrupted").is_true();
    match call.state.get("error").kind() {
        "aborted" => Ending::Cancelled,
        "tool.interrupted" => Ending::Interrupted,
        _ if is_stopped || refusal(call).is_some() => Ending::Cancelled,
        _ => Ending::Error,
    }
}

/// The note with which OpenCode 1 ends the output of a command that did not exit by itself. It is in
/// a tag whose name ends in `metadata`.
fn closing_note(output: &str) -> &str {
    let Some(rest) = output.strip_suffix("metadata>") else { return "" };
    rest.rsplit_once("metadata>").map_or("", |(_, note)| note)
}

fn output(call: &ToolCall<'_>) -> Body {
    let content = call.state.get("content");
    let error = error_message(call.state);
    if error.exists() && content.has_items() {
        return call.state.body(content_and_error);
    }
    if error.exists() {
        return error.body(body::plain);
    }
    let mut texts = content.items_of("text").map(|block| block.get("text").raw_str());
    let is_blank = |text: &str| matches!(text, "" | NO_OUTPUT);
    let is_silent = is_blank(first_text(call.state).raw_str())
        && texts.all(|text| is_blank(text) || text.starts_with(EXIT_NOTE_START));
    if is_silent {
        return Body::Empty;
    }
    let decode: Decode = if call.is_command() {
        command_output
    } else if call.is_sub_agent() {
        sub_agent_answer
    } else {
        body::content
    };
    content.or(call.state.get("output")).body(decode)
}

fn content_and_error(state: Json<'_>) -> String {
    format!("{}\n{}", body::content(state.get("content")), body::plain(error_message(state)))
}

fn command_output(result: Json<'_>) -> String {
    let mut texts: Vec<_> = result.items_of("text").map(|block| block.get("text").text()).collect();
    texts.extend(result.str());
    // The card says itself what the exit code is, or that the command goes on.
    if texts.len() > 1 {
        texts.pop_if(|last| {
            last.starts_with(EXIT_NOTE_START) || last.starts_with(BACKGROUND_NOTE_START)
        });
    }
    let text = texts.join("\n");
    match text.strip_prefix(NO_OUTPUT) {
        Some(note) if note.starts_with("\n\n") => note.trim_start().to_owned(),
        _ => text,
    }
}

fn sub_agent_answer(result: Json<'_>) -> String {
    let text = body::content(result);
    match Report::parse(&text) {
        Some(report) => report.content().to_owned(),
        None => report::task_result(&text).to_owned(),
    }
}

/// Whether a write made its file, where the result says.
pub fn write_op(call: &ToolCall<'_>) -> Option<Op> {
    let file_existed = call.state.get("metadata").get("exists");
    if file_existed.exists() {
        return Some(if file_existed.is_true() { Op::Edit } else { Op::Create });
    }
    let text = first_text(call.state).head(HEAD_BYTES);
    if text.starts_with("Created file successfully:") {
        Some(Op::Create)
    } else if text.starts_with("Wrote file successfully:") {
        Some(Op::Edit)
    } else {
        None
    }
}

/// A result lists its `files`, or has one `diff` of the file that the call's input names.
pub fn changes(call: &ToolCall<'_>) -> Vec<Change> {
    let metadata = call.state.get("metadata");
    let files = metadata.get("files");
    if !files.exists() && metadata.get("diff").is_string() {
        return vec![Change::reported_diff(None, metadata.get("diff"))];
    }
    let mut changes = Vec::new();
    for file in files.items() {
        let diff = file.first_of(&["patch", "diff"]);
        if !diff.is_string() {
            continue;
        }
        let op = match file.first_of(&["type", "status"]).raw_str() {
            "add" | "added" => Op::Create,
            "delete" | "deleted" => Op::Delete,
            _ => Op::Edit,
        };
        let path = file.first_non_blank(&["filePath", "file"]);
        let change = Change { op, ..Change::reported_diff(path, diff) };
        changes.push(change.moved_to(file.get("movePath").non_blank()));
    }
    changes
}
