//! The commands that outlive their calls, until a poll or an event shows that they have ended.

use super::output::Output;
use crate::event::{CommandEnd, CommandUpdate, Emit, Event, LaterOutput};
use crate::state::Ending;

#[derive(Default)]
pub struct Processes(Vec<Process>);

struct Process {
    /// The number by which polls name it.
    number: u64,
    /// The id of the call that started it.
    call: String,
}

/// What the output of a poll says of its command.
pub fn update_of(poll: &Output) -> CommandUpdate {
    CommandUpdate {
        output: LaterOutput::Added(poll.text.clone().into()),
        end: (!poll.is_running).then(|| CommandEnd::of_exit(poll.exit)),
    }
}

impl Processes {
    /// Remembers the process that a call started, if its output says that it still runs.
    pub fn add_if_running(&mut self, call: &str, output: &Output) {
        if output.is_running
            && let Some(number) = output.process
        {
            self.0.push(Process { number, call: call.to_owned() });
        }
    }

    /// Reads a poll of the process with this number, which may show that it has ended.
    pub fn read_poll(&mut self, number: Option<u64>, output: &Output, emit: &mut Emit<'_>) {
        // A poll that the user stopped says nothing about the process.
        if output.ending == Ending::Cancelled {
            return;
        }
        if let Some(process) = self.0.iter().rfind(|process| Some(process.number) == number) {
            emit(Event::CommandUpdated(&process.call, update_of(output)));
        }
        if !output.is_running {
            self.end_matching(|process| Some(process.number) == number, emit);
        }
    }

    pub fn end_started_by(&mut self, call: &str, emit: &mut Emit<'_>) {
        self.end_matching(|process| process.call == call, emit);
    }

    fn end_matching(&mut self, matches: impl Fn(&Process) -> bool, emit: &mut Emit<'_>) {
        for process in self.0.extract_if(.., |process| matches(process)) {
            emit(Event::AgentEnded { key: &process.call, ending: Ending::Success, duration: None });
        }
    }
}
