//! The AI SDK's UI message stream. Its only prompts are those that steer a run, and it has a model
//! and tokens only if the app puts them in its metadata.

mod approvals;
mod metadata;
mod parts;

use super::common::stream::{self, StreamState};
use super::common::unknown;
use super::format::{self, Format, ListingRules};
use crate::event::{Amendment, CallStart, Emit, Event, MessageKind, Millis, Notice};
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
    has_own_prompt: true,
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
    approvals: approvals::Approvals,
    /// A record of this run has been about a call.
    has_run_named_call: bool,
    has_run_failed: bool,
    /// The calls that started in this step, which a reset takes back.
    calls_of_step: Vec<String>,
    run_count: u64,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        match record.kind() {
            "start" => {
                self.run_count += 1;
                self.has_run_named_call = false;
                self.has_run_failed = false;
                self.stream.start_run(emit);
                self.approvals.start_run(&self.stream);
                self.stream.deliver_answers(emit);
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
            "error" => self.fail(&record.get("errorText").text(), emit),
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

    fn stream(&mut self) -> Option<&mut StreamState> {
        Some(&mut self.stream)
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

    /// An app goes on asking for the approvals that a failed run has not acted on.
    fn fail(&mut self, error: &str, emit: &mut Emit<'_>) {
        self.has_run_failed = true;
        if self.approvals.ask_again(&mut self.stream, emit) {
            self.stream.fail_run(error, emit);
        } else {
            self.stream.fail_turn(error, emit);
        }
    }

    fn finish(&mut self, reason: &str, emit: &mut Emit<'_>) {
        self.parts.reset(emit);
        // An `error` record has already said more than a reason could.
        if self.has_run_failed {
            self.stream.finish_run(emit);
        } else if matches!(reason, "error" | "length" | "content-filter")
            && self.stream.is_in_turn()
        {
            self.fail(if reason == "error" { "" } else { reason }, emit);
        } else {
            // The stream has no prompts. A run that is about no call is the sign that the user has
            // written again, rather than answer.
            if !self.has_run_named_call {
                self.stream.stop_waiting();
            }
            self.stream.finish_run(emit);
        }
    }

    fn read_call_record(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        self.has_run_named_call = true;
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
            "tool-approval-request" => self.approvals.read_request(record, stream, emit),
            "tool-approval-response" => self.approvals.read_response(record, stream, emit),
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
}
