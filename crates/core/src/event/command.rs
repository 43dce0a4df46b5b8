//! What a transcript says of a shell command's process, beyond the result of its call.

use crate::body::Body;

/// What a result says of its command. It matters where the result has no exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CommandState {
    /// The call may succeed whatever the command exited with.
    #[default]
    Unstated,
    /// The command exited, and the call succeeds only if the code was 0.
    Exited,
    /// The command goes on.
    Running,
    /// The command was stopped, or its tool failed, so that it has no exit code.
    Stopped,
    /// The tool did not start the command.
    NotRun,
}

/// A later report on a command, from a poll or a notification.
#[derive(Clone, Debug)]
pub struct CommandUpdate {
    pub output: LaterOutput,
    /// It is `None` unless the report says that the command has ended.
    pub end: Option<CommandEnd>,
}

#[derive(Clone, Debug)]
pub enum LaterOutput {
    /// The report does not give the output.
    Missing,
    /// All that was printed since the last report.
    Added(Body),
    /// All that has been printed so far.
    All(Body),
    /// Some of what has been printed.
    Part(Body),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandEnd {
    Exited(i32),
    /// It failed, and the report gives no code.
    Failed,
    /// It was stopped, or the report does not say how it ended.
    Unknown,
}

impl CommandEnd {
    /// A negative code stands for a command that was killed.
    pub fn of_exit(code: Option<i32>) -> Self {
        code.filter(|&code| code >= 0).map_or(Self::Unknown, Self::Exited)
    }
}
