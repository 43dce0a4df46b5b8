//! Copilot CLI: a log of events, with its sub-agents' among them.
//!
//! What it calls a turn is one step of the model. The user's turn ends at a step that asks for no tool,
//! or in autopilot when the model reports that the task is complete.

mod calls;
mod completion;
mod ignored;
mod images;
mod mcp;
mod prompts;
mod questions;
mod results;
mod shells;
mod tools;
mod usage;

use self::calls::Calls;
use self::completion::Completion;
use self::images::Assets;
use self::usage::Usage;
use super::common::{fail_turn, unknown};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::event::{Compaction, Emit, Event, Fact, InlineAgent, Millis, Notice, TitleRank};
use crate::json::Json;
use crate::state::Ending;

pub const FORMAT: Format = Format {
    name: "Copilot CLI",
    mark: "∞",
    icon: "M2.5 8.5a5.5 5.5 0 0 1 11 0V12c-3 2-8 2-11 0zM6.3 9v1.5M9.7 9v1.5",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: tools::TOOLS,
    resume_command: |_| Some("copilot --resume"),
    asks_through_hooks: false,
    has_own_prompt: true,
    listing: ListingRules::USUAL,
};

fn recognises(record: Json<'_>) -> bool {
    record.get("data").is_object()
        && matches!(record.kind(), "session.start" | "session.resume" | "user.message")
}

#[derive(Default)]
struct Reader {
    calls: Calls,
    completion: Completion,
    usage: Usage,
    assets: Assets,
    /// The main agent has work that nothing has ended.
    is_turn_open: bool,
    /// The latest reasoning, which can be both in a message and in a record of its own.
    last_reasoning: Option<Reasoning>,
}

#[derive(PartialEq, Eq)]
struct Reasoning {
    hash: u64,
    is_in_message: bool,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let agent = inline_agent(record);
        self.calls.start_postponed_before(record, emit);
        emit(Event::ThreadSwitched(agent.clone()));
        let mut is_turn_open = self.is_turn_open;
        self.read_record(record, agent.as_ref(), &mut |event| {
            if agent.is_none() {
                is_turn_open = leaves_turn_open(&event).unwrap_or(is_turn_open);
            }
            emit(event);
        });
        self.is_turn_open = is_turn_open;
    }
}

impl Reader {
    fn read_record(&mut self, record: Json<'_>, agent: Option<&InlineAgent>, emit: &mut Emit<'_>) {
        let data = record.get("data");
        match record.kind() {
            "session.start" | "session.context_changed" => self.read_settings(data, emit),
            "session.resume" => self.resume(data, emit),
            "session.title_changed" => {
                emit(Event::Fact(Fact::Title(TitleRank::Agent, &data.get("title").text())));
            }
            "session.model_change" => emit_model(data.get("newModel"), emit),
            "session.auto_mode_resolved" => emit_model(data.get("chosenModel"), emit),
            "session.binary_asset" => self.assets.add(data),
            "user.message" => prompts::read(data, agent.is_some(), &self.assets, emit),
            "assistant.reasoning" => self.read_reasoning(data.get("content"), false, emit),
            "assistant.message" => self.read_response(data, agent, emit),
            "tool.user_requested" => self.calls.start_for_user(data, emit),
            "tool.execution_start" => {
                if !self.completion.start(data) {
                    self.calls.start(data, emit);
                }
            }
            "tool.execution_complete" => {
                emit_model(data.get("model"), emit);
                if !self.completion.end(data, emit) {
                    self.calls.end(data, &self.assets, emit);
                }
            }
            "permission.requested" => calls::ask_permission(data, emit),
            "permission.completed" => self.calls.read_permission(data, emit),
            "subagent.started" => self.calls.start_sub_agent(data),
            "subagent.completed" if data.get("cancelled").is_true() => {
                self.calls.end_sub_agent(data, Ending::Cancelled, emit);
            }
            "subagent.completed" => self.calls.end_sub_agent(data, Ending::Success, emit),
            "subagent.failed" => self.calls.end_sub_agent(data, Ending::Error, emit),
            "session.task_complete" => self.completion.read_verdict(data, emit),
            "session.compaction_complete" => read_compaction(data, emit),
            "session.error" => fail_turn(&data.get("message").text(), emit),
            "abort" => emit(Event::TurnEnded(Ending::Cancelled)),
            "session.usage_record" => self.usage.read_record(data.get("usage"), emit),
            "session.shutdown" => {
                emit_model(data.get("currentModel"), emit);
                self.usage.read_total(data.get("modelMetrics"), emit);
                emit(Event::Exited);
            }
            kind if ignored::contains(kind) => {}
            kind => unknown::record(kind, record, emit),
        }
    }

    fn read_settings(&mut self, data: Json<'_>, emit: &mut Emit<'_>) {
        let context = data.get("context").or(data);
        emit(Event::Fact(Fact::Id(&data.get("sessionId").text())));
        emit(Event::Fact(Fact::Cwd(&context.get("cwd").text())));
        emit(Event::Fact(Fact::Branch(&context.get("branch").text())));
        emit_model(data.get("selectedModel"), emit);
        if let Some(version) = data.get("copilotVersion").str() {
            emit(Event::Fact(Fact::Version(&version)));
            self.usage.set_version(&version);
        }
    }

    /// A turn that an earlier process left open was cut off, unless this one takes its work over.
    fn resume(&mut self, data: Json<'_>, emit: &mut Emit<'_>) {
        self.read_settings(data, emit);
        let keys = ["sessionWasActive", "alreadyInUse", "continuePendingWork"];
        let goes_on = keys.iter().any(|key| data.get(key).is_true());
        if self.is_turn_open && !goes_on {
            emit(Event::TurnEnded(Ending::Interrupted));
        }
    }

    fn read_reasoning(&mut self, text: Json<'_>, is_in_message: bool, emit: &mut Emit<'_>) {
        if text.raw_str().is_empty() {
            return;
        }
        let hash = body::hash(text.raw_str());
        let other_form = Reasoning { hash, is_in_message: !is_in_message };
        if self.last_reasoning.take() != Some(other_form) {
            self.last_reasoning = Some(Reasoning { hash, is_in_message });
            emit(Event::Thinking(text.body(body::plain)));
        }
    }

    fn read_response(&mut self, data: Json<'_>, agent: Option<&InlineAgent>, emit: &mut Emit<'_>) {
        emit_model(data.get("model"), emit);
        self.read_reasoning(data.get("reasoningText"), true, emit);
        let text = data.get("content").text();
        self.completion.note_reply(&text);
        emit(Event::Reply { text: text.into_owned(), may_end: false });
        let requests = data.get("toolRequests");
        for request in requests.items() {
            if !self.completion.start(request) {
                self.calls.request(request, agent, emit);
            }
        }
        // One response can be split into several messages.
        let is_last_chunk =
            data.get("chunkIndex").count().saturating_add(1) >= data.get("chunkCount").count();
        self.usage.read_message(data, is_last_chunk, emit);
        if is_last_chunk && !requests.has_items() && data.get("phase").raw_str() != "commentary" {
            emit(Event::TurnEnded(Ending::Success));
        }
    }
}

/// Whether a turn is open after this event, if the event bears on that.
fn leaves_turn_open(event: &Event<'_>) -> Option<bool> {
    match event {
        Event::Prompt(_) | Event::Reply { .. } | Event::CallStarted(_) => Some(true),
        Event::TurnEnded(_) => Some(false),
        _ => None,
    }
}

fn emit_model(model: Json<'_>, emit: &mut Emit<'_>) {
    // `auto` lets the service choose, and a later record names its choice.
    if model.raw_str() != "auto" {
        emit(Event::Fact(Fact::Model(&model.text())));
    }
}

fn read_compaction(data: Json<'_>, emit: &mut Emit<'_>) {
    usage::read_compaction(data.get("compactionTokensUsed"), emit);
    if data.get("success").is_true() {
        emit(Event::Notice(Notice::Compacted(Compaction {
            summary: data.get("summaryContent").body(body::plain),
            tokens_before: data.get("preCompactionTokens").number(),
            tokens_after: data.get("postCompactionTokens").number(),
        })));
    }
}

/// The sub-agent that a record belongs to, if any.
fn inline_agent(record: Json<'_>) -> Option<InlineAgent> {
    let data = record.get("data");
    let parent_call = data.get("parentToolCallId");
    let key = record.get("agentId").or(parent_call).non_blank()?;
    let mut call = parent_call.non_blank();
    if call.is_none() && record.kind() == "subagent.started" {
        call = Some(data.get("toolCallId").text().into_owned());
    }
    Some(InlineAgent { key, call })
}
