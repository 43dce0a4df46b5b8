//! The commands that outlive their calls, until a poll or a report sees them end.

use super::output::Output;
use crate::event::{Emit, Event};
use crate::state::Ending;

/// Each process's number, and the call that started it.
#[derive(Default)]
pub struct Processes(Vec<(u64, String)>);

impl Processes {
    pub fn started(&mut self, call: &str, output: &Output) {
        self.0.extend(
            output.process.filter(|_| output.running).map(|process| (process, call.to_owned())),
        );
    }

    pub fn polled(&mut self, process: Option<u64>, output: &Output, emit: &mut Emit<'_>) {
        // A poll that the user stopped says nothing of the process.
        if !output.running && output.ending != Ending::Cancelled {
            self.end(|(number, _)| Some(*number) == process, emit);
        }
    }

    pub fn reported(&mut self, call: &str, emit: &mut Emit<'_>) {
        self.end(|(_, starter)| starter == call, emit);
    }

    fn end(&mut self, is_it: impl Fn(&mut (u64, String)) -> bool, emit: &mut Emit<'_>) {
        for (_, call) in self.0.extract_if(.., is_it) {
            emit(Event::AgentEnded { key: &call, ending: Ending::Success, duration: None });
        }
    }
}
