//! Works out which commands of a line ran, and which of those succeeded.
//!
//! A line has one exit code, so the rest comes from its operators and its output.

use super::arguments::has_option;
use super::complaints;
use crate::classify::shell::lex::{Operator, SimpleCommand};
use crate::review::RunEnd;

/// These say so in the output when they fail, and seldom do.
const DEPENDABLE_PROGRAMS: &[&str] = &[
    "", ":", "cat", "cd", "chmod", "cp", "echo", "export", "ln", "mkdir", "mv", "perl", "popd",
    "printf", "pushd", "pwd", "rm", "rmdir", "sed", "set", "tee", "touch", "true",
];
const DEPENDABLE_GIT_COMMANDS: &[&str] =
    &["add", "checkout", "clean", "mv", "reset", "restore", "rm", "status", "switch"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Failed,
    /// It ran, and nothing says how it ended.
    Ran,
    MayHaveRun,
    Skipped,
}

impl Status {
    pub fn has_run(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Ran)
    }

    /// True if it ran, and nothing says that it failed.
    pub fn took_effect(self) -> bool {
        matches!(self, Self::Succeeded | Self::Ran)
    }
}

/// Of two of `Ran`, `MayHaveRun` and `Skipped`, the one that is further from having run.
fn least_sure(first: Status, second: Status) -> Status {
    if first == Status::Ran || second == Status::Skipped { second } else { first }
}

/// Commands in brackets, in braces, in a loop or in a branch.
#[derive(Clone, Copy)]
struct Group {
    is_subshell: bool,
    /// Whether its commands run: `Ran`, `MayHaveRun` or `Skipped`.
    status: Status,
}

/// Follows the commands of one line in order.
pub struct StatusTracker<'a> {
    commands: &'a [SimpleCommand],
    output: &'a str,
    end: RunEnd,
    /// The index from which an exit code of 0 shows that every pipeline succeeded.
    proven_from: usize,
    /// How the commands so far ended, as the next `&&` or `||` sees it.
    so_far: Status,
    /// Whether the current pipeline runs: `Ran`, `MayHaveRun` or `Skipped`.
    pipeline: Status,
    /// The groups that are open, outermost first.
    groups: Vec<Group>,
    exits_on_error: bool,
    /// Whether the shell still runs what follows a `;`: `Ran`, `MayHaveRun` or `Skipped`.
    shell: Status,
}

impl<'a> StatusTracker<'a> {
    pub fn new(commands: &'a [SimpleCommand], output: &'a str, end: RunEnd) -> Self {
        let last_start = commands
            .iter()
            .rposition(|command| matches!(command.operator, Operator::Sequence | Operator::Or));
        // What follows a `||` may have been skipped, though what follows that has run.
        let proven_from = match last_start {
            Some(at) if commands[at].operator == Operator::Or => at + 1,
            Some(at) => at,
            None => 0,
        };
        Self {
            commands,
            output,
            end,
            proven_from,
            so_far: Status::Succeeded,
            pipeline: Status::Ran,
            groups: Vec::new(),
            exits_on_error: false,
            shell: Status::Ran,
        }
    }

    /// The status of the command at `index`, which runs `program` with `args`.
    pub fn next(&mut self, index: usize, program: &str, args: &[String]) -> Status {
        let command = &self.commands[index];
        let around = self.groups.last().map_or(Status::Ran, |group| group.status);
        let start = least_sure(self.shell, around);
        let is_proven = self.end == RunEnd::Exited(0)
            && index >= self.proven_from
            && start == Status::Ran
            && !matches!(command.program(), "}" | "done" | "fi" | "esac");
        self.pipeline = match (command.operator, self.so_far) {
            (Operator::Pipe, _) => self.pipeline,
            _ if is_proven => Status::Ran,
            (Operator::Sequence, _)
            | (Operator::And, Status::Succeeded)
            | (Operator::Or, Status::Failed) => start,
            (Operator::And, Status::Failed) | (Operator::Or, Status::Succeeded) => Status::Skipped,
            (Operator::And | Operator::Or, _) => least_sure(start, Status::MayHaveRun),
        };
        self.open_groups(index);
        let following = self.commands.get(index + 1).map(|next| next.operator);
        let status = if self.pipeline != Status::Ran {
            self.pipeline
        } else if is_proven && following != Some(Operator::Pipe) && !command.is_background {
            Status::Succeeded
        } else if self.has_complained(command, program, args)
            || (following.is_none() && self.has_line_failed())
        {
            Status::Failed
        } else if is_dependable(program, args)
            || (program == "sleep" && self.end != RunEnd::Unknown)
        {
            Status::Succeeded
        } else {
            Status::Ran
        };
        // The word that ends a group leaves the result of the group's last command.
        if status != Status::Skipped && command.program() != "}" {
            self.so_far = status;
        }
        self.note_exits(program, args, status, following);
        self.close_groups(command);
        status
    }

    fn open_groups(&mut self, index: usize) {
        let command = &self.commands[index];
        // The lexer takes the brackets of `name() {` for a subshell.
        let is_function = command.program() == "{"
            && command.subshells_opened > 0
            && self.commands[..index].last().is_some_and(|name| name.subshells_closed > 0);
        if is_function {
            self.pipeline = least_sure(self.pipeline, Status::MayHaveRun);
        } else {
            let subshell = Group { is_subshell: true, status: self.pipeline };
            self.groups.extend(std::iter::repeat_n(subshell, command.subshells_opened));
        }
        for word in &command.words {
            let status = match word.as_str() {
                "if" | "case" => least_sure(self.pipeline, Status::MayHaveRun),
                "{" | "for" | "until" | "while" => self.pipeline,
                "do" | "else" | "then" => continue,
                _ => break,
            };
            self.groups.push(Group { is_subshell: false, status });
        }
    }

    fn close_groups(&mut self, command: &SimpleCommand) {
        if matches!(command.program(), "}" | "done" | "esac" | "fi") {
            self.groups.pop_if(|group| !group.is_subshell);
        }
        for _ in 0..command.subshells_closed {
            self.groups.pop_if(|group| group.is_subshell);
        }
    }

    fn has_complained(&self, command: &SimpleCommand, program: &str, args: &[String]) -> bool {
        let mut targets = command.redirects.iter().map(|redirect| redirect.target.as_str());
        targets.any(|target| complaints::could_not_open(self.output, target))
            || (is_dependable(program, args) && complaints::has_any(self.output, program, args))
    }

    fn has_line_failed(&self) -> bool {
        !matches!(self.end, RunEnd::Exited(0) | RunEnd::Finished | RunEnd::Unknown)
    }

    /// Notes an `exit`, or a failure under `set -e`, after which nothing runs.
    fn note_exits(
        &mut self,
        program: &str,
        args: &[String],
        status: Status,
        next: Option<Operator>,
    ) {
        if program == "set" {
            self.exits_on_error |= has_option(args, &["-e"]);
        }
        if self.shell == Status::Skipped || self.groups.iter().any(|group| group.is_subshell) {
            return;
        }
        let may_stop = self.exits_on_error && next == Some(Operator::Sequence);
        if program == "exit" && status.has_run() {
            self.shell = Status::Skipped;
        } else if self.end == RunEnd::Unknown && status == Status::Ran {
            // It may be where the line was stopped, or is still at work.
            self.shell = Status::MayHaveRun;
        } else if self.has_line_failed() {
            match status {
                Status::Failed if may_stop => self.shell = Status::Skipped,
                Status::Ran if may_stop => self.shell = Status::MayHaveRun,
                Status::MayHaveRun if program == "exit" => self.shell = Status::MayHaveRun,
                _ => {}
            }
        }
    }
}

fn is_dependable(program: &str, args: &[String]) -> bool {
    if program == "git" {
        return args.first().is_some_and(|name| DEPENDABLE_GIT_COMMANDS.contains(&name.as_str()));
    }
    DEPENDABLE_PROGRAMS.contains(&program)
}
