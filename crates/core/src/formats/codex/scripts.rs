//! The calls made inside a code-mode script.
//!
//! Some versions record each inner call, some only patches, and none records a
//! to-do update. So the calls written in the script fill in for those that no
//! record tells of, and each is shown once whichever is learnt first.

use super::output::Output;
use super::processes::Processes;
use super::reports::Report;
use crate::classify::script::{self, ScriptedCall};
use crate::classify::shell;
use crate::event::{CallStart, Emit, Event, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

#[derive(Default)]
pub struct Scripts {
    /// The scripts that have no output yet.
    open: Vec<Script>,
    latest: Option<String>,
    /// Calls filled in for work that was still going on, whose record may yet come.
    unfinished: Vec<(String, Sketch)>,
}

struct Script {
    id: String,
    /// The calls in its text that no record has told of.
    untold: Vec<(ScriptedCall, Sketch)>,
    recorded: usize,
}

/// What a record and a call in the script's text can be matched by.
#[derive(Clone, PartialEq)]
struct Sketch {
    name: String,
    /// Empty if it is computed, or the call is not a command.
    command: String,
}

impl Sketch {
    fn new(name: &str, input: Json<'_>) -> Self {
        let command =
            if name == "exec_command" { shell::command_text(input) } else { String::new() };
        Self { name: name.replace('-', "_"), command: command.trim().to_owned() }
    }
}

impl Scripts {
    pub fn start(&mut self, id: &str, source: &str) {
        let sketched = |call: ScriptedCall| {
            let sketch = Sketch::new(&call.name, Document::parse(&call.input).root());
            (call, sketch)
        };
        let untold = script::calls(source).into_iter().map(sketched).collect();
        self.open.push(Script { id: id.to_owned(), untold, recorded: 0 });
        self.latest = Some(id.to_owned());
    }

    /// Reads the record of a call that the model did not make itself.
    pub fn read_inner(&mut self, id: &str, report: Report<'_>, emit: &mut Emit<'_>) {
        let sketch = Sketch::new(&report.name, report.input);
        let owner = self.cross_off(|planned| *planned == sketch);
        let late =
            self.unfinished.iter().position(|(_, planned)| owner.is_none() && *planned == sketch);
        let id = match late {
            Some(index) => self.unfinished.remove(index).0,
            None => {
                let owner = owner.or_else(|| {
                    self.cross_off(|planned| {
                        planned.name == sketch.name && planned.command.is_empty()
                    })
                });
                let Some(script) = owner.or_else(|| self.latest.clone()) else { return };
                emit(Event::CallStarted(CallStart {
                    parent: Some(&script),
                    ..CallStart::new(id, &report.name, report.input)
                }));
                id.to_owned()
            }
        };
        if let Some(amendment) = report.amendment {
            emit(Event::CallAmended(&id, amendment));
        }
        emit(Event::CallEnded(&id, report.outcome));
    }

    /// Removes the first untold call that matches, and returns its script's id.
    fn cross_off(&mut self, matches: impl Fn(&Sketch) -> bool) -> Option<String> {
        self.open.iter_mut().rev().find_map(|script| {
            script.untold.remove(script.untold.iter().position(|(_, sketch)| matches(sketch))?);
            script.recorded += 1;
            Some(script.id.clone())
        })
    }

    pub fn end(
        &mut self,
        id: &str,
        value: Json<'_>,
        output: &Output,
        processes: &mut Processes,
        emit: &mut Emit<'_>,
    ) {
        let Some(index) = self.open.iter().position(|script| script.id == id) else { return };
        let Script { untold, recorded, .. } = self.open.remove(index);
        let is_alone = untold.len() == 1 && recorded == 0;
        // Nothing tells how far a script got before it failed.
        if output.ending != Ending::Success && !is_alone {
            return;
        }
        let is_command = |name: &str| matches!(name, "exec_command" | "write_stdin");
        let texts = value.items().map(|block| block.get("text"));
        let printed: Vec<(Output, Json<'_>)> =
            texts.filter_map(|text| Some((Output::from_json(&text.text())?, text))).collect();
        let pairs_up =
            printed.len() == untold.iter().filter(|(call, _)| is_command(&call.name)).count();
        let mut printed = printed.iter().filter(|_| pairs_up && recorded == 0);
        for (number, (call, sketch)) in untold.into_iter().enumerate() {
            let inner = format!("{id}#{}", number + 1);
            let input = Document::parse(&call.input);
            emit(Event::CallStarted(CallStart {
                parent: Some(id),
                ..CallStart::new(&inner, &call.name, input.root())
            }));
            let outcome = match is_command(&call.name).then(|| printed.next()).flatten() {
                Some((own, text)) => {
                    match &*call.name {
                        "write_stdin" => {
                            processes.polled(input.root().get("session_id").number(), own, emit)
                        }
                        _ => processes.started(&inner, own),
                    }
                    own.outcome(*text)
                }
                None if is_alone => output.outcome(value),
                None => Outcome::default(),
            };
            if output.running || (outcome.exit.is_none() && !sketch.command.is_empty()) {
                self.unfinished.push((inner.clone(), sketch));
            }
            emit(Event::CallEnded(&inner, outcome));
        }
    }
}
