//! Finds what a call did beside its checks: files that commands wrote, commits, and flags.

use super::findings::{Findings, Flag};
use super::shell_run::{ShellCommand, ShellRun};
use crate::classify::Act;

/// True if [`of_command`] would look at the command's output. It is asked of every command, so it
/// must be quick.
pub fn needs_output(_command: &ShellCommand) -> bool {
    false
}

/// What a command did. It has no checks.
pub fn of_command(_run: ShellRun<'_>) -> Findings {
    Findings::default()
}

/// The flags of a read or a change that a tool makes, supposing that it succeeds. `diff` gives a
/// change's unified diff, which is slow.
pub fn flags_of_act(_act: &Act, _project: &str, _diff: &dyn Fn() -> String) -> Vec<Flag> {
    Vec::new()
}

/// True if the path, which starts at the project's folder, is that of a file of tests.
pub fn is_test_file(path: &str) -> bool {
    path.contains("test")
}
