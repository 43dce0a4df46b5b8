//! The Agent Client Protocol: JSON-RPC messages, one on each line, from one side or both.
//!
//! Each side numbers its own requests, so a response is known by what it holds.

mod calls;

use super::common::error_text;
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::event::{
    CallStart, Emit, Event, Fact, Image, Notice, Outcome, Prompt, TitleRank, Tokens,
};
use crate::json::{Document, Json};
use crate::state::Ending;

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
    record.get("jsonrpc").exists()
        && (record
            .get("params")
            .or(record.get("result"))
            .any(&["protocolVersion", "sessionId"])
            .exists()
            || record.get("tooltrail").exists())
}

#[derive(Default)]
pub struct Reader {
    has_id: bool,
    is_in_turn: bool,
    /// The id of the message that the last chunk was of.
    message: String,
    /// The agent's open requests: each one's id, and its parameters.
    requests: Vec<(String, String)>,
    /// How many to-do lists there have been, and a hash of the last.
    todos: (usize, u64),
    calls: calls::Calls,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<crate::event::Millis>, emit: &mut Emit<'_>) {
        let (params, result) = (record.get("params"), record.get("result"));
        let id = record.get("tooltrail").get("session").or(params.or(result).get("sessionId"));
        if let Some(id) = id.filled().filter(|_| !self.has_id) {
            self.has_id = true;
            emit(Event::Fact(Fact::Id(&id)));
        }
        match record.get("method").tag() {
            "session/new" | "session/load" => {
                emit(Event::Fact(Fact::Cwd(&params.get("cwd").text())))
            }
            "session/prompt" => {
                self.is_in_turn = false;
                self.start_turn(emit);
                let blocks = params.get("prompt");
                let images = blocks.items_of("image").map(image).collect();
                emit(Event::Prompt(Prompt {
                    text: body::content(blocks),
                    images,
                    ..Prompt::default()
                }));
            }
            "session/update" => self.read_update(params.get("update"), emit),
            "" => self.read_response(record, emit),
            "initialize" | "authenticate" | "session/cancel" | "session/set_mode" => {}
            method => {
                if method == "session/request_permission" {
                    self.calls.ask(params.get("toolCall"), emit);
                }
                let id = Some(record.get("id")).filter(|id| id.exists());
                self.requests.extend(id.map(|id| (id.raw().to_owned(), params.raw().to_owned())));
            }
        }
    }
}

impl Reader {
    fn start_turn(&mut self, emit: &mut Emit<'_>) {
        if !std::mem::replace(&mut self.is_in_turn, true) {
            emit(Event::TurnStarted);
        }
    }

    fn read_response(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let (result, error) = (record.get("result"), record.get("error"));
        let asked = self.requests.iter().position(|(id, _)| id == record.get("id").raw());
        let ending = match (result.get("stopReason").tag(), asked) {
            ("", Some(index)) => {
                let params = self.requests.remove(index).1;
                return self.calls.answered(
                    Document::parse(&params).root(),
                    result.get("outcome"),
                    emit,
                );
            }
            ("", None) if error.exists() => {
                let detail = error.get("data").get("details").filled();
                let text = error_text(&error.get("message").text());
                emit(Event::Notice(Notice::Error(
                    detail.iter().fold(text, |text, more| format!("{text}: {more}")),
                )));
                Ending::Error
            }
            ("", None) => {
                let about = result.get("agentInfo").first_filled(&["title", "name"]);
                emit(Event::Fact(Fact::AgentName(&about.unwrap_or_default())));
                return emit(Event::Fact(Fact::Model(
                    &result.get("models").get("currentModelId").text(),
                )));
            }
            ("cancelled", _) => Ending::Cancelled,
            ("end_turn", _) => Ending::Success,
            (reason, _) => {
                emit(Event::Notice(Notice::Error(reason.to_owned())));
                Ending::Error
            }
        };
        if result.get("usage").is_object() {
            let keys = ["inputTokens", "cachedReadTokens", "cachedWriteTokens", "outputTokens"];
            emit(Event::Usage(None, Tokens::read(result.get("usage"), keys)));
        }
        self.requests.clear();
        self.is_in_turn = false;
        emit(Event::TurnEnded(ending));
    }

    fn read_update(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let text = update.get("content").get("text").text();
        match update.get("sessionUpdate").tag() {
            "agent_message_chunk" => {
                self.start_turn(emit);
                let message = update.get("messageId").tag();
                if std::mem::replace(&mut self.message, message.to_owned()) != message {
                    emit(Event::ReplyChunk("\n\n"));
                }
                emit(Event::ReplyChunk(&text));
            }
            "agent_thought_chunk" => {
                self.start_turn(emit);
                emit(Event::ThinkingChunk(&text));
            }
            "tool_call" => {
                self.start_turn(emit);
                self.calls.read(update, emit);
            }
            "tool_call_update" => self.calls.read(update, emit),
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

    fn read_todos(&mut self, entries: Json<'_>, emit: &mut Emit<'_>) {
        let input = format!(r#"{{"todos":{}}}"#, entries.raw());
        if entries.is_array() && self.todos.1 != body::hash(&input) {
            self.todos = (self.todos.0 + 1, body::hash(&input));
            let (id, input) = (format!("plan#{}", self.todos.0), Document::parse(&input));
            emit(Event::CallStarted(CallStart {
                is_implied: true,
                ..CallStart::new(&id, "update_plan", input.root())
            }));
            emit(Event::CallEnded(&id, Outcome::default()));
        }
    }
}

fn image(block: Json<'_>) -> Image {
    Image::base64(block.get("mimeType"), block.get("data"))
}
