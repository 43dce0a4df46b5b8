//! `tooltrail completions`.

use std::io::{self, Write as _};

use clap::CommandFactory as _;
use clap_complete::Shell;

use crate::args::Cli;

pub fn run(shell: Shell) -> io::Result<()> {
    // The generator would panic on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tooltrail", &mut script);
    io::stdout().write_all(&script)
}
