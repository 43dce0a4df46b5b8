//! The records of Kimi Code.

use super::shared::{TOOLBOX, read_part};
use crate::body;
use crate::event::{
    Amendment, CommandState, Compaction, Emit, Event, Fact, Notice, Outcome, Prompt, Response,
    Tokens,
};
use crate::formats::common::{emit_time, exit_code_after, unknown};
use crate::json::Json;
use crate::state::Ending;

/// The records whose types start so only repeat others, or keep the agent's own state.
const UNSHOWN: &[&str] = &[
    "metadata",
    "context.append_message",
    "context.update_token_count",
    "full_compaction.",
    "micro_compaction.",
    "llm.",
    "agent.",
    "file_history.",
    "plugin.",
    "prompt.",
    "runtime.",
    "subagent.",
    "token_counting.",
    "mcp.",
    "tools.",
    "plan_mode.",
    "permission.set_mode",
];

pub fn read(record: Json<'_>, emit: &mut Emit<'_>) {
    emit_time(record.get("time"), emit);
    match record.kind() {
        "config.update" | "profile.bind" => {
            emit(Event::Fact(Fact::Cwd(
                &record.get("environmentDisclosure").or(record).get("cwd").text(),
            )));
            emit(Event::Fact(Fact::Model(&record.get("modelAlias").text())));
        }
        kind @ ("turn.prompt" | "turn.steer") => read_prompt(record, kind == "turn.steer", emit),
        "subagent.spawned" => {
            let key = Amendment::AgentKey(record.get("subagentId").text().into_owned());
            emit(Event::CallAmended(&record.get("parentToolCallId").text(), key));
        }
        "turn.cancel" => emit(Event::TurnEnded(Ending::Cancelled)),
        "turn.ended" => emit(Event::TurnEnded(match record.get("reason").raw_str() {
            "completed" => Ending::Success,
            "cancelled" => Ending::Cancelled,
            _ => Ending::Error,
        })),
        "context.append_loop_event" => read_event(record.get("event"), emit),
        "context.apply_compaction" => emit(Event::Notice(Notice::Compacted(Compaction {
            summary: record.get("summary").body(body::plain),
            tokens_before: record.get("tokensBefore").number(),
            tokens_after: record.get("tokensAfter").number(),
        }))),
        "context.undo" => emit(Event::RolledBack(record.get("count").number().unwrap_or(1))),
        "usage.record" => {
            let tokens = Tokens::read(
                record.get("usage"),
                ["inputOther", "inputCacheRead", "inputCacheCreation", "output"],
            );
            emit(Event::Usage(Response {
                model: &record.get("model").text(),
                ..Response::new(None, tokens)
            }));
        }
        "permission.record_approval_result" => {
            if record.get("result").get("decision").raw_str() == "rejected" {
                emit(Event::CallAmended(&record.get("toolCallId").text(), Amendment::Rejected));
            }
        }
        kind if UNSHOWN.iter().any(|start| kind.starts_with(start)) => {}
        kind => unknown::record(kind, record, emit),
    }
}

fn read_prompt(record: Json<'_>, steering: bool, emit: &mut Emit<'_>) {
    let (text, origin) = (body::content(record.get("input")), record.get("origin"));
    let is_sub_agents_task = origin.get("name").raw_str() == "subagent";
    if is_sub_agents_task {
        emit(Event::Fact(Fact::Parent("")));
    }
    if is_sub_agents_task || origin.get("kind").raw_str() == "user" {
        emit(Event::Prompt(Prompt { text, steering, ..Prompt::default() }));
    } else {
        emit(Event::Notice(Notice::Info(text)));
    }
}

fn read_event(event: Json<'_>, emit: &mut Emit<'_>) {
    let id = event.get("toolCallId").text();
    match event.kind() {
        "content.part" => read_part(event.get("part"), emit),
        "tool.call" => {
            // The plan is in a file, and only what the user is shown has its text.
            let display = event.get("display");
            let input = if display.get("plan").is_string() { display } else { event.get("args") };
            TOOLBOX.start(&id, &event.get("name").text(), input, emit);
        }
        "tool.result" => read_result(&id, event.get("result"), emit),
        "step.end" if event.get("finishReason").raw_str() == "end_turn" => {
            emit(Event::TurnEnded(Ending::Success))
        }
        "step.begin" | "step.end" => {}
        kind => unknown::record(&format!("context.append_loop_event/{kind}"), event, emit),
    }
}

fn read_result(id: &str, result: Json<'_>, emit: &mut Emit<'_>) {
    let output = result.get("output");
    let start = output.head(128);
    if let Some(agent) = start.lines().next().and_then(|line| line.strip_prefix("agent_id: ")) {
        emit(Event::CallAmended(id, Amendment::AgentKey(agent.to_owned())));
    }
    let mut outcome = Outcome { output: output.body(body::content), ..Outcome::default() };
    if result.get("isError").is_true() {
        outcome.ending = Ending::Error;
        outcome.exit = output
            .text()
            .lines()
            .next_back()
            .and_then(|line| exit_code_after("Command failed with exit code:", line));
    } else {
        outcome.command = if start.starts_with("task_id: ") {
            CommandState::Running
        } else {
            CommandState::Exited
        };
    }
    emit(Event::CallEnded(id, outcome));
}
