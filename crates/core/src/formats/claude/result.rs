//! Reads a `tool_result` block, with the structured result that its record adds.

use std::fmt::Write as _;

use super::user::INTERRUPT;
use crate::body;
use crate::classify::change::{Change, Op};
use crate::diff::Counts;
use crate::event::{Amendment, Emit, Event, Image, Outcome};
use crate::formats::common::markup;
use crate::json::Json;
use crate::state::Ending;

const DECLINED: &[&str] = &[
    "The user doesn't want to",
    INTERRUPT,
    "Permission prompt was aborted",
    "Permission for this tool use was denied",
    "User refused permission",
    crate::ask::REJECTED,
];
/// What stands in for a result that never came.
const PLACEHOLDER: &str = "[Tool call ";

pub fn read(block: Json<'_>, record: Json<'_>, emit: &mut Emit<'_>) {
    let (id, content) = (block.get("tool_use_id").text(), block.get("content"));
    let detail = record.any(&["toolUseResult", "tool_use_result"]);
    let head = content.items_of("text").next().map_or(content, |block| block.get("text")).head(200);
    let (exit, rest) = split_exit(&head);
    let ending = match block.get("is_error").is_true() {
        false => Ending::Success,
        // A hook or a rule refuses in its own words, which only the record marks as a refusal.
        true if record.get("toolDenialKind").exists() => Ending::Cancelled,
        true if DECLINED.iter().any(|start| rest.starts_with(start)) => Ending::Cancelled,
        true if rest.starts_with(PLACEHOLDER) => Ending::Interrupted,
        true => Ending::Error,
    };
    let mut amend = |amendment: Amendment| emit(Event::CallAmended(&id, amendment));
    if let Some(change) = change(detail) {
        amend(Amendment::Changes(vec![change]));
    } else if head.starts_with("File created successfully") {
        amend(Amendment::Wrote(Op::Create));
    } else if head.starts_with("The file ") && head.contains(" has been updated") {
        amend(Amendment::Wrote(Op::Edit));
    }
    let task = detail.get("task");
    let named = ["agentId", "taskId", "runId", "backgroundTaskId"]
        .iter()
        .filter_map(|key| detail.get(key).filled());
    for handle in named.chain(task.get("id").filled()).chain(handle_in_text(&head)) {
        amend(Amendment::Handle(handle));
    }
    if let Some(workflow) =
        detail.first_filled(&["workflowName", "summary"]).filter(|_| detail.get("runId").exists())
    {
        amend(Amendment::Nickname(workflow));
    }
    end_task(task.get("task_id").tag(), task.get("status").tag(), None, emit);
    end_task(detail.get("shellId").tag(), detail.get("status").tag(), None, emit);
    let message = detail.get("message").head(30);
    if message.starts_with("Successfully stopped") || message.starts_with("Successfully killed") {
        end_task(detail.any(&["task_id", "shell_id"]).tag(), "stopped", None, emit);
    }
    let launched = matches!(detail.get("status").tag(), "async_launched" | "teammate_spawned");
    let outcome = Outcome {
        ending,
        exit: exit.filter(|_| ending == Ending::Error),
        output: content.body(output),
        silent: rest.trim().is_empty(),
        detail: detail.body(body::plain),
        images: images(content),
        url: content
            .items_of("browser_state")
            .flat_map(|state| state.get("tabs").items())
            .find(|tab| tab.get("active").is_true())
            .and_then(|tab| tab.get("url").filled()),
        duration: detail.get("totalDurationMs").number(),
        background: launched
            || detail.get("backgroundTaskId").exists()
            || head.starts_with("Async agent launched"),
    };
    emit(Event::CallEnded(&id, outcome));
}

pub fn end_task(key: &str, status: &str, duration: Option<u64>, emit: &mut Emit<'_>) {
    let ending = match status {
        _ if key.is_empty() => return,
        "completed" => Ending::Success,
        "failed" => Ending::Error,
        "killed" | "stopped" => Ending::Cancelled,
        _ => return,
    };
    emit(Event::AgentEnded { key, ending, duration });
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    let sources = content.items_of("image").map(|block| block.get("source"));
    sources.map(|source| Image::base64(source.get("media_type"), source.get("data"))).collect()
}

fn split_exit(text: &str) -> (Option<i32>, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    match first.strip_prefix("Exit code ").and_then(|code| code.parse().ok()) {
        Some(code) => (Some(code), rest),
        None => (None, text),
    }
}

/// A sub-agent's records have no structured results, so ids are taken from the text.
fn handle_in_text(head: &str) -> Option<String> {
    let rest = head.strip_prefix("Task #").or_else(|| Some(head.split_once("\nagentId: ")?.1))?;
    rest.split_whitespace().next().map(str::to_owned)
}

/// The result as a person would want it, without the notes that are meant for the model.
fn output(content: Json<'_>) -> String {
    let tools = content
        .items_of("tool_reference")
        .map(|block| format!("\n{}", block.get("tool_name").text()));
    let whole = tools.fold(body::content(content), |text, tool| text + &tool);
    let text = markup::trim(&whole, &["system-reminder"]);
    let text =
        markup::inside(text, "tool_use_error").filter(|_| text.starts_with('<')).unwrap_or(text);
    if text.starts_with(DECLINED[0]) {
        return text
            .split_once("the user said:")
            .map_or("", |(_, reason)| reason.trim())
            .to_owned();
    }
    split_exit(text).1.trim_start_matches('\n').to_owned()
}

fn change(detail: Json<'_>) -> Option<Change> {
    let patch = Some(detail.get("structuredPatch")).filter(|patch| patch.is_array())?;
    let path = detail.get("filePath").filled();
    if detail.kind() == "create" {
        return Some(Change::reported_whole(path, Op::Create, detail.get("content")));
    }
    patch.items().next()?;
    let lines = patch.items().flat_map(|hunk| hunk.get("lines").items());
    let counts = lines.map(|line| Counts::of_line(line.tag())).sum();
    Some(Change::reported(path, Op::Edit, Some(counts), patch.body(unified)))
}

fn unified(patch: Json<'_>) -> String {
    let mut diff = String::new();
    for hunk in patch.items() {
        _ = writeln!(
            diff,
            "@@ -{} +{} @@",
            hunk.get("oldStart").count(),
            hunk.get("newStart").count()
        );
        for line in hunk.get("lines").items() {
            _ = writeln!(diff, "{}", line.text());
        }
    }
    diff
}
