//! OpenCode's calls. A part of the type `tool` holds a call and its state so far.

use super::results;
use super::tool_call::ToolCall;
use crate::body;
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Outcome, UnknownKind};
use crate::formats::common::{emit_time, unknown};
use crate::json::Json;
use crate::state::Ending;

/// The namespace of OpenCode's own tools in a script. Any other is an MCP server's or a plugin's.
const OWN_NAMESPACE: &str = "opencode";

/// Reads a call under this `id`.
pub fn read(id: &str, call: &ToolCall<'_>, emit: &mut Emit<'_>) {
    let status = call.state.get("status").raw_str();
    let metadata = call.state.get("metadata");
    let input = call.state.get("input");
    let intended_name = input.get("tool").non_blank().filter(|_| call.is_invalid());
    emit_time(call.started, emit);
    emit(Event::CallStarted(CallStart {
        tool: stated_tool(&call.name),
        streaming: matches!(status, "pending" | "streaming"),
        ..CallStart::new(id, intended_name.as_deref().unwrap_or(&call.name), input)
    }));
    let agent_key = metadata.first_non_blank(&["sessionId", "sessionID", "shellID"]);
    if let Some(key) = &agent_key {
        emit(Event::CallAmended(id, Amendment::AgentKey(key.clone())));
    }
    for (index, nested) in metadata.get("toolCalls").items().enumerate() {
        read_nested(&format!("{id}/{index}"), id, nested, emit);
    }

    let Some(outcome) = results::outcome(call) else {
        if !matches!(status, "pending" | "streaming" | "running") {
            unknown::record(&format!("tool/{status}"), call.state, emit);
        }
        let output = metadata.get("output").body(body::plain);
        emit(Event::CallAmended(id, Amendment::Progress(output)));
        return;
    };
    for block in call.state.get("content").items() {
        if !matches!(block.kind(), "text" | "file") {
            emit(Event::Unknown { kind: UnknownKind::Block, name: block.kind(), sample: block });
        }
    }
    emit(Event::CallAmended(id, Amendment::Changes(results::changes(call))));
    if let Some(op) = results::write_op(call) {
        emit(Event::CallAmended(id, Amendment::Wrote(op)));
    }
    if results::refusal(call).is_some() {
        emit(Event::CallAmended(id, Amendment::Rejected));
    }
    if let Some(key) = &agent_key
        && outcome.background
        && call.is_sub_agent()
    {
        emit(Event::AgentResumed(key));
    }
    emit_time(call.ended, emit);
    emit(Event::CallEnded(id, outcome));
}

/// A call that a script made. Its output is not recorded.
fn read_nested(id: &str, script: &str, call: Json<'_>, emit: &mut Emit<'_>) {
    let path = call.get("tool").text();
    let name = match path.split_once('.') {
        Some((OWN_NAMESPACE, tool)) => tool.to_owned(),
        Some((server, tool)) => format!("mcp__{server}__{tool}"),
        None => path.to_string(),
    };
    emit(Event::CallStarted(CallStart {
        parent: Some(script),
        tool: (name == "fetch").then_some(Tool::Fetch),
        ..CallStart::new(id, &name, call.get("input"))
    }));
    let ending = match call.get("status").raw_str() {
        "completed" => Ending::Success,
        "error" => Ending::Error,
        _ => return,
    };
    emit(Event::CallEnded(id, Outcome { ending, ..Outcome::default() }));
}

/// The kinds of the tools whose names would mean something else for other agents.
fn stated_tool(name: &str) -> Option<Tool> {
    match name {
        "subagent" => Some(Tool::Agent),
        "execute" => Some(Tool::Script),
        _ => None,
    }
}
