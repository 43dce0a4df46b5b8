//! Works out whose exit code a command line's is, and which steps `&&` never reached.

use std::ops::Range;

use super::arguments::is_listed;
use super::echoes::{self, Echo};
use super::filters::Filter;
use super::steps::Step;
use crate::classify::shell::lex::Operator;
use crate::review::RunEnd;

/// The codes of a command that `timeout`, the user or a signal stopped.
const STOPPED_CODES: &[i32] = &[-1, 124, 130, 137, 141, 143];
/// These fail so rarely, or so loudly, that a silent failure is not theirs.
const RELIABLE_PROGRAMS: &str =
    "cd pushd popd echo printf export set unset source . true sleep pwd mkdir";

/// How the first command of a step ended, as far as exit codes tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    Failure,
    Stopped,
    Unknown,
    NotReached,
}

/// What the output shows of a step.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    pub has_run: bool,
    pub has_failed: bool,
    /// It printed the summary of a run that passed.
    pub has_summary: bool,
}

impl Exit {
    pub fn of(end: RunEnd) -> Self {
        match end {
            RunEnd::Exited(0) => Self::Success,
            RunEnd::Exited(code) if STOPPED_CODES.contains(&code) => Self::Stopped,
            RunEnd::Exited(_) | RunEnd::Failed => Self::Failure,
            RunEnd::Finished => Self::Unknown,
            RunEnd::Unknown => Self::Stopped,
        }
    }
}

struct Solver<'a> {
    steps: &'a [Step],
    traces: &'a [Trace],
    exits: Vec<Exit>,
}

pub fn of(steps: &[Step], echoes: &[Option<Echo>], traces: &[Trace], end: RunEnd) -> Vec<Exit> {
    let mut solver = Solver { steps, traces, exits: vec![Exit::Unknown; steps.len()] };
    for (index, step) in steps.iter().enumerate().skip(1) {
        if let Some(Echo { code: Some(code), is_first_of_pipe, .. }) = echoes[index] {
            solver.read_status(
                echoes::status_reader(steps, index),
                Exit::of(RunEnd::Exited(code)),
                is_first_of_pipe,
            );
        }
        if traces[index].has_run {
            match step.operator {
                Operator::And => solver.succeed(index - 1),
                Operator::Or => solver.fail(solver.chain_to(index - 1)),
                Operator::Sequence | Operator::Pipe => {}
            }
        }
    }
    solver.read_end(Exit::of(end));
    solver.mark_unreached();
    solver.exits
}

impl Solver<'_> {
    /// The steps that `&&` joins, up to and with `last`.
    fn chain_to(&self, last: usize) -> Range<usize> {
        let first = self.steps[..=last].iter().rposition(|step| step.operator != Operator::And);
        first.unwrap_or(0)..last + 1
    }

    fn read_end(&mut self, exit: Exit) {
        let Some(last) = self.steps.len().checked_sub(1) else { return };
        let is_exit = |step: &Step| is_listed("exit return", step.program());
        let reader = echoes::status_reader(self.steps, last);
        if is_exit(&self.steps[last])
            && let Some((_, value)) = echoes::saved_status(&self.steps[reader])
        {
            self.read_status(reader, exit, !value.contains('?'));
        } else if self.steps[last].words == ["exit", "${PIPESTATUS[0]}"] {
            self.read_status(last, exit, true);
        } else if exit == Exit::Success {
            // An `exit` on the way may have ended the script before its last step.
            let is_early_success =
                |step: &Step| is_exit(step) && step.words.get(1).is_none_or(|code| code != "1");
            if self.steps.iter().any(is_early_success) {
                return;
            }
            self.succeed(last);
            for (index, pair) in self.steps.windows(2).enumerate() {
                let is_alone = pair[0].operator == Operator::Sequence
                    && pair[1].operator == Operator::Sequence;
                let would_exit = pair[1].operator == Operator::Or && is_exit(&pair[1]);
                if would_exit
                    || (is_alone && pair[0].stops_script_on_error && pair[1].stops_script_on_error)
                {
                    self.succeed(index);
                }
            }
        } else if exit == Exit::Failure {
            let may_stop = |step: &Step| step.stops_script_on_error || is_exit(step);
            match self.steps.iter().position(may_stop) {
                Some(first) => self.fail(first.saturating_sub(1)..last + 1),
                None => self.fail(self.chain_to(last)),
            }
        }
    }

    /// `exit` is what `$?` or `PIPESTATUS` held when the step at `reader` started.
    fn read_status(&mut self, reader: usize, exit: Exit, is_first_of_pipe: bool) {
        let Some(last) = reader.checked_sub(1) else { return };
        let chain = self.chain_to(last);
        let step = &self.steps[last];
        let is_only_candidate = chain.clone().all(|index| index == last || self.is_reliable(index));
        if matches!(exit, Exit::Stopped | Exit::Unknown) {
            self.exits[last] = exit;
        } else if !is_first_of_pipe {
            if exit == Exit::Success { self.succeed(last) } else { self.fail(chain) }
        } else if !step.is_detached
            && step.operator != Operator::Or
            && (is_only_candidate || self.traces[last].has_run)
        {
            self.exits[last] = exit;
        }
    }

    /// The list that ends with the step at `last` gave 0.
    fn succeed(&mut self, last: usize) {
        for index in self.chain_to(last) {
            // A step after `||` may not have run.
            if self.steps[index].carries_success() && self.steps[index].operator != Operator::Or {
                self.exits[index] = Exit::Success;
            }
        }
    }

    fn is_reliable(&self, index: usize) -> bool {
        let step = &self.steps[index];
        let is_assignment = step.words.len() == 1 && step.program().contains('=');
        is_assignment || is_listed(RELIABLE_PROGRAMS, step.program()) || step.program() == "exit"
    }

    /// One of these steps failed, and those after it did not run.
    fn fail(&mut self, steps: Range<usize>) {
        let last_seen = steps.clone().rfind(|&index| self.traces[index].has_run);
        let mut suspects = Vec::new();
        for index in last_seen.unwrap_or(steps.start)..steps.end {
            let step = &self.steps[index];
            let ends_well = !step.has_pipefail
                && !step.filters.is_empty()
                && step.filters.last().is_some_and(Filter::never_fails);
            if self.traces[index].has_failed && (step.carries_failure() || step.check.is_none()) {
                suspects = vec![index];
                break;
            }
            if !self.is_reliable(index) && !ends_well && self.exits[index] != Exit::Success {
                suspects.push(index);
            }
        }
        if let [index] = suspects[..] {
            if self.steps[index].carries_failure() {
                self.exits[index] = Exit::Failure;
            }
            self.exits[index + 1..steps.end].fill(Exit::NotReached);
        } else {
            // Each may be the one, so silence from any of them proves nothing.
            for index in suspects {
                if !self.traces[index].has_summary && self.steps[index].carries_failure() {
                    self.exits[index] = Exit::Stopped;
                }
            }
        }
    }

    fn mark_unreached(&mut self) {
        for index in 1..self.steps.len() {
            let before = &self.steps[index - 1];
            let has_failed = self.traces[index - 1].has_failed && before.carries_success();
            let is_skipped = match (self.steps[index].operator, self.exits[index - 1]) {
                (Operator::And, Exit::NotReached) => before.operator != Operator::Or,
                (Operator::And, Exit::Failure) => before.carries_success(),
                (Operator::And, Exit::Unknown | Exit::Stopped) => has_failed,
                (Operator::Or, Exit::Success) => true,
                (Operator::Or, Exit::Unknown) => {
                    before.filters.last().is_some_and(Filter::never_fails)
                        && !before.has_pipefail
                        && before.operator != Operator::And
                }
                _ => false,
            };
            if is_skipped && !self.traces[index].has_run {
                self.exits[index] = Exit::NotReached;
            }
        }
    }
}
