//! The commands that outlive their calls, until a later call shows that they have ended.

use rustc_hash::FxHashMap;

use crate::event::{CommandEnd, CommandState, CommandUpdate, Emit, Event, LaterOutput, Outcome};
use crate::json::Json;

/// The id of the call that started each one, by the id of its shell.
#[derive(Default)]
pub struct Shells(FxHashMap<String, String>);

/// The shell that a call's input names.
pub fn id_in_input(input: Json<'_>) -> Option<String> {
    input.first_non_blank(&["shellId", "sessionId"])
}

impl Shells {
    /// Remembers the command that a call started, if the note after its `output` says that it goes on.
    pub fn read_start(&mut self, call: &str, output: &str, outcome: &mut Outcome) {
        if let Some(shell) = running_shell(output) {
            outcome.command = CommandState::Running;
            self.0.insert(shell.to_owned(), call.to_owned());
        }
    }

    /// Reads the result of a call that read from a shell, wrote to it or stopped it.
    pub fn read_poll(
        &mut self,
        shell: &str,
        is_stop: bool,
        outcome: &Outcome,
        emit: &mut Emit<'_>,
    ) {
        let Some(call) = self.0.get(shell) else { return };
        let has_ended = is_stop || outcome.exit.is_some();
        let end = has_ended.then(|| CommandEnd::of_exit(outcome.exit));
        // Nothing says whether a poll repeats what was printed before it.
        let output = LaterOutput::Part(outcome.output.clone());
        emit(Event::CommandUpdated(call, CommandUpdate { output, end }));
        if has_ended {
            self.0.remove(shell);
        }
    }
}

/// The id in a closing note such as `<command with shellId: 7 is still running after 30 seconds>`.
fn running_shell(output: &str) -> Option<&str> {
    let (_, note) = output.trim_end().strip_suffix('>')?.rsplit_once("<command ")?;
    let (_, rest) = note.split_once("Id: ")?;
    rest.split_whitespace().next()
}
