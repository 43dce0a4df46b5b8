//! Copilot CLI: a log of events, with its sub-agents' among them.
//!
//! What it calls a turn is one step of the model. The user's turn ends at a step that asks for no tool.

mod tools;

use super::common::{fail_turn, markup};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::change::Change;
use crate::classify::tools::Tool;
use crate::event::{
    Amendment, CallStart, Emit, Event, Fact, InlineAgent, Millis, Notice, Outcome, Prompt,
    TitleRank, Tokens,
};
use crate::json::Json;
use crate::state::Ending;

/// The tags of the context that is added around a prompt.
const INJECTED_TAGS: &[&str] = &["system_notification", "system_reminder"];
const USAGE_KEYS: [&str; 4] =
    ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"];
/// Each shutdown sums up the whole session. All get this key, so that the last replaces the others.
const SHUTDOWN_USAGE_KEY: u64 = 0;

pub const FORMAT: Format = Format {
    name: "Copilot CLI",
    mark: "∞",
    icon: "M2.5 8.5a5.5 5.5 0 0 1 11 0V12c-3 2-8 2-11 0zM6.3 9v1.5M9.7 9v1.5",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: tools::TOOLS,
    resume_command: |_| Some("copilot --resume"),
    asks_through_hooks: false,
    listing: ListingRules::USUAL,
};

fn recognises(record: Json<'_>) -> bool {
    record.get("data").is_object()
        && matches!(record.kind(), "session.start" | "session.resume" | "user.message")
}

#[derive(Default)]
struct Reader {
    /// The ids of the `edit` calls that have no result. Other tools' results can hold a diff too.
    open_edits: Vec<String>,
    /// Messages give their own output tokens, so the sum at shutdown must leave those out.
    has_output_per_message: bool,
    /// Each response has a record of all its tokens, so the sum at shutdown adds nothing.
    has_usage_records: bool,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let data = record.get("data");
        let call = data.get("toolCallId").text();
        emit(Event::ThreadSwitched(inline_agent(record)));
        match record.kind() {
            "session.start" | "session.resume" | "session.context_changed" => {
                let context = data.get("context").or(data);
                emit(Event::Fact(Fact::Id(&data.get("sessionId").text())));
                emit(Event::Fact(Fact::Cwd(&context.get("cwd").text())));
                emit(Event::Fact(Fact::Branch(&context.get("branch").text())));
            }
            "session.title_changed" => {
                emit(Event::Fact(Fact::Title(TitleRank::Agent, &data.get("title").text())));
            }
            "user.message" => read_prompt(data, emit),
            "assistant.message" => self.read_response(data, emit),
            "tool.execution_start" => {
                self.start_call(&call, &data.get("toolName").text(), data.get("arguments"), emit);
            }
            "tool.execution_complete" => self.end_call(&call, data, emit),
            "permission.requested" => {
                let call = data.get("permissionRequest").get("toolCallId").text();
                emit(Event::CallAmended(&call, Amendment::Asking(true)));
            }
            "permission.completed" => {
                emit(Event::CallAmended(&call, Amendment::Asking(false)));
                if !data.get("result").get("kind").raw_str().starts_with("approved") {
                    emit(Event::CallAmended(&call, Amendment::Ended(Ending::Cancelled)));
                }
            }
            kind @ ("subagent.completed" | "subagent.failed") => {
                let ending =
                    if kind == "subagent.failed" { Ending::Error } else { Ending::Success };
                let duration = data.get("durationMs").number();
                emit(Event::AgentEnded { key: &call, ending, duration });
            }
            "session.compaction_complete" if data.get("success").is_true() => {
                let summary = data.get("summaryContent").body(body::plain);
                emit(Event::Notice(Notice::compacted(summary)));
            }
            "session.error" => fail_turn(&data.get("message").text(), emit),
            "abort" => emit(Event::TurnEnded(Ending::Cancelled)),
            "session.usage_record" => {
                self.has_usage_records = true;
                let tokens = tokens(data.get("usage"));
                emit(Event::Usage { response: None, tokens });
                emit(Event::Fact(Fact::ContextUsed(tokens.input_total())));
            }
            "session.shutdown" => {
                if !self.has_usage_records {
                    self.read_total_usage(data.get("modelMetrics"), emit);
                }
                emit(Event::Exited);
            }
            _ => {}
        }
    }
}

impl Reader {
    fn read_response(&mut self, data: Json<'_>, emit: &mut Emit<'_>) {
        emit(Event::Fact(Fact::Model(&data.get("model").text())));
        let reasoning = data.get("reasoningText");
        if !reasoning.raw_str().is_empty() {
            emit(Event::Thinking(reasoning.body(body::plain)));
        }
        emit(Event::Reply { text: data.get("content").text().into_owned(), may_end: false });
        let requests = data.get("toolRequests");
        for request in requests.items() {
            let id = request.get("toolCallId").text();
            self.start_call(&id, &request.get("name").text(), request.get("arguments"), emit);
        }
        if !self.has_usage_records
            && let Some(output) = data.get("outputTokens").number()
        {
            self.has_output_per_message = true;
            let response = Some(body::hash(data.get("messageId").raw_str()));
            emit(Event::Usage { response, tokens: Tokens { output, ..Tokens::default() } });
        }
        if !requests.has_items() && data.get("phase").raw_str() != "commentary" {
            emit(Event::TurnEnded(Ending::Success));
        }
    }

    fn read_total_usage(&self, by_model: Json<'_>, emit: &mut Emit<'_>) {
        let each = by_model.entries().map(|(_, metrics)| tokens(metrics.get("usage")));
        let Some(mut tokens) = each.reduce(|sum, next| sum.combine(next, u64::saturating_add))
        else {
            return;
        };
        if self.has_output_per_message {
            tokens.output = 0;
        }
        emit(Event::Usage { response: Some(SHUTDOWN_USAGE_KEY), tokens });
    }

    fn start_call(&mut self, id: &str, name: &str, input: Json<'_>, emit: &mut Emit<'_>) {
        // `FORMAT.tools` would give these names the same meaning for every agent, and they are too
        // general for that.
        let tool = match name {
            "view" => Some(Tool::Read),
            "create" => Some(Tool::Write),
            "rg" => Some(Tool::Grep),
            _ => None,
        };
        if name == "edit" {
            self.open_edits.push(id.to_owned());
        }
        emit(Event::CallStarted(CallStart { tool, ..CallStart::new(id, name, input) }));
    }

    fn end_call(&mut self, id: &str, data: Json<'_>, emit: &mut Emit<'_>) {
        let result = data.get("result");
        let is_edit = self.open_edits.iter().any(|edit| edit == id);
        self.open_edits.retain(|edit| edit != id);
        let detail = result.get("detailedContent");
        // `raw_str` leaves escapes in, so this looks for a line that starts a hunk.
        if is_edit && detail.raw_str().contains("\\n@@ ") {
            let change = Change::reported_diff(None, detail);
            emit(Event::CallAmended(id, Amendment::Changes(vec![change])));
        }
        let content = result.get("content").or(data.get("error").get("message"));
        let text = content.text();
        let (output, exit) = split_exit_code(&text);
        let outcome = Outcome {
            ending: if data.get("success").is_true() { Ending::Success } else { Ending::Error },
            exit,
            output: content.body(output_text),
            silent: output.is_empty(),
            ..Outcome::default()
        };
        emit(Event::CallEnded(id, outcome));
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

fn read_prompt(data: Json<'_>, emit: &mut Emit<'_>) {
    // A skill's text is sent to the model as a message from the user.
    if data.get("source").raw_str().starts_with("skill") {
        return;
    }
    let content = data.get("content").text();
    let text = markup::trim(&content, INJECTED_TAGS);
    if !text.is_empty() {
        let steering = data.get("delivery").raw_str() == "steering";
        emit(Event::Prompt(Prompt { text: text.to_owned(), steering, ..Prompt::default() }));
    }
}

fn tokens(usage: Json<'_>) -> Tokens {
    Tokens::read(usage, USAGE_KEYS).without_cached()
}

fn output_text(content: Json<'_>) -> String {
    let text = content.text();
    let (output, _) = split_exit_code(&text);
    output.to_owned()
}

/// A command's output without the `<exited with exit code 2>` that is added to it, and that code.
fn split_exit_code(text: &str) -> (&str, Option<i32>) {
    if let Some(rest) = text.trim_end().strip_suffix('>')
        && let Some((output, note)) = rest.rsplit_once('<')
        && let Some((_, code)) = note.rsplit_once("exit code ")
        && let Ok(code) = code.parse()
    {
        return (output.trim_end(), Some(code));
    }
    (text, None)
}
