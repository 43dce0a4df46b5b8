//! What a Codex rollout says about its sub-agents.
//!
//! An agent is known by its thread id or by a path such as `/root/review`, and
//! each version reports its end in a different place.

use crate::body;
use crate::event::{Amendment, Emit, Event, Notice, Prompt};
use crate::formats::common::markup;
use crate::json::{Document, Json};
use crate::state::Ending;

/// Reads the result of `spawn_agent`. Returns whether it started one.
pub fn read_spawned(call: &str, result: Json<'_>, emit: &mut Emit<'_>) -> bool {
    let agent_key = result.first_non_blank(&["agent_id", "task_name"]);
    let has_started = agent_key.is_some();
    if let Some(agent_key) = agent_key {
        emit(Event::CallAmended(call, Amendment::AgentKey(agent_key)));
    }
    if let Some(nickname) = result.get("nickname").non_blank() {
        emit(Event::CallAmended(call, Amendment::Nickname(nickname)));
    }
    has_started
}

/// Reads an object of statuses by agent.
pub fn read_statuses(statuses: Json<'_>, emit: &mut Emit<'_>) {
    for (agent, status) in statuses.entries() {
        read_status(&agent.text(), status, emit);
    }
}

fn read_status(key: &str, status: Json<'_>, emit: &mut Emit<'_>) {
    // A status is a string, or an object whose only key is that string.
    let name = status.entries().next().map_or(status, |(name, _)| name);
    let ending = match name.raw_str() {
        "completed" => Ending::Success,
        "errored" => Ending::Error,
        "interrupted" => Ending::Cancelled,
        _ => return,
    };
    emit(Event::AgentEnded { key, ending, duration: None });
}

pub fn read_notification(text: &str, emit: &mut Emit<'_>) {
    let document =
        Document::parse(markup::inside(text, "subagent_notification").unwrap_or_default());
    let notification = document.root();
    let agent = notification.first_of(&["agent_path", "agent_id"]).text();
    read_status(&agent, notification.get("status"), emit);
}

/// Reads an event. Returns false if it is not about a sub-agent.
pub fn read_event(event: Json<'_>, emit: &mut Emit<'_>) -> bool {
    let emit_agent_key = |key: &str, emit: &mut Emit<'_>| {
        if let Some(agent_key) = event.get(key).non_blank() {
            let call = event.first_of(&["call_id", "event_id", "id"]).text();
            emit(Event::CallAmended(&call, Amendment::AgentKey(agent_key)));
        }
    };
    match event.kind() {
        "collab_agent_spawn_end" => emit_agent_key("new_thread_id", emit),
        "collab_waiting_end" => read_statuses(event.get("statuses"), emit),
        "CollabAgentToolCall" => read_statuses(event.get("agents_states"), emit),
        "sub_agent_activity" | "SubAgentActivity" => {
            let agent = event.get("agent_thread_id").raw_str();
            let activity = event.get("kind");
            match activity.raw_str() {
                "started" => {
                    emit_agent_key("agent_thread_id", emit);
                    emit_agent_key("agent_path", emit);
                }
                "interacted" => emit(Event::AgentResumed(agent)),
                _ => read_status(agent, activity, emit),
            }
        }
        _ => return false,
    }
    true
}

/// Reads a message from one agent to another.
pub fn read_message(item: Json<'_>, emit: &mut Emit<'_>) {
    let whole = body::content(item.get("content"));
    let (header, text) = whole.split_once("Payload:").unwrap_or(("", &whole));
    let from = item.get("author").text().into_owned();
    let text = text.trim().to_owned();
    // An encrypted payload reads as empty, and then only its sender is shown.
    if header.contains("NEW_TASK") && !text.is_empty() {
        emit(Event::Prompt(Prompt::new(text, Vec::new())));
    } else if header.contains("FINAL_ANSWER") {
        emit(Event::AgentEnded { key: &from, ending: Ending::Success, duration: None });
    } else {
        emit(Event::Notice(Notice::Message { from, text }));
    }
}
