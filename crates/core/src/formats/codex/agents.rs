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
    let handle = result.first_filled(&["agent_id", "task_name"]);
    let started = handle.is_some();
    let nickname = result.get("nickname").filled().map(Amendment::Nickname);
    for amendment in handle.map(Amendment::Handle).into_iter().chain(nickname) {
        emit(Event::CallAmended(call, amendment));
    }
    started
}

/// Reads an object of statuses by agent.
pub fn read_statuses(statuses: Json<'_>, emit: &mut Emit<'_>) {
    for (agent, status) in statuses.entries() {
        read_status(&agent.text(), status, emit);
    }
}

fn read_status(key: &str, status: Json<'_>, emit: &mut Emit<'_>) {
    let ending = match status.entries().next().map_or(status, |(name, _)| name).tag() {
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
    read_status(
        &notification.any(&["agent_path", "agent_id"]).text(),
        notification.get("status"),
        emit,
    );
}

pub fn read_event(event: Json<'_>, emit: &mut Emit<'_>) {
    let call = event.any(&["call_id", "event_id", "id"]).text();
    let mut name = |key: &str| {
        if let Some(handle) = event.get(key).filled() {
            emit(Event::CallAmended(&call, Amendment::Handle(handle)));
        }
    };
    match (event.kind(), event.get("kind")) {
        ("collab_agent_spawn_end", _) => name("new_thread_id"),
        ("collab_waiting_end", _) => read_statuses(event.get("statuses"), emit),
        ("CollabAgentToolCall", _) => read_statuses(event.get("agents_states"), emit),
        ("sub_agent_activity" | "SubAgentActivity", kind) => match kind.tag() {
            "started" => ["agent_thread_id", "agent_path"].into_iter().for_each(name),
            "interacted" => emit(Event::AgentResumed(event.get("agent_thread_id").tag())),
            _ => read_status(event.get("agent_thread_id").tag(), kind, emit),
        },
        _ => {}
    }
}

/// Reads a message from one agent to another.
pub fn read_message(item: Json<'_>, emit: &mut Emit<'_>) {
    let whole = body::content(item.get("content"));
    let (header, text) = whole.split_once("Payload:").unwrap_or(("", &whole));
    let (from, text) = (item.get("author").text().into_owned(), text.trim().to_owned());
    // The payload can be encrypted, which leaves only the sender to tell of.
    if header.contains("NEW_TASK") && !text.is_empty() {
        emit(Event::Prompt(Prompt { text, ..Prompt::default() }));
    } else if header.contains("FINAL_ANSWER") {
        emit(Event::AgentEnded { key: &from, ending: Ending::Success, duration: None });
    } else {
        emit(Event::Notice(Notice::Message { from, text }));
    }
}
