//! Reads a `tool_result` block, with the structured result that its record adds.

use super::content::{INTERRUPTED, first_text, images};
use super::output::{self, USER_REJECTED};
use super::tasks;
use crate::classify::change::{Change, Op};
use crate::diff::Counts;
use crate::event::{Amendment, CommandState, Emit, Event, Outcome};
use crate::json::Json;
use crate::state::Ending;
use crate::{ask, body};

/// How much of an output is decoded to see how its call went.
const OUTPUT_HEAD_BYTES: usize = 200;
/// An error that starts with one of these means that the call was refused.
const REJECTED_STARTS: &[&str] =
    &["Permission for this tool use was denied", "User refused permission", ask::REJECTED];
/// An error that starts with one of these means that the call was stopped.
const STOPPED_STARTS: &[&str] = &[INTERRUPTED, "Permission prompt was aborted"];
/// The start of the text that is written in place of a result that never came.
const MISSING_RESULT_START: &str = "[Tool call ";
const AGENT_ID_LINE: &str = "\nagentId: ";
/// The keys under which a structured result names the sub-agent or task that its call started.
const AGENT_KEY_FIELDS: &[&str] = &["agentId", "taskId", "runId", "backgroundTaskId"];

pub fn read(block: Json<'_>, record: Json<'_>, emit: &mut Emit<'_>) {
    let id = block.get("tool_use_id").text();
    let content = block.get("content");
    let detail = record.first_of(&["toolUseResult", "tool_use_result"]);
    let head = first_text(content).head(OUTPUT_HEAD_BYTES);
    if let Some(amendment) = file_amendment(detail, &head) {
        emit(Event::CallAmended(&id, amendment));
    }
    read_started_task(&id, detail, &head, emit);
    tasks::read_result(detail, emit);
    if !detail.exists() {
        tasks::read_poll_text(content, &head, emit);
    }

    let (exit, output_head) = output::split_exit_code(&head);
    let ending = ending(block, output_head);
    if ending == Ending::Error && output_head.starts_with(USER_REJECTED) {
        emit(Event::CallAmended(&id, Amendment::RejectedInAgent));
    } else if ending == Ending::Error && is_rejection(record, output_head) {
        emit(Event::CallAmended(&id, Amendment::Rejected));
    }
    let background =
        matches!(detail.get("status").raw_str(), "async_launched" | "teammate_spawned")
            || detail.get("backgroundTaskId").exists()
            || head.starts_with("Async agent launched");
    let outcome = Outcome {
        is_unrecorded: false,
        ending,
        exit: if ending == Ending::Error { exit } else { None },
        command: command_state(detail, &head),
        output: output::body(content, &head),
        silent: output::is_empty(output_head),
        detail: detail.body(body::plain),
        images: images(content),
        url: active_tab_url(content),
        duration: detail.get("totalDurationMs").number(),
        background,
    };
    emit(Event::CallEnded(&id, outcome));
}

fn command_state(detail: Json<'_>, head: &str) -> CommandState {
    if head.starts_with("<tool_use_error>") {
        CommandState::NotRun
    } else if detail.first_of(&["backgroundTaskId", "taskId"]).exists()
        || tasks::started_in_text(head).is_some()
    {
        CommandState::Running
    } else if detail.get("interrupted").is_true() || head.starts_with("Command timed out") {
        CommandState::Stopped
    } else if detail.get("returnCodeInterpretation").exists() {
        // The code was not 0, and Claude Code took it for an answer, as it does with that of `grep`.
        CommandState::Unstated
    } else {
        CommandState::Exited
    }
}

fn is_rejection(record: Json<'_>, output_head: &str) -> bool {
    // A hook or a rule refuses in its own words, which only the record marks as a refusal.
    record.get("toolDenialKind").exists()
        || REJECTED_STARTS.iter().any(|start| output_head.starts_with(start))
}

fn ending(block: Json<'_>, output_head: &str) -> Ending {
    // A tool that the service runs reports its failure in the type of its content.
    let is_error =
        block.get("is_error").is_true() || block.get("content").kind().ends_with("_error");
    if !is_error {
        return Ending::Success;
    }
    if STOPPED_STARTS.iter().any(|start| output_head.starts_with(start)) {
        Ending::Cancelled
    } else if output_head.starts_with(MISSING_RESULT_START) {
        Ending::Interrupted
    } else {
        Ending::Error
    }
}

/// Emits the names of the sub-agent or task that the call started, if it started one.
fn read_started_task(call: &str, detail: Json<'_>, head: &str, emit: &mut Emit<'_>) {
    let agent_keys = AGENT_KEY_FIELDS.iter().filter_map(|key| detail.get(key).non_blank());
    let task_id = detail.get("task").get("id").non_blank();
    for agent_key in agent_keys.chain(task_id).chain(agent_key_in_text(head)) {
        emit(Event::CallAmended(call, Amendment::AgentKey(agent_key)));
    }
    if detail.get("runId").exists()
        && let Some(workflow) = detail.first_non_blank(&["workflowName", "summary"])
    {
        emit(Event::CallAmended(call, Amendment::Nickname(workflow)));
    }
}

/// A sub-agent's records have no structured results, so ids are taken from the text.
fn agent_key_in_text(head: &str) -> Option<String> {
    if let Some(task) = tasks::started_in_text(head) {
        return Some(task.to_owned());
    }
    let rest = match head.strip_prefix("Task #") {
        Some(rest) => rest,
        // `contains` is much quicker than `split_once`, and nearly every result lacks the line.
        None if head.contains(AGENT_ID_LINE) => head.split_once(AGENT_ID_LINE)?.1,
        None => return None,
    };
    rest.split_whitespace().next().map(str::to_owned)
}

fn active_tab_url(content: Json<'_>) -> Option<String> {
    let mut tabs = content.items_of("browser_state").flat_map(|state| state.get("tabs").items());
    tabs.find(|tab| tab.get("active").is_true())?.get("url").non_blank()
}

/// What the result says that the call did to a file.
fn file_amendment(detail: Json<'_>, head: &str) -> Option<Amendment> {
    if let Some(change) = reported_change(detail) {
        Some(Amendment::Changes(vec![change]))
    } else if head.starts_with("File created successfully") {
        Some(Amendment::Wrote(Op::Create))
    } else if head.starts_with("The file ") && head.contains(" has been updated") {
        Some(Amendment::Wrote(Op::Edit))
    } else {
        None
    }
}

fn reported_change(detail: Json<'_>) -> Option<Change> {
    let hunks = detail.get("structuredPatch");
    if !hunks.is_array() {
        return None;
    }
    let path = detail.get("filePath").non_blank();
    if detail.kind() == "create" {
        return Some(Change::reported_whole(path, Op::Create, detail.get("content")));
    }
    if !hunks.has_items() {
        return None;
    }
    let lines = hunks.items().flat_map(|hunk| hunk.get("lines").items());
    let counts = lines.map(|line| Counts::of_line(line.raw_str())).sum();
    Some(Change::reported(path, Op::Edit, Some(counts), hunks.body(unified_diff)))
}

fn unified_diff(hunks: Json<'_>) -> String {
    let mut diff = String::with_capacity(hunks.raw().len());
    for hunk in hunks.items() {
        let old_start = hunk.get("oldStart").count();
        let new_start = hunk.get("newStart").count();
        diff.push_str(&format!("@@ -{old_start} +{new_start} @@\n"));
        for line in hunk.get("lines").items() {
            diff.push_str(&line.text());
            diff.push('\n');
        }
    }
    diff
}
