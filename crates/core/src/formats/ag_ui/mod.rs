//! AG-UI's events. A result has no mark of failure, and a prompt is there only if the run repeats its input.

use rustc_hash::FxHashSet;

use super::common::stream::StreamState;
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::event::{Emit, Event, Fact, InlineAgent, Millis, Notice, Prompt, Tokens};
use crate::json::Json;
use crate::state::Ending;

const USAGE_KEYS: [&str; 4] =
    ["inputTokens", "cachedInputTokens", "cacheWriteInputTokens", "outputTokens"];

pub const FORMAT: Format = Format {
    name: "AG-UI",
    mark: "≋",
    icon: "M2 3h12v10H2zM2 6h12",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[],
    resume_command: |_| None,
    asks_through_hooks: false,
    listing: ListingRules::USUAL,
};

fn recognises(record: Json<'_>) -> bool {
    ["RUN_", "TEXT_MESSAGE_", "TOOL_CALL_"].iter().any(|start| record.kind().starts_with(start))
}

#[derive(Default)]
struct Reader {
    stream: StreamState,
    /// Hashes of the ids of the user's messages that have been emitted.
    emitted_prompts: FxHashSet<u64>,
    /// The text so far, while a message of the user's is arriving.
    partial_prompt: Option<String>,
    /// The id of the message that the last `TEXT_MESSAGE_CHUNK` belonged to.
    chunked_message: String,
    /// The id of the call whose input is arriving as `TOOL_CALL_CHUNK`s. It is empty if there is none.
    chunked_call: String,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let kind = record.kind();
        let call = record.get("toolCallId").text();
        let delta = record.get("delta").text();
        emit(Event::ThreadSwitched(inline_agent(record)));
        // No event marks the last chunk of a call, so any other event ends its input.
        let continues_call =
            kind == "TOOL_CALL_CHUNK" && (call.is_empty() || call == self.chunked_call);
        if !continues_call {
            self.stream.end_input(&self.chunked_call, emit);
            self.chunked_call.clear();
        }
        match kind {
            "RUN_STARTED" => self.start_run(record, emit),
            "RUN_FINISHED" => self.finish_run(record, emit),
            "RUN_ERROR" => self.stream.fail_turn(&record.get("message").text(), emit),
            "TEXT_MESSAGE_START" if record.get("role").raw_str() == "user" => {
                self.partial_prompt = Some(String::new());
            }
            "TEXT_MESSAGE_START" => emit(Event::ReplyChunk("\n\n")),
            "TEXT_MESSAGE_CONTENT" => match &mut self.partial_prompt {
                Some(prompt) => prompt.push_str(&delta),
                None => emit(Event::ReplyChunk(&delta)),
            },
            "TEXT_MESSAGE_END" => {
                if let Some(prompt) = self.partial_prompt.take() {
                    self.emit_prompt_once(record.get("messageId"), prompt, emit);
                }
            }
            "TEXT_MESSAGE_CHUNK" => {
                if let Some(message) = record.get("messageId").non_blank()
                    && message != self.chunked_message
                {
                    self.chunked_message = message;
                    emit(Event::ReplyChunk("\n\n"));
                }
                emit(Event::ReplyChunk(&delta));
            }
            "REASONING_MESSAGE_START" | "THINKING_TEXT_MESSAGE_START" => {
                emit(Event::ThinkingChunk("\n\n"));
            }
            "REASONING_MESSAGE_CONTENT"
            | "REASONING_MESSAGE_CHUNK"
            | "THINKING_TEXT_MESSAGE_CONTENT" => emit(Event::ThinkingChunk(&delta)),
            "TOOL_CALL_START" => {
                self.stream.begin_input(&call, &record.get("toolCallName").text(), emit);
            }
            "TOOL_CALL_ARGS" => self.stream.add_input(&call, &delta, emit),
            "TOOL_CALL_END" => self.stream.end_input(&call, emit),
            "TOOL_CALL_CHUNK" => {
                if self.chunked_call.is_empty() && !call.is_empty() {
                    self.chunked_call = call.to_string();
                    self.stream.begin_input(&call, &record.get("toolCallName").text(), emit);
                }
                self.stream.add_input(&self.chunked_call, &delta, emit);
            }
            "TOOL_CALL_RESULT" => {
                self.stream.end_call(&call, Ending::Success, record.get("content"), emit);
            }
            "SUBAGENT_FINISHED" => emit(Event::TurnEnded(Ending::Success)),
            "SUBAGENT_ERROR" => emit(Event::TurnEnded(Ending::Error)),
            _ => {}
        }
    }
}

/// The sub-agent that a record belongs to, if any.
fn inline_agent(record: Json<'_>) -> Option<InlineAgent> {
    let key = record.get("subagentRunId").non_blank()?;
    Some(InlineAgent { key, call: record.get("parentToolCallId").non_blank() })
}

impl Reader {
    fn emit_prompt_once(&mut self, id: Json<'_>, text: String, emit: &mut Emit<'_>) {
        if self.emitted_prompts.insert(body::hash(id.raw_str())) {
            emit(Event::Prompt(Prompt::new(text, Vec::new())));
        }
    }

    fn start_run(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        emit(Event::Fact(Fact::Id(&record.get("threadId").text())));
        if let Some(last) = record.get("input").get("messages").items().last()
            && last.get("role").raw_str() == "user"
        {
            self.emit_prompt_once(last.get("id"), body::content(last.get("content")), emit);
        }
        self.stream.start_run(emit);
    }

    fn finish_run(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        for usage in record.get("usage").items() {
            let tokens = Tokens::read(usage, USAGE_KEYS).without_cached();
            emit(Event::Usage { response: None, tokens });
        }
        let outcome = record.get("outcome");
        for interrupt in outcome.get("interrupts").items() {
            if let Some(call) = interrupt.get("toolCallId").non_blank() {
                self.stream.request_approval(&call, &interrupt.get("id").text(), emit);
            } else {
                let text = interrupt.first_non_blank(&["message", "reason"]).unwrap_or_default();
                emit(Event::Notice(Notice::Info(text)));
            }
        }
        if outcome.kind() == "cancelled" {
            self.stream.end_turn(Ending::Cancelled, emit);
        } else {
            self.stream.finish_run(emit);
        }
    }
}
