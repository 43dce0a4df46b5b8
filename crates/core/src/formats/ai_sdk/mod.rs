//! The AI SDK's UI message stream. It has no prompts, and no model or tokens.

use super::common::stream::{self, Run};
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
        "start" => record
            .entries()
            .all(|(key, _)| ["type", "messageId", "messageMetadata"].contains(&key.tag())),
        "start-step" | "text-start" | "reasoning-start" => true,
        "text-delta" => record.get("delta").is_string(),
        "error" => record.get("errorText").is_string(),
        kind => kind.starts_with("tool-") && record.get("toolCallId").is_string(),
    }
}

#[derive(Default)]
pub struct Reader(Run);

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let (run, id, name) =
            (&mut self.0, record.get("toolCallId").text(), record.get("toolName").text());
        match record.kind() {
            "start" => run.start(emit),
            "text-start" => emit(Event::ReplyChunk("\n\n")),
            "text-delta" => emit(Event::ReplyChunk(&record.get("delta").text())),
            "reasoning-start" => emit(Event::ThinkingChunk("\n\n")),
            "reasoning-delta" => emit(Event::ThinkingChunk(&record.get("delta").text())),
            "tool-input-start" => run.begin_input(&id, &name, emit),
            "tool-input-delta" => run.add_input(&id, &record.get("inputTextDelta").text(), emit),
            kind @ ("tool-input-available" | "tool-input-error") => {
                run.call(CallStart::new(&id, &name, record.get("input")), emit);
                (kind == "tool-input-error")
                    .then(|| run.result(&id, Ending::Error, record.get("errorText"), emit));
            }
            "tool-approval-request" if !record.get("isAutomatic").is_true() => {
                run.ask(&id, &record.get("approvalId").text(), emit)
            }
            "tool-output-available" if record.get("preliminary").is_true() => {
                emit(Event::CallAmended(&id, Amendment::Asking(false)));
                emit(Event::CallAmended(
                    &id,
                    Amendment::Progress(record.get("output").body(stream::text)),
                ));
            }
            "tool-output-available" => run.result(&id, Ending::Success, record.get("output"), emit),
            "tool-output-error" => run.result(&id, Ending::Error, record.get("errorText"), emit),
            "tool-output-denied" => run.result(&id, Ending::Cancelled, Json::missing(), emit),
            "error" => run.fail(&record.get("errorText").text(), emit),
            "abort" => run.end(Ending::Cancelled, emit),
            "finish" => run.finish(emit),
            _ => {}
        }
    }
}
