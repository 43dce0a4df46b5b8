//! Copilot CLI's calls, their permissions, and the sub-agents that they start.

use rustc_hash::FxHashMap;

use super::images::Assets;
use super::shells::{self, Shells};
use super::{mcp, questions, results};
use crate::classify::change::Change;
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, InlineAgent, Notice, Outcome, TypedCommand};
use crate::json::{Document, Json};
use crate::state::Ending;

#[derive(Default)]
pub struct Calls {
    /// The calls that have no result, by their ids.
    open: FxHashMap<String, OpenCall>,
    /// Requests for MCP tools whose names do not say where the server's name ends. The record of
    /// each one's execution says, and comes next.
    postponed: Vec<PostponedRequest>,
    shells: Shells,
}

/// What must be known of a call to read its result.
enum OpenCall {
    /// Other tools' results can hold a diff too, but only this one's is a change.
    Edit,
    Question,
    /// It only tells the user what the model is about to do.
    Intent(String),
    BackgroundAgent,
    Command,
    /// It reads from the shell with this id, writes to it or stops it.
    Poll {
        shell: String,
        is_stop: bool,
    },
    /// The user typed this command after `!`.
    TypedCommand(String),
    Other,
}

struct PostponedRequest {
    id: String,
    json: String,
    agent: Option<InlineAgent>,
}

impl Calls {
    /// Reads an item of a message's `toolRequests`.
    pub fn request(&mut self, request: Json<'_>, agent: Option<&InlineAgent>, emit: &mut Emit<'_>) {
        // Once one request waits, the later ones do too, so that they keep their order.
        if self.postponed.is_empty() && !mcp::is_ambiguous(request) {
            return self.start(request, emit);
        }
        self.postponed.push(PostponedRequest {
            id: request.get("toolCallId").text().into_owned(),
            json: request.raw().to_owned(),
            agent: agent.cloned(),
        });
    }

    /// Starts the postponed calls as they were requested, unless `record` may lead to more about them.
    pub fn start_postponed_before(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        if matches!(record.kind(), "tool.execution_start" | "hook.start" | "hook.end") {
            return;
        }
        for request in std::mem::take(&mut self.postponed) {
            emit(Event::ThreadSwitched(request.agent));
            self.start(Document::parse(&request.json).root(), emit);
        }
    }

    /// Reads a request, or the start of its execution. Most calls have both.
    pub fn start(&mut self, call: Json<'_>, emit: &mut Emit<'_>) {
        let id = call.get("toolCallId").text();
        self.postponed.retain(|request| request.id != id);
        if self.open.contains_key(&*id) {
            return;
        }
        let name = call.first_of(&["toolName", "name"]).text();
        let input = call.get("arguments");
        // `FORMAT.tools` would give these names the same meaning for every agent, and they are too
        // general for that.
        let (tool, open_call) = match &*name {
            "view" => (Some(Tool::Read), OpenCall::Other),
            "create" => (Some(Tool::Write), OpenCall::Other),
            "rg" => (Some(Tool::Grep), OpenCall::Other),
            "edit" => (None, OpenCall::Edit),
            "ask_user" => (None, OpenCall::Question),
            "str_replace" => (Some(Tool::Edit), OpenCall::Edit),
            "str_replace_editor" => match input.get("command").raw_str() {
                "view" => (Some(Tool::Read), OpenCall::Other),
                "create" => (Some(Tool::Write), OpenCall::Other),
                _ => (Some(Tool::Edit), OpenCall::Edit),
            },
            "bash" | "powershell" => (None, OpenCall::Command),
            "read_bash" | "write_bash" | "stop_bash" | "read_powershell" | "write_powershell"
            | "stop_powershell" => {
                let shell = shells::id_in_input(input).unwrap_or_default();
                (None, OpenCall::Poll { shell, is_stop: name.starts_with("stop_") })
            }
            "report_intent" => {
                (Some(Tool::Thinking), OpenCall::Intent(input.get("intent").text().into_owned()))
            }
            _ => (None, OpenCall::Other),
        };
        let question = if name == "ask_user" { questions::input_for_form(input) } else { None };
        let question = question.as_deref().map(Document::parse);
        let mcp_name = mcp::full_name(call);
        emit(Event::CallStarted(CallStart {
            tool,
            full_name: mcp_name.as_deref().unwrap_or(&name),
            ..CallStart::new(&id, &name, question.as_ref().map_or(input, Document::root))
        }));
        self.open.insert(id.into_owned(), open_call);
    }

    /// Reads a call that the user made.
    pub fn start_for_user(&mut self, data: Json<'_>, emit: &mut Emit<'_>) {
        let Some(command) = data.get("arguments").get("command").non_blank() else {
            return self.start(data, emit);
        };
        let id = data.get("toolCallId").text().into_owned();
        self.open.insert(id, OpenCall::TypedCommand(command));
    }

    pub fn end(&mut self, data: Json<'_>, assets: &Assets, emit: &mut Emit<'_>) {
        let id = data.get("toolCallId").text();
        let mut outcome = results::outcome(data, assets);
        let has_succeeded = outcome.ending == Ending::Success;
        match self.open.remove(&*id) {
            Some(OpenCall::Edit) => {
                let detail = data.get("result").get("detailedContent");
                // `raw_str` leaves escapes in, so this looks for a line that starts a hunk.
                if detail.raw_str().contains("\\n@@ ") {
                    let change = Change::reported_diff(None, detail);
                    emit(Event::CallAmended(&id, Amendment::Changes(vec![change])));
                }
            }
            Some(OpenCall::Question) if has_succeeded => {
                questions::read_answer(results::content(data), &mut outcome);
            }
            Some(OpenCall::Intent(intent)) if has_succeeded => outcome.output = intent.into(),
            Some(OpenCall::Command) if outcome.exit.is_none() => {
                self.shells.read_start(&id, &results::content(data).text(), &mut outcome);
            }
            Some(OpenCall::Poll { shell, is_stop }) => {
                self.shells.read_poll(&shell, is_stop, &outcome, emit);
            }
            Some(OpenCall::BackgroundAgent) => outcome.background = true,
            Some(OpenCall::TypedCommand(command)) => {
                let Outcome { output, exit, .. } = outcome;
                let command = TypedCommand { shell: true, command, output, exit };
                return emit(Event::Notice(Notice::TypedCommand(command)));
            }
            Some(
                OpenCall::Command | OpenCall::Question | OpenCall::Intent(_) | OpenCall::Other,
            )
            | None => {}
        }
        if results::is_refusal(data) {
            emit(Event::CallAmended(&id, Amendment::Rejected));
        }
        emit(Event::CallEnded(&id, outcome));
    }

    pub fn read_permission(&self, data: Json<'_>, emit: &mut Emit<'_>) {
        let id = data.get("toolCallId").text();
        emit(Event::CallAmended(&id, Amendment::Asking(false)));
        let decision = data.get("result").get("kind").raw_str();
        if decision.starts_with("denied") {
            emit(Event::CallAmended(&id, Amendment::Rejected));
            self.cancel(&id, emit);
        } else if !decision.starts_with("approved") {
            self.cancel(&id, emit);
        }
    }

    pub fn start_sub_agent(&mut self, data: Json<'_>) {
        if data.get("executionMode").raw_str() == "background"
            && let Some(call) = self.open.get_mut(&*data.get("toolCallId").text())
        {
            *call = OpenCall::BackgroundAgent;
        }
    }

    pub fn end_sub_agent(&self, data: Json<'_>, ending: Ending, emit: &mut Emit<'_>) {
        let id = data.get("toolCallId").text();
        emit(Event::AgentEnded { key: &id, ending, duration: data.get("durationMs").number() });
        match ending {
            Ending::Cancelled => self.cancel(&id, emit),
            Ending::Error => emit(Event::CallAmended(&id, Amendment::Ended(ending))),
            Ending::Success | Ending::Interrupted => {}
        }
    }

    /// A call that is cancelled with its turn gets no result, so it is given an empty one.
    fn cancel(&self, id: &str, emit: &mut Emit<'_>) {
        emit(Event::CallAmended(id, Amendment::Ended(Ending::Cancelled)));
        if self.open.contains_key(id) {
            emit(Event::CallEnded(id, Outcome { ending: Ending::Cancelled, ..Outcome::default() }));
        }
    }
}

pub fn ask_permission(data: Json<'_>, emit: &mut Emit<'_>) {
    let id = data.get("permissionRequest").get("toolCallId").text();
    emit(Event::CallAmended(&id, Amendment::Asking(true)));
}
