//! The AI SDK's UI message stream. Its only prompts are those that steer a run, and it has a model
//! and tokens only if the app puts them in its metadata.

mod metadata;
mod parts;

use rustc_hash::FxHashMap;

use super::common::stream::{self, StreamState, emit_labelled};
use super::common::unknown;
use super::format::{self, Format, ListingRules};
use crate::event::{Amendment, CallStart, Emit, Event, Label, MessageKind, Millis, Notice};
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
        "steering-message" => record.get("parts").is_array(),
        "tool-approval-response" => record.get("approvalId").is_string(),
        "error" => record.get("errorText").is_string(),
        kind => kind.starts_with("tool-") && record.get("toolCallId").is_string(),
    }
}

#[derive(Default)]
struct Reader {
    stream: StreamState,
    parts: parts::Parts,
    /// The call of each request for an approval that has no response, by the request's id.
    calls_by_approval: FxHashMap<String, String>,
    /// The calls that started in this step, which a reset takes back.
    calls_of_step: Vec<String>,
    run_count: u64,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        match record.kind() {
            "start" => {
                self.run_count += 1;
                self.stream.start_run(emit);
                self.start_step(emit);
            }
            "start-step" => self.start_step(emit),
            "reset-step" => self.reset_step(emit),
            // A start ends any earlier part that had the same id.
            "text-start" | "text-end" => self.parts.end(MessageKind::Reply, record, emit),
            "text-delta" => self.parts.add(MessageKind::Reply, record, emit),
            "reasoning-delta" => self.parts.add(MessageKind::Thinking, record, emit),
            "reasoning-start" | "reasoning-end" => {
                self.parts.end(MessageKind::Thinking, record, emit)
            }
            "source-url" | "source-document" => self.parts.read_source(record, emit),
            "file" | "reasoning-file" => parts::read_file(record, emit),
            "steering-message" => parts::read_steering_message(record, emit),
            "error" => self.stream.fail_turn(&record.get("errorText").text(), emit),
            "abort" => {
                if let Some(reason) = record.get("reason").non_blank() {
                    emit(Event::Notice(Notice::Info(reason)));
                }
                self.stream.end_turn(Ending::Cancelled, emit);
            }
            "finish" => self.finish(record.get("finishReason").raw_str(), emit),
            // Only the app or its provider knows what data and custom parts mean.
            "finish-step" | "message-metadata" | "custom" => {}
            kind if kind.starts_with("data-") => {}
            _ => self.read_call_record(record, emit),
        }
        metadata::read(record.get("messageMetadata"), self.run_count, emit);
    }
}

impl Reader {
    fn start_step(&mut self, emit: &mut Emit<'_>) {
        self.calls_of_step.clear();
        emit(Event::Checkpoint);
    }

    fn reset_step(&mut self, emit: &mut Emit<'_>) {
        for id in self.calls_of_step.drain(..) {
            self.stream.forget_call(&id);
        }
        self.parts.reset(emit);
        emit(Event::WithdrawnSinceCheckpoint);
    }

    fn finish(&mut self, reason: &str, emit: &mut Emit<'_>) {
        self.parts.reset(emit);
        // After an `error` record, which says more, the turn has already ended.
        if matches!(reason, "error" | "length" | "content-filter") && self.stream.is_in_turn() {
            self.stream.fail_turn(if reason == "error" { "" } else { reason }, emit);
        } else {
            self.stream.finish_run(emit);
        }
    }

    fn read_call_record(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let stream = &mut self.stream;
        let id = record.get("toolCallId").text();
        let name = record.get("toolName").text();
        if !name.is_empty() {
            self.calls_of_step.push(id.to_string());
        }
        match record.kind() {
            "tool-input-start" => stream.begin_input(&id, &name, emit),
            "tool-input-delta" => stream.add_input(&id, &record.get("inputTextDelta").text(), emit),
            "tool-input-available" => {
                stream.start_call(CallStart::new(&id, &name, record.get("input")), emit);
            }
            "tool-input-error" => {
                stream.start_call(CallStart::new(&id, &name, record.get("input")), emit);
                stream.end_call(&id, Ending::Error, record.get("errorText"), emit);
            }
            "tool-approval-request" => {
                let approval = record.get("approvalId").text();
                if !record.get("isAutomatic").is_true() {
                    stream.request_approval(&id, &approval, emit);
                }
                self.calls_by_approval.insert(approval.into_owned(), id.into_owned());
                emit_labelled(Label::ApprovalRequested, record.get("reason"), emit);
            }
            "tool-approval-response" => self.read_approval_response(record, emit),
            "tool-output-available" if record.get("preliminary").is_true() => {
                let output = record.get("output").body(stream::output_text);
                stream.approve(&id, emit);
                emit(Event::CallAmended(&id, Amendment::Progress(output)));
            }
            "tool-output-available" => {
                stream.end_call(&id, Ending::Success, record.get("output"), emit)
            }
            "tool-output-error" => {
                stream.end_call(&id, Ending::Error, record.get("errorText"), emit)
            }
            "tool-output-denied" => stream.reject(&id, emit),
            kind => unknown::record(kind, record, emit),
        }
    }

    fn read_approval_response(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let is_approved = record.get("approved").is_true();
        if let Some(id) = self.calls_by_approval.remove(&*record.get("approvalId").text()) {
            if is_approved {
                self.stream.approve(&id, emit);
            } else {
                self.stream.reject(&id, emit);
            }
        }
        let label = if is_approved { Label::Approved } else { Label::Rejected };
        emit_labelled(label, record.get("reason"), emit);
    }
}
