//! Qwen Code: records that are linked as Claude Code's are, around messages that have Gemini's parts.

use super::common::{Toolbox, blocks, exit_code_after, fail_turn, unknown};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::change::Op;
use crate::classify::tools::Tool;
use crate::event::{
    Amendment, BranchPoint, CommandState, Compaction, Emit, Event, Fact, Millis, Notice, Outcome,
    Prompt, Response, TitleRank, Tokens,
};
use crate::json::Json;
use crate::state::Ending;

/// The system records that only the agent itself reads again.
const UNSHOWN: &[&str] = &[
    "attribution_snapshot",
    "file_history_snapshot",
    "at_command",
    "slash_command",
    "session_artifact_snapshot",
];
/// The lines before and after a command's output start so.
const FOOTER_LABELS: &[&str] =
    &["Error: ", "Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: "];

pub const FORMAT: Format = Format {
    name: "Qwen Code",
    mark: "◎",
    icon: "M8 2.5a5 5 0 100 10 5 5 0 000-10zM9 9.5l4.5 4",
    recognises,
    new_reader: || Box::new(Reader),
    tools: &[("lsp", Tool::Worded("language-server"))],
    resume_command: |_| Some("qwen --resume"),
    asks_through_hooks: false,
    has_own_prompt: true,
    listing: ListingRules { hides_empty: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    let has_own_part =
        record.get("message").get("parts").is_array() || record.get("systemPayload").is_object();
    has_own_part && record.get("uuid").is_string() && record.get("sessionId").is_string()
}

struct Reader;

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        emit(Event::Fact(Fact::Id(&record.get("sessionId").text())));
        emit(Event::Fact(Fact::Cwd(&record.get("cwd").text())));
        emit(Event::Fact(Fact::Branch(&record.get("gitBranch").text())));
        emit(Event::Fact(Fact::Version(&record.get("version").text())));
        let parts = record.get("message").get("parts");
        match record.kind() {
            "user" => {
                let text = body::content(parts);
                if matches!(record.get("provenance").raw_str(), "" | "real_user") {
                    emit(Event::Prompt(Prompt::new(text, Vec::new())));
                } else {
                    emit(Event::Notice(Notice::Info(text)));
                }
            }
            "assistant" => read_response(record, parts, emit),
            "tool_result" => {
                for part in parts.items() {
                    read_result(part.get("functionResponse"), record.get("toolCallResult"), emit);
                }
            }
            "system" => read_system(record, emit),
            kind => unknown::record(kind, record, emit),
        }
        emit(Event::Anchor(body::hash(record.get("uuid").raw_str())));
    }
}

fn read_response(record: Json<'_>, parts: Json<'_>, emit: &mut Emit<'_>) {
    emit(Event::Fact(Fact::Model(&record.get("model").text())));
    let has_call = parts.items().any(|part| part.get("functionCall").exists());
    for part in parts.items() {
        let call = part.get("functionCall");
        if call.exists() {
            Toolbox::PLAIN.start(
                &call.get("id").text(),
                &call.get("name").text(),
                call.get("args"),
                emit,
            );
        } else if part.get("thought").is_true() {
            blocks::thinking(part.get("text"), emit);
        } else {
            blocks::reply(&part.get("text").text(), !has_call, emit);
        }
    }
    if let Some(size) = record.get("contextWindowSize").number() {
        emit(Event::Fact(Fact::ContextWindow(size)));
    }
    let usage = record.get("usageMetadata");
    if usage.get("promptTokenCount").exists() {
        let tokens = Tokens::read(
            usage,
            ["promptTokenCount", "cachedContentTokenCount", "", "candidatesTokenCount"],
        );
        emit(Event::Usage(Response::new(
            Some(body::hash(record.get("uuid").raw_str())),
            tokens.without_cached(),
        )));
    }
    // Nothing marks a turn's end. A later call opens the turn again.
    if !has_call {
        emit(Event::TurnEnded(Ending::Success));
    }
}

fn read_result(response: Json<'_>, details: Json<'_>, emit: &mut Emit<'_>) {
    let id = response.get("id").text();
    let result = response.get("response");
    let text = result.first_of(&["output", "error"]);
    let ending = match details.get("status").raw_str() {
        "cancelled" => Ending::Cancelled,
        "error" => Ending::Error,
        _ if result.get("error").exists() => Ending::Error,
        _ => Ending::Success,
    };
    let mut outcome = Outcome { ending, output: text.body(body::plain), ..Outcome::default() };
    if response.get("name").raw_str() == "run_shell_command" {
        let whole = text.text();
        outcome.exit = whole.lines().rev().find_map(|line| exit_code_after("Exit Code:", line));
        outcome.silent = printed(text).is_empty();
        outcome.output = text.body(printed);
        if details.get("executionStatus").raw_str() == "not_started" {
            outcome.command = CommandState::NotRun;
        }
    }
    if text.raw_str().contains("User did not allow")
        || details.get("errorType").raw_str() == "execution_denied"
    {
        emit(Event::CallAmended(&id, Amendment::Rejected));
    }
    if text.raw_str().starts_with("Successfully overwrote") {
        emit(Event::CallAmended(&id, Amendment::Wrote(Op::Edit)));
    }
    emit(Event::CallEnded(&id, outcome));
}

/// A command's output, without the lines that the tool puts around it.
fn printed(result: Json<'_>) -> String {
    let text = result.text();
    let Some((_, mut output)) = text.split_once("\nOutput: ") else { return text.into_owned() };
    while let Some((before, last)) = output.rsplit_once('\n')
        && FOOTER_LABELS.iter().any(|label| last.starts_with(label))
    {
        output = before;
        // An earlier line with this label is the command's own.
        if last.starts_with(FOOTER_LABELS[0]) {
            break;
        }
    }
    if output == "(empty)" { String::new() } else { output.to_owned() }
}

fn read_system(record: Json<'_>, emit: &mut Emit<'_>) {
    let payload = record.get("systemPayload");
    match record.get("subtype").raw_str() {
        "ui_telemetry" => {
            let event = payload.get("uiEvent");
            if event.get("event.name").raw_str() == "qwen-code.api_error" {
                fail_turn(&event.first_of(&["error_message", "error"]).text(), emit);
            }
        }
        "chat_compression" => {
            let [tokens_before, tokens_after] = ["originalTokenCount", "newTokenCount"]
                .map(|key| payload.get("info").get(key).number());
            emit(Event::Notice(Notice::Compacted(Compaction {
                tokens_before,
                tokens_after,
                ..Compaction::default()
            })));
        }
        "custom_title" => {
            emit(Event::Fact(Fact::Title(TitleRank::User, &payload.get("customTitle").text())))
        }
        "rewind" => emit(Event::Branch(BranchPoint::At(
            record.get("parentUuid").str().map(|id| body::hash(&id)),
        ))),
        subtype if UNSHOWN.contains(&subtype) => {}
        subtype => unknown::record(&format!("system/{subtype}"), record, emit),
    }
}
