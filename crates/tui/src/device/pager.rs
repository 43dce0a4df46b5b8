//! Runs the user's pager.

use std::io::{self, Write as _};
use std::process::{Command, Stdio};

use tooltrail_runtime::Logged as _;

const DEFAULT_PAGER: &str = "less";
/// The exit codes by which a shell says that it could not run a command.
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;

/// Runs the shell command `pager`, and waits for it to end. `text` goes to its standard input, and is
/// never part of a command.
pub fn show(pager: Option<&str>, text: &str) -> io::Result<()> {
    let command = pager.filter(|pager| !pager.trim().is_empty()).unwrap_or(DEFAULT_PAGER);
    let mut child = Command::new("sh").args(["-c", command]).stdin(Stdio::piped()).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // This fails if the user quits the pager before it has read everything.
        input.write_all(text.as_bytes()).or_debug("write to the pager");
    }
    match child.wait()?.code() {
        Some(NOT_EXECUTABLE | NOT_FOUND) => Err(io::Error::other(command)),
        _ => Ok(()),
    }
}
