//! Factory's Droid: a first record about the session, and then messages with Anthropic's blocks.

use serde_json::{Value, json};

use super::common::{Toolbox, blocks, exit_code_after, unknown};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::tools::Tool;
use crate::event::{Amendment, Emit, Event, Fact, Millis, Notice, Outcome, Prompt, TitleRank};
use crate::json::Json;
use crate::state::Ending;

pub const FORMAT: Format = Format {
    name: "Droid",
    mark: "✱",
    icon: "M8 2v12M2 8h12M4 4l8 8M12 4l-8 8",
    recognises: |record| record.kind() == "session_start" && record.get("id").is_string(),
    new_reader: || Box::new(Reader),
    tools: &[],
    resume_command: |_| Some("droid --resume"),
    asks_through_hooks: false,
    has_own_prompt: true,
    listing: ListingRules { hides_empty: true, ..ListingRules::USUAL },
};

const TOOLBOX: Toolbox = Toolbox {
    kinds: &[
        ("Execute", Tool::Command),
        ("Create", Tool::Write),
        ("FetchUrl", Tool::Fetch),
        ("ExitSpecMode", Tool::Plan),
    ],
    keys: &[("directory_path", "path"), ("changes", "edits")],
    reshape,
};

struct Reader;

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        match record.kind() {
            "session_start" => {
                emit(Event::Fact(Fact::Id(&record.get("id").text())));
                emit(Event::Fact(Fact::Cwd(&record.get("cwd").text())));
                if record.get("isSessionTitleManuallySet").is_true() {
                    emit(Event::Fact(Fact::Title(
                        TitleRank::User,
                        &record.first_of(&["sessionTitle", "title"]).text(),
                    )));
                }
            }
            "message" => read_message(record.get("message"), emit),
            "agent_turn_outcome" => emit(Event::TurnEnded(match record.get("reason").raw_str() {
                "completed" => Ending::Success,
                "error" => Ending::Error,
                _ => Ending::Cancelled,
            })),
            // One is also written when only the model's provider changes.
            "compaction_state"
                if record.get("summaryKind").raw_str().starts_with("provider_switch") => {}
            "compaction_state" => {
                emit(Event::Notice(Notice::compacted(record.get("summaryText").body(body::plain))))
            }
            "todo_state" => {}
            "session_end" => emit(Event::Exited),
            kind => unknown::record(kind, record, emit),
        }
    }
}

fn read_message(message: Json<'_>, emit: &mut Emit<'_>) {
    let content = message.get("content");
    if message.get("role").raw_str() == "assistant" {
        emit(Event::Fact(Fact::Model(&message.get("modelId").text())));
        return blocks::read_response(content, &TOOLBOX, emit);
    }
    for result in content.items_of("tool_result") {
        read_result(result, emit);
    }
    // The texts after a prompt's first are the files that it mentions.
    let mut texts = content
        .items_of("text")
        .map(|block| block.get("text"))
        .chain([content])
        .filter_map(Json::non_blank);
    let Some(text) = texts.find(|text| !text.starts_with("<system-reminder>")) else { return };
    match message.get("visibility").raw_str() {
        "llm_only" => {}
        "user_only" => emit(Event::Notice(Notice::Info(text))),
        _ if text.starts_with("Request cancelled by user") => {
            emit(Event::TurnEnded(Ending::Cancelled))
        }
        _ => emit(Event::Prompt(Prompt::new(text, blocks::images(content)))),
    }
}

fn read_result(result: Json<'_>, emit: &mut Emit<'_>) {
    let (id, content) = (result.get("tool_use_id").text(), result.get("content"));
    let text = body::content(content);
    if text.starts_with("Error: Tool execution cancelled by user") {
        emit(Event::CallAmended(&id, Amendment::Rejected));
    }
    let exit = text
        .lines()
        .next_back()
        .and_then(|line| exit_code_after("[Process exited with code", line));
    let exit = exit.or_else(|| exit_code_after("Error: Command failed (exit code:", &text));
    // Older versions have no flag.
    let is_error = result.get("is_error").is_true()
        || (!result.get("is_error").exists() && text.starts_with("Error: "));
    let ending = if is_error { Ending::Error } else { Ending::Success };
    let outcome = Outcome {
        ending,
        exit,
        output: content.body(body::content),
        images: blocks::images(content),
        ..Outcome::default()
    };
    emit(Event::CallEnded(&id, outcome));
}

fn reshape(name: &str, input: Json<'_>) -> Option<(Tool, Value)> {
    match name {
        // Each line is such as `1. [completed] Read the code`.
        "TodoWrite" => {
            let item = |line: &str| {
                let (status, content) = line.split_once('[')?.1.split_once("] ")?;
                Some(json!({"content": content, "status": status}))
            };
            let todos: Vec<Value> = input.get("todos").str()?.lines().filter_map(item).collect();
            Some((Tool::Todo, json!({"todos": todos})))
        }
        "Glob" => Some((
            Tool::Glob,
            json!({"pattern": body::content(input.get("patterns")).replace('\n', ", ")}),
        )),
        _ => None,
    }
}
