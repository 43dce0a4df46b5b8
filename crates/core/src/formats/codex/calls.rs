//! Codex's calls and their outputs.

use rustc_hash::FxHashMap;

use super::agents;
use super::output::Output;
use super::processes::Processes;
use super::reports::Report;
use super::scripts::Scripts;
use crate::body;
use crate::event::{Amendment, CallStart, Emit, Event, Image, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

/// What a call's output is read for.
#[derive(Clone, Copy)]
enum Role {
    Plain,
    Script,
    Spawn,
    Wait,
    /// It writes to, or polls, the process with this number.
    Poll(Option<u64>),
}

#[derive(Default)]
pub struct Calls {
    known: FxHashMap<u64, Role>,
    scripts: Scripts,
    processes: Processes,
}

impl Calls {
    pub fn start(&mut self, item: Json<'_>, index: usize, emit: &mut Emit<'_>) {
        let kind = item.kind().trim_end_matches("_call");
        let id = item.first_filled(&["call_id", "id"]).unwrap_or_else(|| format!("#{index}"));
        let name = item.get("name").filled().unwrap_or_else(|| kind.to_owned());
        let input = item.any(&["arguments", "input", "action", "revised_prompt"]);
        let full_name = full_name(item.get("namespace").tag(), &name);
        emit(Event::CallStarted(CallStart {
            full_name: &full_name,
            ..CallStart::new(&id, &name, input)
        }));
        let role = match &*full_name {
            "exec" => Role::Script,
            "spawn_agent" => Role::Spawn,
            "wait_agent" | "wait" => Role::Wait,
            "write_stdin" => Role::Poll(input.unwrapped(|input| input.get("session_id").number())),
            _ => Role::Plain,
        };
        if self.known.insert(body::hash(&id), role).is_none() && matches!(role, Role::Script) {
            self.scripts.start(&id, &input.text());
        }
        // The service runs these itself, so the call is its own result.
        if matches!(kind, "web_search" | "image_generation") {
            let ending =
                if item.get("status").tag() == "failed" { Ending::Error } else { Ending::Success };
            let image = Some(item.get("result")).filter(|data| data.is_string());
            let images =
                image.map(|data| Image::base64(Json::missing(), data)).into_iter().collect();
            emit(Event::CallEnded(&id, Outcome { ending, images, ..Outcome::default() }));
        }
    }

    pub fn end(&mut self, item: Json<'_>, emit: &mut Emit<'_>) {
        let (id, value) = (item.get("call_id").text(), item.get("output"));
        let output = Output::of(value);
        let mut outcome = output.outcome(value);
        match self.known.get(&body::hash(&id)) {
            Some(Role::Script) => self.scripts.end(&id, value, &output, &mut self.processes, emit),
            Some(Role::Spawn) => {
                outcome.background =
                    agents::read_spawned(&id, Document::parse(&output.text).root(), emit);
            }
            Some(Role::Wait) => {
                agents::read_statuses(Document::parse(&output.text).root().get("status"), emit)
            }
            Some(Role::Poll(process)) => self.processes.polled(*process, &output, emit),
            Some(Role::Plain) | None => self.processes.started(&id, &output),
        }
        emit(Event::CallEnded(&id, outcome));
    }

    /// Reads an event that tells how a call went: one of the model's, or one that a script made.
    pub fn read_report(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        let Some(report) = Report::of(event) else { return };
        let id = event.any(&["call_id", "id"]).text();
        if !self.known.contains_key(&body::hash(&id)) {
            return self.scripts.read_inner(&id, report, emit);
        }
        self.processes.reported(&id, emit);
        // A command's own output gives its exit code. If it ends later, that fails the call that saw it end.
        let Outcome { ending, exit, .. } = report.outcome;
        if ending == Ending::Cancelled || (ending == Ending::Error && exit.is_none()) {
            emit(Event::CallAmended(&id, Amendment::Ended(ending)));
        }
        if let Some(amendment) = report.amendment {
            emit(Event::CallAmended(&id, amendment));
        }
    }
}

/// The name in the form that tells the tool's kind.
fn full_name(namespace: &str, name: &str) -> String {
    if namespace.starts_with("mcp__") {
        format!("{}__{}", namespace.trim_end_matches('_'), name.trim_start_matches('_'))
    } else if namespace == "web" {
        format!("web__{name}")
    } else if name.contains("__") && !name.starts_with("mcp__") {
        format!("mcp__{name}")
    } else {
        name.to_owned()
    }
}
