//! Gemini CLI's calls. Each is written in its message's `toolCalls`, and again there with its result.
//!
//! A history that was loaded from a checkpoint has only the parts that the model was sent, so calls
//! and results are read from those too.

use rustc_hash::FxHashMap;

use super::results;
use crate::body;
use crate::classify::change::{Change, Op};
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event};
use crate::formats::common::emit_time;
use crate::json::Json;
use crate::state::Ending;

/// The agent gives this error to a call that was left open when it stopped.
const LOST_RESULT: &str = "Response was lost or interrupted.";

#[derive(Default)]
pub struct Calls {
    /// Whether each call has ended, by a hash of its id.
    has_ended: FxHashMap<u64, bool>,
}

impl Calls {
    /// Reads an item of `toolCalls`.
    pub fn read(&mut self, call: Json<'_>, emit: &mut Emit<'_>) {
        let id = call.get("id").text();
        let name = call.get("name").text();
        self.start(call, emit);
        let Some(ending) = ending_of(call) else { return };
        self.has_ended.insert(body::hash(&id), true);

        let display = call.get("resultDisplay");
        if display.get("fileDiff").is_string() && ending == Ending::Success {
            let op = if display.get("isNewFile").is_true() { Op::Create } else { Op::Edit };
            let change = Change { op, ..Change::reported_diff(None, display.get("fileDiff")) };
            emit(Event::CallAmended(&id, Amendment::Changes(vec![change])));
        }
        let result = call.get("result");
        if results::is_refusal(&name, ending, result) {
            emit(Event::CallAmended(&id, Amendment::Rejected));
        }
        let mut outcome = results::outcome(&name, ending, result);
        if name == "ask_user" {
            outcome.detail = results::answers(call.get("args"), result);
        }
        emit_time(call.get("timestamp"), emit);
        emit(Event::CallEnded(&id, outcome));
    }

    /// Starts the calls among a message's parts. One without an id could not be given its result.
    pub fn read_requests(&mut self, content: Json<'_>, emit: &mut Emit<'_>) {
        for part in content.items() {
            let call = part.get("functionCall");
            if call.get("id").is_string() {
                self.start(call, emit);
            }
        }
    }

    /// Ends each open call that has a result among these parts.
    pub fn read_responses(&mut self, content: Json<'_>, emit: &mut Emit<'_>) {
        for part in content.items() {
            let response = part.get("functionResponse");
            let Some(id) = response.get("id").str() else { continue };
            let Some(has_ended @ false) = self.has_ended.get_mut(&body::hash(&id)) else {
                continue;
            };
            *has_ended = true;
            let name = response.get("name").text();
            let ending = match response.get("response").get("error").str() {
                None => Ending::Success,
                Some(error) if error == LOST_RESULT => Ending::Interrupted,
                Some(error) if error.starts_with("[Operation Cancelled]") => Ending::Cancelled,
                Some(_) => Ending::Error,
            };
            if results::is_refusal(&name, ending, part) {
                emit(Event::CallAmended(&id, Amendment::Rejected));
            }
            emit(Event::CallEnded(&id, results::outcome(&name, ending, part)));
        }
    }

    fn start(&mut self, call: Json<'_>, emit: &mut Emit<'_>) {
        let id = call.get("id").text();
        let name = call.get("name").text();
        self.has_ended.entry(body::hash(&id)).or_insert(false);
        let sub_agent = call.get("agentId").non_blank();
        let tool = match &*name {
            // In older versions, each sub-agent is a tool with a name of its own.
            _ if sub_agent.is_some() => Some(Tool::Agent),
            // It only tells the user what the model is about to do.
            "update_topic" => Some(Tool::Thinking),
            _ => None,
        };
        let mcp_name = mcp_name(&name, &call.get("displayName").text());
        emit(Event::CallStarted(CallStart {
            tool,
            full_name: mcp_name.as_deref().unwrap_or(&name),
            ..CallStart::new(&id, &name, call.get("args"))
        }));
        if let Some(sub_agent) = sub_agent {
            emit(Event::CallAmended(&id, Amendment::AgentKey(sub_agent)));
        }
        let is_asking = call.get("status").raw_str() == "awaiting_approval";
        emit(Event::CallAmended(&id, Amendment::Asking(is_asking)));
    }
}

/// How a call ended, or `None` if it has not.
fn ending_of(call: Json<'_>) -> Option<Ending> {
    // A sub-agent's call succeeds even if the sub-agent was stopped or gave up.
    let sub_agent = call.get("resultDisplay");
    let sub_agent_state = if sub_agent.get("isSubagentProgress").is_true() {
        sub_agent.get("state").raw_str()
    } else {
        ""
    };
    match (call.get("status").raw_str(), sub_agent_state) {
        ("cancelled", _) | ("success" | "error", "cancelled") => Some(Ending::Cancelled),
        ("error", _) | ("success", "error") => Some(Ending::Error),
        ("success", _) => Some(Ending::Success),
        _ => None,
    }
}

/// `mcp__server__tool`, for a tool of an MCP server.
///
/// Its name is `mcp_SERVER_TOOL`, which does not say where a server's name with `_` in it ends. Its
/// display name, `TOOL (SERVER MCP Server)`, does.
fn mcp_name(name: &str, display_name: &str) -> Option<String> {
    if let Some(rest) = display_name.strip_suffix(" MCP Server)")
        && let Some((tool, server)) = rest.split_once(" (")
    {
        return Some(format!("mcp__{server}__{tool}"));
    }
    let (server, tool) = name.strip_prefix("mcp_")?.split_once('_')?;
    if server.is_empty() { None } else { Some(format!("mcp__{server}__{tool}")) }
}
