//! The records that Claude Code writes about its own work, and those that only a stream has.

use super::assistant::USAGE_KEYS;
use super::{commands, tasks};
use crate::body::{self, Body};
use crate::event::{Amendment, CallStart, Emit, Event, Fact, Notice, Tokens};
use crate::formats::common::error_text;
use crate::json::Json;
use crate::state::Ending;

/// Reads a record of the type `system`.
pub fn read(record: Json<'_>, emit: &mut Emit<'_>) {
    let content = record.get("content");
    match record.get("subtype").raw_str() {
        "init" => {
            emit(Event::Fact(Fact::Cwd(&record.get("cwd").text())));
            emit(Event::Fact(Fact::Model(&record.get("model").text())));
        }
        "turn_duration" | "stop_hook_summary" => emit(Event::TurnEnded(Ending::Success)),
        "compact_boundary" => emit(Event::Notice(Notice::compacted(Body::Empty))),
        "local_command" => {
            if let Some(notice) = commands::notice(content) {
                emit(Event::Notice(notice));
            }
        }
        "away_summary" => {
            let text = content.text();
            let recap = text.trim_end_matches("(disable recaps in /config)").trim();
            emit(Event::Notice(Notice::Recap(recap.to_owned())));
        }
        "task_started" => {
            let agent_key = Amendment::AgentKey(record.get("task_id").text().into_owned());
            emit(Event::CallAmended(record.get("tool_use_id").raw_str(), agent_key));
        }
        "task_notification" => {
            let task = record.get("task_id").raw_str();
            let duration = record.get("usage").get("duration_ms").number();
            tasks::read_status(task, record.get("status").raw_str(), duration, emit);
        }
        _ => {}
    }
}

/// With `--include-partial-messages`, a call is announced before its input is written.
pub fn read_stream_event(event: Json<'_>, emit: &mut Emit<'_>) {
    let block = event.get("content_block");
    if event.kind() == "content_block_start" && block.kind() == "tool_use" {
        let start =
            CallStart::new(block.get("id").raw_str(), block.get("name").raw_str(), Json::missing());
        emit(Event::CallStarted(CallStart { streaming: true, ..start }));
    }
}

/// Reads the `result` record, with which a stream ends a turn.
pub fn read_stream_result(record: Json<'_>, emit: &mut Emit<'_>) {
    let usage = record.get("usage");
    if usage.is_object() {
        emit(Event::Usage { response: None, tokens: Tokens::read(usage, USAGE_KEYS) });
    }
    let subtype = record.get("subtype").raw_str();
    if record.get("is_error").is_true() || subtype.starts_with("error") {
        let error = body::content(record.first_of(&["result", "errors"]));
        let text = if error.is_empty() { subtype.to_owned() } else { error_text(&error) };
        emit(Event::Notice(Notice::Error(text)));
        emit(Event::TurnEnded(Ending::Error));
    } else {
        emit(Event::TurnEnded(Ending::Success));
    }
}
