//! Finds the checks in a command line, and reads their outcomes.

mod pattern;
mod runners;

use super::check::{Check, CheckKind};
use super::shell_run::{ShellCommand, ShellRun};

/// A command that the user has named as a check.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct OwnCheck {
    /// The words that the command starts with.
    pub words: Vec<String>,
    pub kind: CheckKind,
}

/// True if the command tries to run a check. It is asked of every command, so it must be quick.
pub fn has_checks(_command: &ShellCommand, _own_checks: &[OwnCheck]) -> bool {
    false
}

/// Each check that the command tried to run, in order.
pub fn read(_run: ShellRun<'_>, _own_checks: &[OwnCheck]) -> Vec<Check> {
    Vec::new()
}
