//! The calls made inside a code-mode script.
//!
//! Some versions record each inner call, some only patches, and none records a to-do update. So a
//! call that has no record is inferred from the script's source. Each call is shown once, whether
//! its record or the script's end comes first.

use super::end_event::EndEvent;
use super::output::Output;
use super::processes::{self, Processes};
use crate::body;
use crate::classify::script::{self, ScriptedCall};
use crate::classify::shell;
use crate::event::{Amendment, CallStart, CommandState, Emit, Event, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

/// How long `exec_command` waits for its command to end.
const DEFAULT_YIELD_MILLIS: f64 = 10_000.0;
const MAX_YIELD_MILLIS: f64 = 30_000.0;
const WALL_TIME_ROUNDING_MILLIS: f64 = 100.0;

#[derive(Default)]
pub struct Scripts {
    /// The scripts that have no output yet.
    open: Vec<OpenScript>,
    /// The id of the script that started last. It gets the records that match no source.
    latest: Option<String>,
    /// Inferred calls whose work was still going on, so that their record may yet come.
    unfinished: Vec<InferredCall>,
    /// The scripts that went on after their output, and that make just one call, which is a command.
    yielded: Vec<YieldedScript>,
}

struct YieldedScript {
    /// The id by which waits name it.
    cell: String,
    /// The id of its command.
    command: String,
    /// The id of the call that last waited for it.
    wait: Option<String>,
}

struct OpenScript {
    id: String,
    /// The calls in its source that have had no record.
    unrecorded: Vec<(ScriptedCall, MatchKey)>,
    /// Some call in its source has had a record.
    has_records: bool,
}

struct InferredCall {
    id: String,
    key: MatchKey,
}

/// What a record and a call in a script's source are matched by.
#[derive(Clone, PartialEq)]
struct MatchKey {
    name: String,
    /// It is empty if the script computes the command, or the call is not a command.
    command: String,
}

impl MatchKey {
    fn new(name: &str, input: Json<'_>) -> Self {
        let command =
            if name == "exec_command" { shell::command_text(input) } else { String::new() };
        // A hyphen in a tool's name is an underscore in a script.
        Self { name: name.replace('-', "_"), command: command.trim().to_owned() }
    }
}

impl Scripts {
    pub fn start(&mut self, id: &str, source: &str) {
        let mut unrecorded = Vec::new();
        for call in script::calls(source) {
            let key = MatchKey::new(&call.name, Document::parse(&call.input).root());
            unrecorded.push((call, key));
        }
        self.open.push(OpenScript { id: id.to_owned(), unrecorded, has_records: false });
        self.latest = Some(id.to_owned());
    }

    /// Reads the record of a call that the model did not make itself.
    pub fn read_inner_call(&mut self, id: &str, event: EndEvent<'_>, emit: &mut Emit<'_>) {
        let key = MatchKey::new(&event.name, event.input);
        let mut script = self.mark_recorded(|written| *written == key);
        if script.is_none() {
            if let Some(index) = self.unfinished.iter().position(|inferred| inferred.key == key) {
                // The call is already shown, under an id that was made up for it.
                let inferred = self.unfinished.remove(index);
                end_inner_call(&inferred.id, event, emit);
                return;
            }
            script = self
                .mark_recorded(|written| written.name == key.name && written.command.is_empty());
        }
        let Some(script) = script.as_ref().or(self.latest.as_ref()) else { return };
        let start = CallStart::new(id, &event.name, event.input);
        emit(Event::CallStarted(CallStart { parent: Some(script), ..start }));
        end_inner_call(id, event, emit);
    }

    /// Marks the first matching call of the latest script that has one, and returns that script's id.
    fn mark_recorded(&mut self, matches: impl Fn(&MatchKey) -> bool) -> Option<String> {
        for script in self.open.iter_mut().rev() {
            if let Some(index) = script.unrecorded.iter().position(|(_, key)| matches(key)) {
                script.unrecorded.remove(index);
                script.has_records = true;
                return Some(script.id.clone());
            }
        }
        None
    }

    /// Emits the calls of a script that have had no record. `output` is parsed from `raw_output`.
    pub fn end(
        &mut self,
        id: &str,
        raw_output: Json<'_>,
        output: &Output,
        processes: &mut Processes,
        emit: &mut Emit<'_>,
    ) {
        let Some(index) = self.open.iter().position(|script| script.id == id) else { return };
        let script = self.open.remove(index);
        let has_one_call = script.unrecorded.len() == 1 && !script.has_records;
        // Nothing shows how far a script got before it failed.
        if output.ending != Ending::Success && !has_one_call {
            return;
        }
        let mut command_results = script.printed_results(raw_output).into_iter();
        for (index, (call, key)) in script.unrecorded.into_iter().enumerate() {
            let call_id = format!("{id}#{}", index + 1);
            let input = Document::parse(&call.input);
            let start = CallStart::new(&call_id, &call.name, input.root());
            emit(Event::CallStarted(CallStart { parent: Some(id), ..start }));
            let printed = if is_command(&call) { command_results.next() } else { None };
            let outcome = match printed {
                Some(printed) => {
                    if call.name == "write_stdin" {
                        let process = input.root().get("session_id").number();
                        processes.read_poll(process, &printed.output, emit);
                    } else {
                        processes.add_if_running(&call_id, &printed.output);
                    }
                    printed.output.outcome(printed.raw)
                }
                None if has_one_call => {
                    let mut outcome = output.outcome(raw_output);
                    if may_have_yielded(input.root(), output) {
                        outcome.command = CommandState::Stopped;
                    }
                    outcome
                }
                None => Outcome::default(),
            };
            if has_one_call
                && call.name == "exec_command"
                && let Some(cell) = output.cell.clone()
            {
                self.yielded.push(YieldedScript { cell, command: call_id.clone(), wait: None });
            }
            if has_one_call && output.is_rejected {
                emit(Event::CallAmended(&call_id, Amendment::Rejected));
            }
            let is_command_without_exit = !key.command.is_empty() && outcome.exit.is_none();
            if output.is_running || is_command_without_exit {
                self.unfinished.push(InferredCall { id: call_id.clone(), key });
            }
            emit(Event::CallEnded(&call_id, outcome));
        }
    }

    /// Returns true if the call `id`, which has this `input`, waits for a script's command.
    pub fn start_wait(&mut self, id: &str, input: Json<'_>) -> bool {
        let cell = input.unwrapped(|input| body::plain(input.get("cell_id")));
        let Some(script) = self.yielded.iter_mut().rfind(|script| script.cell == cell) else {
            return false;
        };
        script.wait = Some(id.to_owned());
        true
    }

    /// Gives the output of a wait to the command that it waited for.
    pub fn end_wait(
        &mut self,
        id: &str,
        raw_output: Json<'_>,
        output: &Output,
        processes: &mut Processes,
        emit: &mut Emit<'_>,
    ) {
        let is_awaited = |script: &YieldedScript| script.wait.as_deref() == Some(id);
        let Some(index) = self.yielded.iter().position(is_awaited) else { return };
        let command = &self.yielded[index].command;
        let printed =
            raw_output.items().find_map(|block| Output::from_json(&block.get("text").text()));
        let result = printed.as_ref().unwrap_or(output);
        processes.add_if_running(command, result);
        emit(Event::CommandUpdated(command, processes::update_of(result)));
        if !output.is_running {
            self.yielded.remove(index);
        }
    }
}

/// A command's result that a script printed.
struct PrintedResult<'a> {
    raw: Json<'a>,
    output: Output,
}

impl OpenScript {
    /// The printed result of each of its commands, in order. There are none unless results and
    /// commands can be paired with certainty.
    fn printed_results<'a>(&self, raw_output: Json<'a>) -> Vec<PrintedResult<'a>> {
        if self.has_records {
            return Vec::new();
        }
        let mut results = Vec::new();
        for block in raw_output.items() {
            let raw = block.get("text");
            if let Some(output) = Output::from_json(&raw.text()) {
                results.push(PrintedResult { raw, output });
            }
        }
        let command_count = self.unrecorded.iter().filter(|(call, _)| is_command(call)).count();
        if results.len() == command_count { results } else { Vec::new() }
    }
}

/// True if a script took so long that its command, which had this `input`, may have returned what it
/// had printed so far.
fn may_have_yielded(input: Json<'_>, script: &Output) -> bool {
    let asked = input.get("yield_time_ms").number().unwrap_or(DEFAULT_YIELD_MILLIS);
    let limit = f64::min(asked, MAX_YIELD_MILLIS) - WALL_TIME_ROUNDING_MILLIS;
    script.seconds.is_none_or(|seconds| seconds * 1000.0 >= limit)
}

fn is_command(call: &ScriptedCall) -> bool {
    matches!(call.name.as_str(), "exec_command" | "write_stdin")
}

fn end_inner_call(id: &str, mut event: EndEvent<'_>, emit: &mut Emit<'_>) {
    event.amend(id, emit);
    emit(Event::CallEnded(id, event.outcome));
}
