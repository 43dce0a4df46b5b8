//! The Agent Client Protocol: JSON-RPC messages, one on each line, from one side or both.
//!
//! Each side numbers its own requests, so a response is known by what it holds.

mod calls;
mod content;

use super::common::error_text;
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::tools::Tool;
use crate::event::{
    CallStart, Emit, Event, Fact, Millis, Notice, Outcome, Prompt, TitleRank, Tokens,
};
use crate::json::{Document, Json};
use crate::state::Ending;

const USAGE_KEYS: [&str; 4] =
    ["inputTokens", "cachedReadTokens", "cachedWriteTokens", "outputTokens"];

pub const FORMAT: Format = Format {
    name: "ACP agent",
    mark: "○",
    icon: "M2.5 3h11v8H8l-3 2.5V11H2.5z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[],
    resume_command: |_| None,
    asks_through_hooks: false,
    // A hosted agent may also write its own transcript. That one is shown only if it went on later.
    listing: ListingRules { precedence: 60_000, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    let payload = record.get("params").or(record.get("result"));
    // tooltrail adds a field of its own to the record of an agent that it hosts.
    record.get("jsonrpc").exists()
        && (payload.first_of(&["protocolVersion", "sessionId"]).exists()
            || record.get("tooltrail").exists())
}

#[derive(Default)]
struct Reader {
    has_session_id: bool,
    is_in_turn: bool,
    /// The id of the message that the last chunk belonged to.
    chunked_message: String,
    /// The agent's requests that the client has not answered.
    open_requests: Vec<Request>,
    /// How many different to-do lists there have been.
    todo_list_count: usize,
    last_todo_list_hash: u64,
    calls: calls::Calls,
}

/// A JSON-RPC request. Both fields are JSON as it was written.
struct Request {
    id: String,
    params: String,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let params = record.get("params");
        if !self.has_session_id {
            let agents_id = params.or(record.get("result")).get("sessionId");
            if let Some(id) = record.get("tooltrail").get("session").or(agents_id).non_blank() {
                self.has_session_id = true;
                emit(Event::Fact(Fact::Id(&id)));
            }
        }
        match record.get("method").raw_str() {
            "session/new" | "session/load" => {
                emit(Event::Fact(Fact::Cwd(&params.get("cwd").text())));
            }
            "session/prompt" => self.read_prompt(params.get("prompt"), emit),
            "session/update" => self.read_update(params.get("update"), emit),
            "session/request_permission" => {
                self.calls.read_permission_request(params.get("toolCall"), emit);
                self.remember_request(record);
            }
            // These are the client's messages, and have nothing to show.
            "initialize" | "authenticate" | "session/cancel" | "session/set_mode" => {}
            "" => self.read_response(record, emit),
            _ => self.remember_request(record),
        }
    }
}

impl Reader {
    fn remember_request(&mut self, record: Json<'_>) {
        let id = record.get("id");
        if id.exists() {
            let params = record.get("params").raw().to_owned();
            self.open_requests.push(Request { id: id.raw().to_owned(), params });
        }
    }

    fn read_prompt(&mut self, blocks: Json<'_>, emit: &mut Emit<'_>) {
        self.is_in_turn = true;
        emit(Event::TurnStarted);
        let images = blocks.items_of("image").map(content::image).collect();
        emit(Event::Prompt(Prompt::new(body::content(blocks), images)));
    }

    /// A record of the agent's side alone has no prompts, so its work starts the turn.
    fn ensure_turn(&mut self, emit: &mut Emit<'_>) {
        if !self.is_in_turn {
            self.is_in_turn = true;
            emit(Event::TurnStarted);
        }
    }

    fn end_turn(&mut self, ending: Ending, result: Json<'_>, emit: &mut Emit<'_>) {
        let usage = result.get("usage");
        if usage.is_object() {
            emit(Event::Usage { response: None, tokens: Tokens::read(usage, USAGE_KEYS) });
        }
        self.open_requests.clear();
        self.is_in_turn = false;
        emit(Event::TurnEnded(ending));
    }

    fn read_response(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let id = record.get("id").raw();
        let result = record.get("result");
        let error = record.get("error");
        let stop_reason = result.get("stopReason").raw_str();
        if !stop_reason.is_empty() {
            let ending = match stop_reason {
                "end_turn" => Ending::Success,
                "cancelled" => Ending::Cancelled,
                _ => {
                    emit(Event::Notice(Notice::Error(stop_reason.to_owned())));
                    Ending::Error
                }
            };
            self.end_turn(ending, result, emit);
        } else if let Some(index) = self.open_requests.iter().position(|request| request.id == id) {
            let request = self.open_requests.remove(index);
            let params = Document::parse(&request.params);
            calls::read_permission_response(params.root(), result.get("outcome"), emit);
        } else if error.exists() {
            let mut text = error_text(&error.get("message").text());
            if let Some(details) = error.get("data").get("details").non_blank() {
                text = format!("{text}: {details}");
            }
            emit(Event::Notice(Notice::Error(text)));
            self.end_turn(Ending::Error, result, emit);
        } else {
            // The responses to `initialize` and `session/new` describe the agent.
            let name =
                result.get("agentInfo").first_non_blank(&["title", "name"]).unwrap_or_default();
            emit(Event::Fact(Fact::AgentName(&name)));
            emit(Event::Fact(Fact::Model(&result.get("models").get("currentModelId").text())));
        }
    }

    fn read_update(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let text = update.get("content").get("text").text();
        match update.get("sessionUpdate").raw_str() {
            "agent_message_chunk" => {
                self.ensure_turn(emit);
                let message = update.get("messageId").raw_str();
                if self.chunked_message != message {
                    message.clone_into(&mut self.chunked_message);
                    emit(Event::ReplyChunk("\n\n"));
                }
                emit(Event::ReplyChunk(&text));
            }
            "agent_thought_chunk" => {
                self.ensure_turn(emit);
                emit(Event::ThinkingChunk(&text));
            }
            "tool_call" => {
                self.ensure_turn(emit);
                self.calls.read_update(update, emit);
            }
            "tool_call_update" => self.calls.read_update(update, emit),
            "plan" => self.read_todos(update.get("entries"), emit),
            "session_info_update" => {
                emit(Event::Fact(Fact::Title(TitleRank::Agent, &update.get("title").text())))
            }
            "usage_update" => {
                emit(Event::Fact(Fact::ContextUsed(update.get("used").count())));
                emit(Event::Fact(Fact::ContextWindow(update.get("size").count())));
            }
            _ => {}
        }
    }

    /// Shows each new to-do list as a call that set it.
    fn read_todos(&mut self, entries: Json<'_>, emit: &mut Emit<'_>) {
        let input = format!(r#"{{"todos":{}}}"#, entries.raw());
        let hash = body::hash(&input);
        if !entries.is_array() || hash == self.last_todo_list_hash {
            return;
        }
        self.last_todo_list_hash = hash;
        self.todo_list_count += 1;
        let id = format!("plan#{}", self.todo_list_count);
        let input = Document::parse(&input);
        // The name is only for JSON, where every call has one.
        let start = CallStart::new(&id, "update_plan", input.root());
        emit(Event::CallStarted(CallStart { tool: Some(Tool::Todo), is_implied: true, ..start }));
        emit(Event::CallEnded(&id, Outcome::default()));
    }
}
