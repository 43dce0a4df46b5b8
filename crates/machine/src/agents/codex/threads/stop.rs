//! Stops a session's turns, and the commands that those turns have started.
//!
//! Interrupting a turn leaves its commands running. A command from an earlier turn, such as a
//! development server, is not touched.

use tooltrail_runtime::Logged as _;

use super::super::messages::calls::{InterruptTurn, TerminateTerminal};
use super::super::messages::events::Event;
use super::super::messages::items::Item;
use super::super::rpc::Error;
use super::Threads;

impl Threads {
    /// Returns true if the session's turn has stopped, and nothing that it had running is left.
    pub(super) fn stop(&mut self, session: &str) -> Result<bool, Error> {
        let mut sub_agents = Vec::new();
        for (id, thread) in &self.loaded {
            if thread.session == session && id != session && thread.is_active {
                sub_agents.push(id.clone());
            }
        }
        // The top thread is first, so that it does not act on the end of its sub-agents.
        let mut has_all_stopped = self.stop_thread(session)?;
        for id in sub_agents {
            has_all_stopped &= self.stop_thread(&id)?;
        }
        Ok(has_all_stopped)
    }

    fn stop_thread(&mut self, thread_id: &str) -> Result<bool, Error> {
        let Some(turn_id) = self.turn_id(thread_id)? else { return Ok(false) };
        let interrupted = self.daemon.call(InterruptTurn { thread_id, turn_id: &turn_id })?;
        if interrupted.or_debug("stop Codex's turn").is_none() {
            return Ok(false);
        }
        let commands = self.commands_of(thread_id, &turn_id);
        if commands.is_empty() {
            return Ok(true);
        }
        for process_id in self.processes_of(thread_id, &commands)?.unwrap_or_default() {
            let request = TerminateTerminal { thread_id, process_id: &process_id };
            self.daemon.call(request)?.or_debug("end a command of Codex");
        }
        let have_ended =
            self.processes_of(thread_id, &commands)?.is_some_and(|left| left.is_empty());
        if !have_ended {
            tracing::warn!("Codex's turn has stopped, but a command that it started may still run");
        }
        Ok(have_ended)
    }

    /// The ids of the turn's open commands, with any that started while it was being interrupted.
    fn commands_of(&self, thread_id: &str, turn_id: &str) -> Vec<String> {
        let mut commands = Vec::new();
        if let Some(thread) = self.loaded.get(thread_id) {
            commands.extend(thread.turn.commands().cloned());
        }
        for event in self.daemon.queued_events() {
            if let Event::Item(notice) = event
                && notice.turn_id.as_deref() == Some(turn_id)
                && let Item::CommandExecution { id, .. } = &notice.item
            {
                commands.push(id.clone());
            }
        }
        commands
    }

    /// The processes of those `commands` that still run. Returns `None` if Codex does not tell.
    fn processes_of(
        &mut self,
        thread_id: &str,
        commands: &[String],
    ) -> Result<Option<Vec<String>>, Error> {
        let Some(terminals) = self.daemon.terminals(thread_id)? else { return Ok(None) };
        let running = terminals.into_iter().filter(|terminal| commands.contains(&terminal.item_id));
        Ok(Some(running.map(|terminal| terminal.process_id).collect()))
    }
}
