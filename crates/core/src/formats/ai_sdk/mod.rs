//! The AI SDK's UI message stream. It has no prompts, and no model or tokens.

use super::common::stream::{self, StreamState};
use super::format::{self, Format, ListingRules};
use crate::event::{Amendment, CallStart, Emit, Event, Millis};
use crate::json::Json;
use crate::state::Ending;

pub const FORMAT: Format = Format {
    name: "AI SDK",
    mark: "△",
    icon: "M8 3l6 10H2z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[],
    resume_command: |_| None,
    asks_through_hooks: false,
    listing: ListingRules::USUAL,
};

fn recognises(record: Json<'_>) -> bool {
    match record.kind() {
        // Any log could have a record of this type, so it must have no other keys.
        "start" => record
            .entries()
            .all(|(key, _)| matches!(key.raw_str(), "type" | "messageId" | "messageMetadata")),
        "start-step" | "text-start" | "reasoning-start" => true,
        "text-delta" => record.get("delta").is_string(),
        "error" => record.get("errorText").is_string(),
        kind => kind.starts_with("tool-") && record.get("toolCallId").is_string(),
    }
}

#[derive(Default)]
struct Reader {
    stream: StreamState,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let stream = &mut self.stream;
        let id = record.get("toolCallId").text();
        let name = record.get("toolName").text();
        match record.kind() {
            "start" => stream.start_run(emit),
            "text-start" => emit(Event::ReplyChunk("\n\n")),
            "text-delta" => emit(Event::ReplyChunk(&record.get("delta").text())),
            "reasoning-start" => emit(Event::ThinkingChunk("\n\n")),
            "reasoning-delta" => emit(Event::ThinkingChunk(&record.get("delta").text())),
            "tool-input-start" => stream.begin_input(&id, &name, emit),
            "tool-input-delta" => stream.add_input(&id, &record.get("inputTextDelta").text(), emit),
            "tool-input-available" => {
                stream.start_call(CallStart::new(&id, &name, record.get("input")), emit);
            }
            "tool-input-error" => {
                stream.start_call(CallStart::new(&id, &name, record.get("input")), emit);
                stream.end_call(&id, Ending::Error, record.get("errorText"), emit);
            }
            "tool-approval-request" if !record.get("isAutomatic").is_true() => {
                stream.request_approval(&id, &record.get("approvalId").text(), emit);
            }
            "tool-output-available" if record.get("preliminary").is_true() => {
                let output = record.get("output").body(stream::output_text);
                emit(Event::CallAmended(&id, Amendment::Asking(false)));
                emit(Event::CallAmended(&id, Amendment::Progress(output)));
            }
            "tool-output-available" => {
                stream.end_call(&id, Ending::Success, record.get("output"), emit)
            }
            "tool-output-error" => {
                stream.end_call(&id, Ending::Error, record.get("errorText"), emit)
            }
            "tool-output-denied" => stream.end_call(&id, Ending::Cancelled, Json::missing(), emit),
            "error" => stream.fail_turn(&record.get("errorText").text(), emit),
            "abort" => stream.end_turn(Ending::Cancelled, emit),
            "finish" => stream.finish_run(emit),
            _ => {}
        }
    }
}
