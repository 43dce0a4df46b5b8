//! Codex's calls and their outputs.

use rustc_hash::FxHashMap;

use super::agents;
use super::end_event::EndEvent;
use super::output::Output;
use super::processes::Processes;
use super::scripts::Scripts;
use crate::body;
use crate::event::{
    Amendment, CallStart, CommandEnd, CommandUpdate, Emit, Event, Image, LaterOutput, Outcome,
};
use crate::json::{Document, Json};
use crate::state::Ending;

/// The kinds of calls whose outputs are read in different ways.
#[derive(Clone, Copy)]
enum CallKind {
    Script,
    SpawnAgent,
    WaitForAgents,
    WaitForScript,
    RequestPermissions,
    /// It writes to, or polls, the process with this number.
    Poll {
        process: Option<u64>,
    },
    Other,
}

#[derive(Default)]
pub struct Calls {
    /// The calls that the model made itself, by a hash of their ids.
    kinds: FxHashMap<u64, CallKind>,
    scripts: Scripts,
    processes: Processes,
}

impl Calls {
    /// Reads a call. One without an id gets one from `record_index`.
    pub fn start(&mut self, item: Json<'_>, record_index: usize, emit: &mut Emit<'_>) {
        let item_type = item.kind().trim_end_matches("_call");
        let id =
            item.first_non_blank(&["call_id", "id"]).unwrap_or_else(|| format!("#{record_index}"));
        let name = item.get("name").non_blank().unwrap_or_else(|| item_type.to_owned());
        let input = item.first_of(&["arguments", "input", "action", "revised_prompt"]);
        let full_name = full_name(item.get("namespace").raw_str(), &name);
        let start = CallStart::new(&id, &name, input);
        emit(Event::CallStarted(CallStart { full_name: &full_name, ..start }));
        let kind = match full_name.as_str() {
            "exec" => CallKind::Script,
            "spawn_agent" => CallKind::SpawnAgent,
            "wait" if self.scripts.start_wait(&id, input) => CallKind::WaitForScript,
            "wait_agent" | "wait" => CallKind::WaitForAgents,
            "request_permissions" => CallKind::RequestPermissions,
            "write_stdin" => {
                let process = input.unwrapped(|input| input.get("session_id").number());
                CallKind::Poll { process }
            }
            _ => CallKind::Other,
        };
        let is_new = self.kinds.insert(body::hash(&id), kind).is_none();
        if is_new && matches!(kind, CallKind::Script) {
            self.scripts.start(&id, &input.text());
        }
        // The service runs these itself, so the call holds its own result.
        if matches!(item_type, "web_search" | "image_generation") {
            emit(Event::CallEnded(&id, service_outcome(item)));
        }
    }

    /// Reads a call's output.
    pub fn end(&mut self, item: Json<'_>, emit: &mut Emit<'_>) {
        let id = item.get("call_id").text();
        let raw_output = item.get("output");
        let mut output = Output::parse(raw_output);
        let mut outcome = output.outcome(raw_output);
        match self.kinds.get(&body::hash(&id)).copied().unwrap_or(CallKind::Other) {
            CallKind::Script => {
                self.scripts.end(&id, raw_output, &output, &mut self.processes, emit)
            }
            CallKind::SpawnAgent => {
                let result = Document::parse(&output.text);
                outcome.background = agents::read_spawned(&id, result.root(), emit);
            }
            CallKind::WaitForAgents => {
                let result = Document::parse(&output.text);
                agents::read_statuses(result.root().get("status"), emit);
            }
            CallKind::WaitForScript => {
                self.scripts.end_wait(&id, raw_output, &output, &mut self.processes, emit);
            }
            CallKind::RequestPermissions => output.is_rejected |= grants_nothing(&output.text),
            CallKind::Poll { process } => self.processes.read_poll(process, &output, emit),
            CallKind::Other => self.processes.add_if_running(&id, &output),
        }
        if output.is_rejected {
            emit(Event::CallAmended(&id, Amendment::Rejected));
        }
        emit(Event::CallEnded(&id, outcome));
    }

    /// Reads how the call `id` went. It is one of the model's, or one that a script made.
    pub fn read_end_event(&mut self, id: &str, mut end: EndEvent<'_>, emit: &mut Emit<'_>) {
        if !self.kinds.contains_key(&body::hash(id)) {
            self.scripts.read_inner_call(id, end, emit);
            return;
        }
        self.processes.end_started_by(id, emit);
        // An exit code is taken from the call's own output instead. If the command outlives its
        // call, the code thus fails the poll that saw it end.
        let Outcome { ending, exit, .. } = end.outcome;
        if exit.is_some() {
            // Some versions leave the output out of this event.
            let output = if end.outcome.silent {
                LaterOutput::Missing
            } else {
                LaterOutput::All(end.outcome.output.clone())
            };
            let end = Some(CommandEnd::of_exit(exit));
            emit(Event::CommandUpdated(id, CommandUpdate { output, end }));
        }
        if ending == Ending::Error && exit.is_none() {
            emit(Event::CallAmended(id, Amendment::Ended(ending)));
        }
        end.amend(id, emit);
    }
}

/// True for the result of a request for permissions that was rejected.
fn grants_nothing(result: &str) -> bool {
    let document = Document::parse(result);
    let granted = document.root().get("permissions");
    granted.is_object() && granted.entries().all(|(_, value)| value.is_null())
}

/// The outcome of a call that the model's service ran.
fn service_outcome(item: Json<'_>) -> Outcome {
    let mut outcome = Outcome::default();
    if item.get("status").raw_str() == "failed" {
        outcome.ending = Ending::Error;
    }
    let image_data = item.get("result");
    if image_data.is_string() {
        outcome.images.push(Image::base64(Json::missing(), image_data));
    }
    outcome
}

/// A tool's name with its namespace. An MCP tool's is always `mcp__server__tool`, although versions
/// write that in different ways.
fn full_name(namespace: &str, name: &str) -> String {
    // Without its namespace, `skills.read` would pass for the reading of a file.
    let is_general_name_in_namespace =
        !matches!(namespace, "" | "functions") && matches!(name, "list" | "read" | "search");
    if namespace.starts_with("mcp__") {
        format!("{}__{}", namespace.trim_end_matches('_'), name.trim_start_matches('_'))
    } else if namespace == "web" || is_general_name_in_namespace {
        format!("{namespace}__{name}")
    } else if name.contains("__") && !name.starts_with("mcp__") {
        format!("mcp__{name}")
    } else {
        name.to_owned()
    }
}
