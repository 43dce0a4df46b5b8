//! AG-UI's events. A result has no mark of failure, and a prompt is there only if the run repeats its input.

use rustc_hash::FxHashSet;

use super::common::stream::Run;
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::event::{Emit, Event, Fact, Lane, Millis, Prompt, Tokens};
use crate::json::Json;
use crate::state::Ending;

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
pub struct Reader {
    run: Run,
    /// The user's messages that have been told.
    prompts: FxHashSet<u64>,
    /// The text so far of a message that is the user's.
    typed: Option<String>,
    /// The message and the call that the last chunks were of.
    chunked: (String, String),
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let (id, delta, kind) =
            (record.get("toolCallId").text(), record.get("delta").text(), record.kind());
        emit(Event::Lane(
            record
                .get("subagentRunId")
                .filled()
                .map(|key| Lane { key, call: record.get("parentToolCallId").filled() }),
        ));
        // Chunks have no end but the next thing.
        if kind != "TOOL_CALL_CHUNK" || (!id.is_empty() && id != self.chunked.1) {
            self.run.end_input(&std::mem::take(&mut self.chunked.1), emit);
        }
        match kind {
            "RUN_STARTED" => {
                emit(Event::Fact(Fact::Id(&record.get("threadId").text())));
                let last = record
                    .get("input")
                    .get("messages")
                    .items()
                    .last()
                    .filter(|last| last.get("role").tag() == "user");
                last.into_iter().for_each(|message| {
                    self.prompt(message.get("id"), body::content(message.get("content")), emit)
                });
                self.run.start(emit);
            }
            "RUN_FINISHED" => self.finish(record, emit),
            "RUN_ERROR" => self.run.fail(&record.get("message").text(), emit),
            "TEXT_MESSAGE_START" if record.get("role").tag() == "user" => {
                self.typed = Some(String::new())
            }
            "TEXT_MESSAGE_START" => emit(Event::ReplyChunk("\n\n")),
            "TEXT_MESSAGE_CONTENT" if let Some(typed) = &mut self.typed => *typed += &delta,
            "TEXT_MESSAGE_CONTENT" => emit(Event::ReplyChunk(&delta)),
            "TEXT_MESSAGE_END" => self
                .typed
                .take()
                .into_iter()
                .for_each(|text| self.prompt(record.get("messageId"), text, emit)),
            "TEXT_MESSAGE_CHUNK" => {
                if let Some(message) =
                    record.get("messageId").filled().filter(|message| *message != self.chunked.0)
                {
                    self.chunked.0 = message;
                    emit(Event::ReplyChunk("\n\n"));
                }
                emit(Event::ReplyChunk(&delta));
            }
            "REASONING_MESSAGE_START" | "THINKING_TEXT_MESSAGE_START" => {
                emit(Event::ThinkingChunk("\n\n"))
            }
            "REASONING_MESSAGE_CONTENT"
            | "REASONING_MESSAGE_CHUNK"
            | "THINKING_TEXT_MESSAGE_CONTENT" => emit(Event::ThinkingChunk(&delta)),
            "TOOL_CALL_START" => {
                self.run.begin_input(&id, &record.get("toolCallName").text(), emit)
            }
            "TOOL_CALL_ARGS" => self.run.add_input(&id, &delta, emit),
            "TOOL_CALL_END" => self.run.end_input(&id, emit),
            "TOOL_CALL_CHUNK" => {
                if self.chunked.1.is_empty() && !id.is_empty() {
                    self.chunked.1 = id.to_string();
                    self.run.begin_input(&id, &record.get("toolCallName").text(), emit);
                }
                self.run.add_input(&self.chunked.1, &delta, emit);
            }
            "TOOL_CALL_RESULT" => {
                self.run.result(&id, Ending::Success, record.get("content"), emit)
            }
            "SUBAGENT_FINISHED" => emit(Event::TurnEnded(Ending::Success)),
            "SUBAGENT_ERROR" => emit(Event::TurnEnded(Ending::Error)),
            _ => {}
        }
    }
}

impl Reader {
    fn prompt(&mut self, id: Json<'_>, text: String, emit: &mut Emit<'_>) {
        if self.prompts.insert(body::hash(id.tag())) {
            emit(Event::Prompt(Prompt { text, ..Prompt::default() }));
        }
    }

    fn finish(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        for usage in record.get("usage").items() {
            let tokens = Tokens::read(
                usage,
                ["inputTokens", "cachedInputTokens", "cacheWriteInputTokens", "outputTokens"],
            );
            emit(Event::Usage(None, tokens.without_cached()));
        }
        for interrupt in record.get("outcome").get("interrupts").items() {
            match interrupt.get("toolCallId").filled() {
                Some(call) => self.run.ask(&call, &interrupt.get("id").text(), emit),
                None => emit(Event::Notice(crate::event::Notice::Info(
                    interrupt.first_filled(&["message", "reason"]).unwrap_or_default(),
                ))),
            }
        }
        match record.get("outcome").kind() {
            "cancelled" => self.run.end(Ending::Cancelled, emit),
            _ => self.run.finish(emit),
        }
    }
}
