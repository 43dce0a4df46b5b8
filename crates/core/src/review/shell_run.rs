//! A shell command, and what came of it.

use crate::classify::shell::lex::CommandLine;

/// A command as it was given to the shell.
#[derive(Debug)]
pub struct ShellCommand {
    pub line: CommandLine,
    /// The folder that it starts in.
    pub folder: String,
    /// The folder that the session started in. It is empty if that is not known.
    pub project: String,
}

/// A command that has ended, or has been left running.
#[derive(Clone, Copy)]
pub struct ShellRun<'a> {
    pub command: &'a ShellCommand,
    /// Its stdout and stderr, without colour codes. The agent may have cut it, and said so in it.
    pub output: &'a str,
    pub end: RunEnd,
}

/// How a whole command line ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    /// It exited with this code. An agent that reports only success counts as reporting 0.
    Exited(i32),
    /// It failed, and the agent gives no code.
    Failed,
    /// It ran to its end, and the agent does not say whether it succeeded.
    Finished,
    /// It was stopped, it is still running, or nothing says how it ended.
    Unknown,
}
