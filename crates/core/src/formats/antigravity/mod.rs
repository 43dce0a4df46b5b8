//! Antigravity: one record for each step. Calls have no ids, and their results follow in order.

use std::collections::VecDeque;

use super::common::{Toolbox, blocks, emit_time, exit_code_after, fail_turn, markup, unknown};
use super::format::{self, Format, ListingRules};
use crate::classify::tools::Tool;
use crate::event::{CommandState, Emit, Event, Fact, Millis, Notice, Outcome, Prompt};
use crate::json::{Document, Json};
use crate::state::Ending;

/// What only the model is told. A checkpoint comes in first turns too, and is no compaction.
const UNSHOWN: &[&str] =
    &["EPHEMERAL_MESSAGE", "CONVERSATION_HISTORY", "CHECKPOINT", "KNOWLEDGE_ARTIFACTS"];
const EXIT_LABELS: &[&str] =
    &["The command exited with code", "The command failed with exit code:"];
const TIME_LABELS: &[&str] = &["Created At:", "Completed At:"];

pub const FORMAT: Format = Format {
    name: "Antigravity",
    mark: "△",
    icon: "M2.5 13.5C5 12 5.5 2.5 8 2.5s3 9.5 5.5 11C11 13 10.5 8.5 8 8.5s-3 4.5-5.5 5z",
    recognises: |record| record.get("step_index").exists() && record.get("source").is_string(),
    new_reader: || Box::new(Reader::default()),
    tools: &[
        ("codebase_search", Tool::Worded("code-search")),
        ("notify_user", Tool::Worded("user-notify")),
        ("task_boundary", Tool::Worded("todo")),
    ],
    resume_command: |_| None,
    asks_through_hooks: false,
    has_own_prompt: true,
    listing: ListingRules { hides_empty: true, ..ListingRules::USUAL },
};

const TOOLBOX: Toolbox = Toolbox {
    kinds: &[
        ("run_command", Tool::Command),
        ("command_status", Tool::ShellOutput),
        ("send_command_input", Tool::ShellInput),
        ("view_file", Tool::Read),
        ("view_file_outline", Tool::Read),
        ("write_to_file", Tool::Write),
        ("replace_file_content", Tool::Edit),
        ("find_by_name", Tool::Glob),
        ("search_web", Tool::WebSearch),
        ("read_url_content", Tool::Fetch),
        ("generate_image", Tool::ImageMake),
    ],
    keys: &[
        ("CommandLine", "command"),
        ("Cwd", "cwd"),
        ("AbsolutePath", "path"),
        ("TargetFile", "path"),
        ("DirectoryPath", "path"),
        ("SearchPath", "path"),
        ("CodeContent", "content"),
        ("TargetContent", "old_string"),
        ("ReplacementContent", "new_string"),
        ("Query", "query"),
        ("Pattern", "pattern"),
        ("Url", "url"),
        ("StartLine", "start_line"),
        ("toolSummary", "description"),
    ],
    reshape,
};

#[derive(Default)]
struct Reader {
    /// The id and the tool of each call of the last response that has no result yet.
    unanswered: VecDeque<(String, String)>,
}

impl format::Reader for Reader {
    fn read(&mut self, step: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        if UNSHOWN.contains(&step.kind()) {
            return;
        }
        emit_time(step.get("created_at"), emit);
        let text = step.get("content").text();
        match step.kind() {
            "USER_INPUT" => {
                emit(Event::Fact(Fact::Model(model_in(&text).unwrap_or_default())));
                let prompt = markup::inside(&text, "USER_REQUEST").unwrap_or(&text);
                emit(Event::Prompt(Prompt::new(prompt.trim().to_owned(), Vec::new())));
            }
            "PLANNER_RESPONSE" => self.read_response(step, emit),
            "SYSTEM_MESSAGE" => {
                let message = text
                    .rsplit("<SYSTEM_MESSAGE>")
                    .next()
                    .unwrap_or_default()
                    .trim_end()
                    .trim_end_matches("</SYSTEM_MESSAGE>");
                let message =
                    message.split_once(" content=").map_or(message, |(_, content)| content);
                emit(Event::Notice(Notice::Info(message.trim().to_owned())));
            }
            "ERROR_MESSAGE" => fail_turn(&step.first_of(&["error", "content"]).text(), emit),
            kind => match self.unanswered.pop_front() {
                Some((id, tool)) => emit(Event::CallEnded(&id, outcome(&tool, step, &text))),
                None => unknown::record(kind, step, emit),
            },
        }
    }
}

impl Reader {
    fn read_response(&mut self, step: Json<'_>, emit: &mut Emit<'_>) {
        // A step of some tools is never written.
        for (id, _) in self.unanswered.drain(..) {
            emit(Event::CallEnded(&id, Outcome::unrecorded()));
        }
        let calls = step.get("tool_calls");
        blocks::thinking(step.get("thinking"), emit);
        blocks::reply(&step.get("content").text(), !calls.has_items(), emit);
        for (position, call) in calls.items().enumerate() {
            let id = format!("step-{}-{position}", step.get("step_index").count());
            TOOLBOX.start(
                &id,
                &call.get("name").text(),
                Document::parse(&decoded(call.get("args"))).root(),
                emit,
            );
            self.unanswered.push_back((id, call.get("name").text().into_owned()));
        }
        if !calls.has_items() {
            emit(Event::TurnEnded(Ending::Success));
        }
    }
}

/// Each argument is JSON inside a string. One that has been cut short is left as the string.
fn decoded(arguments: Json<'_>) -> String {
    let mut fields = Vec::new();
    for (key, value) in arguments.entries() {
        let text = value.text();
        let is_whole = Document::parse(&text).root().raw().len() == text.len() && !text.is_empty();
        fields.push(format!("{}:{}", key.raw(), if is_whole { &text } else { value.raw() }));
    }
    format!("{{{}}}", fields.join(","))
}

/// The model is named only in a sentence about the user's settings.
fn model_in(input: &str) -> Option<&str> {
    let change = markup::inside(input, "USER_SETTINGS_CHANGE")?.split_once("`Model Selection`")?.1;
    Some(change.split_once(" to ")?.1.split_once(". No need")?.0)
}

fn outcome(tool: &str, step: Json<'_>, text: &str) -> Outcome {
    let mut lines = text
        .lines()
        .skip_while(|line| {
            line.trim().is_empty() || TIME_LABELS.iter().any(|it| line.starts_with(it))
        })
        .peekable();
    let mut outcome = Outcome::default();
    if tool == "run_command"
        && let Some(report) = lines.next_if(|line| line.trim_start().starts_with("The command "))
    {
        outcome.exit = EXIT_LABELS.iter().find_map(|label| exit_code_after(label, report));
        if report.contains("completed successfully") {
            outcome.command = CommandState::Exited;
        }
    }
    // The tool indents its own headings, and the first line under each.
    let printed = lines
        .filter(|line| !matches!(line.trim_start_matches('\t'), "Output:" | "Stdout:" | "Stderr:"));
    let output = printed
        .map(|line| line.strip_prefix("\t\t\t").map_or(line, |it| it.trim_start_matches('\t')))
        .collect::<Vec<_>>()
        .join("\n");
    match step.get("status").raw_str() {
        "ERROR" => outcome.ending = Ending::Error,
        "CANCELED" => outcome.ending = Ending::Cancelled,
        "RUNNING" => outcome.command = CommandState::Running,
        _ => {}
    }
    Outcome { silent: output.trim().is_empty(), output: output.trim().to_owned().into(), ..outcome }
}

fn reshape(name: &str, input: Json<'_>) -> Option<(Tool, serde_json::Value)> {
    match name {
        "invoke_subagent" => {
            let first = input.get("Subagents").items().next().unwrap_or(input);
            Some((
                Tool::Agent,
                serde_json::json!({"description": first.get("Role").str(), "prompt": first.get("Prompt").str()}),
            ))
        }
        "multi_replace_file_content" => {
            let edit = |it: Json<'_>| serde_json::json!({"old_string": it.get("TargetContent").str(), "new_string": it.get("ReplacementContent").str()});
            let edits: Vec<_> = input.get("ReplacementChunks").items().map(edit).collect();
            Some((
                Tool::Edit,
                serde_json::json!({"path": input.get("TargetFile").str(), "edits": edits}),
            ))
        }
        _ => None,
    }
}
