//! Gives each call its findings for a review, while its input and its result are in memory.

use super::Log;
use crate::ansi;
use crate::body::BodyStore;
use crate::classify::tools::Tool;
use crate::classify::{ActKind, shell};
use crate::json::Json;
use crate::paths;
use crate::review::{Findings, RunEnd, ShellCommand, ShellRun, checks, effects};
use crate::state::Ending;

impl Log {
    /// Keeps a command that does more than read, until its result comes.
    pub(super) fn keep_command(&mut self, index: usize, input: Json<'_>) {
        let call = &mut self.calls[index];
        self.unreviewed_calls.push(index);
        if call.tool != Tool::Command || call.acts.iter().all(|act| act.kind() != ActKind::Command)
        {
            return;
        }
        call.command = Some(Box::new(ShellCommand {
            line: shell::lex::split(&shell::command_text(input)),
            folder: paths::join(&self.cwd, &input.first_of(&["workdir", "cwd"]).text()),
            project: self.facts.cwd.clone().unwrap_or_default(),
        }));
    }

    /// Reviews the calls that have just started or ended. `record` has their new bytes.
    pub(super) fn review_calls(&mut self, record: &dyn BodyStore) {
        for index in std::mem::take(&mut self.unreviewed_calls) {
            let findings = if self.calls[index].command.is_some() {
                self.findings_of_command(index, record)
            } else {
                self.findings_of_tool(index, record)
            };
            if let Some(findings) = findings.filter(|findings| *findings != Findings::default()) {
                self.calls[index].findings = Some(Box::new(findings));
            }
        }
    }

    fn findings_of_command(&self, index: usize, record: &dyn BodyStore) -> Option<Findings> {
        let call = &self.calls[index];
        let command = call.command.as_ref()?;
        let outcome = call.outcome.as_ref().filter(|_| !call.is_rejected)?;
        let has_checks = checks::has_checks(command, &self.own_checks);
        let mut output = String::new();
        if has_checks || effects::needs_output(command) {
            output = ansi::plain(&outcome.output.text(record).unwrap_or_default());
        }
        let end = match (call.ending()?, outcome.exit) {
            _ if outcome.background => RunEnd::Unknown,
            (Ending::Cancelled | Ending::Interrupted, _) => RunEnd::Unknown,
            (_, Some(code)) => RunEnd::Exited(code),
            (Ending::Success, None) => RunEnd::Exited(0),
            (Ending::Error, None) => RunEnd::Failed,
        };
        let run = ShellRun { command, output: &output, end };
        let checks = if has_checks { checks::read(run, &self.own_checks) } else { Vec::new() };
        Some(Findings { checks, ..effects::of_command(run) })
    }

    fn findings_of_tool(&self, index: usize, record: &dyn BodyStore) -> Option<Findings> {
        let call = &self.calls[index];
        if call.outcome.is_some() {
            return None;
        }
        let project = self.facts.cwd.as_deref().unwrap_or_default();
        let mut flags = Vec::new();
        for act in &call.acts {
            let diff = || {
                act.change().and_then(|change| change.diff.text(record).ok()).unwrap_or_default()
            };
            flags.extend(effects::flags_of_act(act, project, &diff));
        }
        Some(Findings { flags, ..Findings::default() })
    }
}
