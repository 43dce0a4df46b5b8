//! Copilot CLI: a log of events, with its sub-agents' among them.
//!
//! What it calls a turn is one step of the model. The user's turn ends at a step that asks for no tool.

use super::common::{error_text, markup};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::change::Change;
use crate::classify::tools::Tool;
use crate::event::{
    Amendment, CallStart, Emit, Event, Fact, Lane, Millis, Notice, Outcome, Prompt, TitleRank,
    Tokens,
};
use crate::json::Json;
use crate::state::Ending;

pub const FORMAT: Format = Format {
    name: "Copilot CLI",
    mark: "∞",
    icon: "M2.5 8.5a5.5 5.5 0 0 1 11 0V12c-3 2-8 2-11 0zM6.3 9v1.5M9.7 9v1.5",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[
        ("read_bash", Tool::ShellOutput),
        ("write_bash", Tool::ShellInput),
        ("stop_bash", Tool::ShellKill),
        ("read_agent", Tool::AgentWait),
    ],
    resume_command: |_| Some("copilot --resume"),
    asks_through_hooks: false,
    listing: ListingRules::USUAL,
};

fn recognises(record: Json<'_>) -> bool {
    record.get("data").is_object()
        && ["session.start", "session.resume", "user.message"].contains(&record.kind())
}

#[derive(Default)]
pub struct Reader {
    /// The calls that change a file. Others' results can hold a diff too.
    edits: Vec<String>,
    /// Whether any message has told its own output tokens.
    counts_output: bool,
    /// Whether each response has told all its tokens, so that their sum at the end adds nothing.
    counts_all: bool,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let (data, kind) = (record.get("data"), record.kind());
        let (id, agent) = (
            data.get("toolCallId").text(),
            record.get("agentId").or(data.get("parentToolCallId")).filled(),
        );
        let call = data
            .get("parentToolCallId")
            .filled()
            .or_else(|| (kind == "subagent.started").then(|| id.to_string()));
        emit(Event::Lane(agent.map(|key| Lane { key, call })));
        match kind {
            "session.start" | "session.resume" | "session.context_changed" => {
                let context = data.get("context").or(data);
                emit(Event::Fact(Fact::Id(&data.get("sessionId").text())));
                emit(Event::Fact(Fact::Cwd(&context.get("cwd").text())));
                emit(Event::Fact(Fact::Branch(&context.get("branch").text())));
            }
            "session.title_changed" => {
                emit(Event::Fact(Fact::Title(TitleRank::Agent, &data.get("title").text())))
            }
            "user.message" if data.get("source").tag().starts_with("skill") => {}
            "user.message" => {
                let text = markup::trim(
                    &data.get("content").text(),
                    &["system_notification", "system_reminder"],
                )
                .to_owned();
                (!text.is_empty()).then(|| {
                    emit(Event::Prompt(Prompt {
                        text,
                        steering: data.get("delivery").tag() == "steering",
                        ..Prompt::default()
                    }))
                });
            }
            "assistant.message" => self.read_message(data, emit),
            "tool.execution_start" => {
                self.start(&id, &data.get("toolName").text(), data.get("arguments"), emit)
            }
            "tool.execution_complete" => self.end(&id, data, emit),
            "permission.requested" => emit(Event::CallAmended(
                &data.get("permissionRequest").get("toolCallId").text(),
                Amendment::Asking(true),
            )),
            "permission.completed" => {
                emit(Event::CallAmended(&id, Amendment::Asking(false)));
                if !data.get("result").get("kind").tag().starts_with("approved") {
                    emit(Event::CallAmended(&id, Amendment::Ended(Ending::Cancelled)));
                }
            }
            "subagent.completed" | "subagent.failed" => {
                let ending =
                    if kind == "subagent.failed" { Ending::Error } else { Ending::Success };
                emit(Event::AgentEnded {
                    key: &id,
                    ending,
                    duration: data.get("durationMs").number(),
                });
            }
            "session.compaction_complete" if data.get("success").is_true() => {
                emit(Event::Notice(Notice::Compacted {
                    summary: data.get("summaryContent").body(body::plain),
                }));
            }
            "session.error" => {
                emit(Event::Notice(Notice::Error(error_text(&data.get("message").text()))));
                emit(Event::TurnEnded(Ending::Error));
            }
            "abort" => emit(Event::TurnEnded(Ending::Cancelled)),
            "session.usage_record" => {
                self.counts_all = true;
                let tokens = tokens(data);
                emit(Event::Usage(None, tokens));
                emit(Event::Fact(Fact::ContextUsed(tokens.input_total())));
            }
            "session.shutdown" => {
                let each = data
                    .get("modelMetrics")
                    .entries()
                    .map(|(_, model)| tokens(model))
                    .filter(|_| !self.counts_all);
                if let Some(sum) = each.reduce(|sum, next| sum.combine(next, u64::saturating_add)) {
                    emit(Event::Usage(
                        Some(0),
                        Tokens { output: if self.counts_output { 0 } else { sum.output }, ..sum },
                    ));
                }
                emit(Event::Exited);
            }
            _ => {}
        }
    }
}

fn tokens(holder: Json<'_>) -> Tokens {
    Tokens::read(
        holder.get("usage"),
        ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"],
    )
    .without_cached()
}

/// A command's output without the line that is added to it, and the exit code in that.
fn split_exit(text: &str) -> (&str, Option<i32>) {
    let added = text.trim_end().strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
    let split = added.and_then(|(output, note)| {
        Some((output.trim_end(), Some(note.rsplit_once("exit code ")?.1.parse().ok()?)))
    });
    split.unwrap_or((text, None))
}

impl Reader {
    fn read_message(&mut self, data: Json<'_>, emit: &mut Emit<'_>) {
        let (requests, thought) = (data.get("toolRequests"), data.get("reasoningText"));
        emit(Event::Fact(Fact::Model(&data.get("model").text())));
        if !thought.tag().is_empty() {
            emit(Event::Thinking(thought.body(body::plain)));
        }
        emit(Event::Reply { text: data.get("content").text().into_owned(), may_end: false });
        for request in requests.items() {
            self.start(
                &request.get("toolCallId").text(),
                &request.get("name").text(),
                request.get("arguments"),
                emit,
            );
        }
        if let Some(output) = data.get("outputTokens").number().filter(|_| !self.counts_all) {
            self.counts_output = true;
            emit(Event::Usage(
                Some(body::hash(data.get("messageId").tag())),
                Tokens { output, ..Tokens::default() },
            ));
        }
        if requests.items().next().is_none() && data.get("phase").tag() != "commentary" {
            emit(Event::TurnEnded(Ending::Success));
        }
    }

    fn start(&mut self, id: &str, name: &str, input: Json<'_>, emit: &mut Emit<'_>) {
        // These names are too plain to mean the same for every agent.
        let full_name = match name {
            "view" => "read",
            "create" => "write",
            "rg" => "grep",
            other => other,
        };
        self.edits.extend((name == "edit").then(|| id.to_owned()));
        emit(Event::CallStarted(CallStart { full_name, ..CallStart::new(id, name, input) }));
    }

    fn end(&mut self, id: &str, data: Json<'_>, emit: &mut Emit<'_>) {
        let (result, has_worked) = (data.get("result"), data.get("success").is_true());
        let (content, detail) = (
            result.get("content").or(data.get("error").get("message")),
            result.get("detailedContent"),
        );
        if self.edits.extract_if(.., |edit| edit == id).count() > 0
            && detail.tag().contains("\\n@@ ")
        {
            emit(Event::CallAmended(
                id,
                Amendment::Changes(vec![Change::reported_diff(None, detail)]),
            ));
        }
        let text = content.text();
        let (output, exit) = split_exit(&text);
        let outcome = Outcome {
            ending: if has_worked { Ending::Success } else { Ending::Error },
            exit,
            output: content.body(|content| split_exit(&content.text()).0.to_owned()),
            silent: output.is_empty(),
            ..Outcome::default()
        };
        emit(Event::CallEnded(id, outcome));
    }
}
