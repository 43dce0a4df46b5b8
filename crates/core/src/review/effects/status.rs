//! Works out which commands of a line ran, and which of those succeeded.
//!
//! A line has one exit code, so the rest comes from its operators and its output.

use crate::classify::shell::lex::{Operator, SimpleCommand};
use crate::review::RunEnd;

/// These say so in the output when they fail, and seldom do.
const DEPENDABLE_PROGRAMS: &[&str] = &[
    "", ":", "cat", "cd", "chmod", "cp", "echo", "export", "ln", "mkdir", "mv", "perl", "popd",
    "printf", "pushd", "pwd", "rm", "rmdir", "sed", "set", "sleep", "tee", "touch", "true",
];
const DEPENDABLE_GIT_COMMANDS: &[&str] =
    &["add", "checkout", "clean", "mv", "reset", "restore", "rm", "status", "switch"];
/// How a shell says that it could not open the file of a redirect.
const REDIRECT_ERRORS: &[&str] =
    &["no such file or directory", "permission denied", "read-only file", "not permitted"];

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
    /// How many `if`, `case` and function bodies are open.
    open_branches: usize,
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
            open_branches: 0,
            exits_on_error: false,
            shell: Status::Ran,
        }
    }

    /// The status of the command at `index`, which runs `program` with `args`.
    pub fn next(&mut self, index: usize, program: &str, args: &[String]) -> Status {
        let command = &self.commands[index];
        match command.program() {
            "if" | "case" => self.open_branches += 1,
            "fi" | "esac" => self.open_branches = self.open_branches.saturating_sub(1),
            _ => {}
        }
        let is_proven =
            self.end == RunEnd::Exited(0) && index >= self.proven_from && self.open_branches == 0;
        self.pipeline = match (command.operator, self.so_far) {
            (Operator::Pipe, _) => self.pipeline,
            _ if is_proven && self.shell != Status::Skipped => Status::Ran,
            _ if self.open_branches > 0 => Status::MayHaveRun,
            (Operator::Sequence, _) => self.shell,
            _ if self.shell == Status::Skipped => Status::Skipped,
            (Operator::And, Status::Succeeded) | (Operator::Or, Status::Failed) => Status::Ran,
            (Operator::And, Status::Failed) | (Operator::Or, Status::Succeeded) => Status::Skipped,
            (Operator::And | Operator::Or, _) => Status::MayHaveRun,
        };
        let following = self.commands.get(index + 1).map(|next| next.operator);
        let status = if self.pipeline != Status::Ran {
            self.pipeline
        } else if is_proven && following != Some(Operator::Pipe) && !command.is_background {
            Status::Succeeded
        } else if self.has_complained(command, program, args)
            || (following.is_none() && self.has_line_failed())
        {
            Status::Failed
        } else if is_dependable(program, args) {
            Status::Succeeded
        } else {
            Status::Ran
        };
        if status != Status::Skipped {
            self.so_far = status;
        }
        self.note_exits(program, args, status, following);
        status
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
            self.exits_on_error |= super::arguments::has_option(args, &["-e"]);
        }
        if self.shell == Status::Skipped {
            return;
        }
        let may_stop = self.exits_on_error && next == Some(Operator::Sequence);
        if program == "exit" && status.has_run() {
            self.shell = Status::Skipped;
        } else if self.has_line_failed() {
            match status {
                Status::Failed if may_stop => self.shell = Status::Skipped,
                Status::Ran if may_stop => self.shell = Status::MayHaveRun,
                Status::MayHaveRun if program == "exit" => self.shell = Status::MayHaveRun,
                _ => {}
            }
        }
    }

    /// True if the output has an error of this program, or of the shell, about one of its files.
    fn has_complained(&self, command: &SimpleCommand, program: &str, args: &[String]) -> bool {
        let mut targets = command.redirects.iter().map(|redirect| redirect.target.as_str());
        if targets.any(|target| self.has_redirect_failed(target)) {
            return true;
        }
        if program.is_empty() || !is_dependable(program, args) {
            return false;
        }
        self.output.lines().any(|line| {
            let is_its_error = if program == "git" {
                line.starts_with("fatal: ") || line.starts_with("error: pathspec")
            } else {
                let is_shell_error = program == "cd" && line.contains("cd:");
                is_shell_error
                    || line.strip_prefix(program).is_some_and(|rest| rest.starts_with(':'))
            };
            // An error in a script of `sed` names no file.
            is_its_error
                && (line.starts_with("sed: -e expression")
                    || args.iter().any(|arg| !arg.starts_with('-') && names(line, arg)))
        })
    }

    fn has_redirect_failed(&self, target: &str) -> bool {
        if target.starts_with('&') || target == "/dev/null" {
            return false;
        }
        self.output.lines().filter(|line| names(line, target)).any(|line| {
            let speaker = line.split(':').next().unwrap_or_default();
            let line = line.to_ascii_lowercase();
            (speaker.ends_with("sh") || speaker == "(eval)")
                && REDIRECT_ERRORS.iter().any(|error| line.contains(error))
        })
    }
}

/// True if `word` is in the line, and not as a part of a longer name.
fn names(line: &str, word: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    !word.is_empty()
        && line.match_indices(word).any(|(at, _)| {
            !line[..at].ends_with(is_in_name) && !line[at + word.len()..].starts_with(is_in_name)
        })
}

fn is_dependable(program: &str, args: &[String]) -> bool {
    if program == "git" {
        return args.first().is_some_and(|name| DEPENDABLE_GIT_COMMANDS.contains(&name.as_str()));
    }
    DEPENDABLE_PROGRAMS.contains(&program)
}
