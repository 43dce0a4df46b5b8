//! The events that Codex writes for the screen when a command, a patch or an MCP call ends.

use crate::body;
use crate::classify::change::{Change, Op};
use crate::classify::{Act, ActKind};
use crate::event::{Amendment, Emit, Event, Outcome};
use crate::json::Json;
use crate::state::Ending;

/// How much of an output is decoded to see whether it is blank.
const OUTPUT_HEAD_BYTES: usize = 64;
/// The exit code of a command that Codex was told to end.
const TERMINATED: i32 = -1;
/// How the error of an MCP call starts if the call was not approved.
const REFUSED_MCP_STARTS: &[&str] = &["user rejected MCP", "user cancelled MCP"];

pub struct EndEvent<'a> {
    /// The tool's name, as a script would call it.
    pub name: String,
    pub input: Json<'a>,
    pub amendment: Option<Amendment>,
    pub outcome: Outcome,
    was_stopped: bool,
}

impl<'a> EndEvent<'a> {
    /// Returns `None` for an event of any other kind.
    pub fn parse(event: Json<'a>) -> Option<Self> {
        match event.kind() {
            // A command that the user typed is not a call.
            "exec_command_end" | "CommandExecution"
                if event.get("source").raw_str() != "user_shell" =>
            {
                Some(Self::command(event))
            }
            "patch_apply_end" | "FileChange" => Some(Self::patch(event)),
            "mcp_tool_call_end" | "McpToolCall" => Some(Self::mcp_call(event)),
            _ => None,
        }
    }

    /// Notes that the call's turn was stopped. A command that was ended with it has not failed.
    pub fn note_stopped_turn(&mut self) {
        if self.outcome.exit == Some(TERMINATED) && self.outcome.ending == Ending::Error {
            self.outcome.ending = Ending::Cancelled;
            self.outcome.exit = None;
            self.was_stopped = true;
        }
    }

    /// Gives the call `id` what the event adds to its result.
    pub fn amend(&mut self, id: &str, emit: &mut Emit<'_>) {
        if self.outcome.ending == Ending::Cancelled && !self.was_stopped {
            emit(Event::CallAmended(id, Amendment::Rejected));
        }
        if let Some(amendment) = self.amendment.take() {
            emit(Event::CallAmended(id, amendment));
        }
    }

    fn command(event: Json<'a>) -> Self {
        Self {
            name: "exec_command".to_owned(),
            input: event.get("command"),
            amendment: parsed_command(event.get("parsed_cmd")).map(Amendment::ParsedCommand),
            outcome: outcome(event, event.get("aggregated_output")),
            was_stopped: false,
        }
    }

    fn patch(event: Json<'a>) -> Self {
        let changes = event.get("changes").entries().map(|(path, entry)| change(path, entry));
        let output_key = if ending(event) == Ending::Success { "stdout" } else { "stderr" };
        Self {
            name: "apply_patch".to_owned(),
            input: Json::missing(),
            amendment: Some(Amendment::Changes(changes.collect())),
            outcome: outcome(event, event.get(output_key)),
            was_stopped: false,
        }
    }

    fn mcp_call(event: Json<'a>) -> Self {
        let call = event.get("invocation").or(event);
        let output =
            result(event).first_of(&["content", "Err"]).or(event.get("error").get("message"));
        Self {
            name: format!("mcp__{}__{}", call.get("server").text(), call.get("tool").text()),
            input: call.get("arguments"),
            amendment: None,
            outcome: outcome(event, output),
            was_stopped: false,
        }
    }
}

/// The event's result, out of the `Ok` in which some versions wrap it.
fn result(event: Json<'_>) -> Json<'_> {
    let result = event.get("result");
    result.get("Ok").or(result)
}

fn ending(event: Json<'_>) -> Ending {
    let status = event.get("status").raw_str();
    let error = event.get("result").get("Err").or(event.get("error").get("message")).raw_str();
    if status == "declined" || REFUSED_MCP_STARTS.iter().any(|start| error.starts_with(start)) {
        return Ending::Cancelled;
    }
    let has_failed = status == "failed"
        || event.get("success").is_false()
        || event.get("result").get("Err").exists()
        || result(event).get("isError").is_true();
    if has_failed { Ending::Error } else { Ending::Success }
}

fn outcome(event: Json<'_>, output: Json<'_>) -> Outcome {
    Outcome {
        ending: ending(event),
        exit: event.get("exit_code").number(),
        output: output.body(body::content),
        silent: output.head(OUTPUT_HEAD_BYTES).trim().is_empty(),
        duration: milliseconds(event.get("duration")),
        ..Outcome::default()
    }
}

fn milliseconds(duration: Json<'_>) -> Option<u64> {
    if !duration.exists() {
        return None;
    }
    let whole_seconds = duration.get("secs").count().saturating_mul(1000);
    Some(whole_seconds.saturating_add(duration.get("nanos").count() / 1_000_000))
}

/// What Codex says that a command does, if it understood every part.
fn parsed_command(parts: Json<'_>) -> Option<Vec<Act>> {
    let mut acts = Vec::new();
    for part in parts.items() {
        acts.push(match part.kind() {
            "read" => Act::Use(ActKind::Read, part.first_non_blank(&["path", "name"])),
            "list_files" => Act::Use(ActKind::List, part.get("path").non_blank()),
            "search" => Act::Use(ActKind::Search, part.get("query").non_blank()),
            _ => return None,
        });
    }
    Some(acts)
}

fn change(path: Json<'_>, entry: Json<'_>) -> Change {
    match entry.kind() {
        "add" => Change::reported_whole(path.non_blank(), Op::Create, entry.get("content")),
        "delete" => Change::reported_whole(path.non_blank(), Op::Delete, entry.get("content")),
        _ => Change::reported_diff(path.non_blank(), entry.get("unified_diff"))
            .moved_to(entry.get("move_path").non_blank()),
    }
}
