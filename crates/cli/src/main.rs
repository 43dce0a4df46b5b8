//! The `tooltrail` binary: arguments and wiring.

mod args;
mod demo;
mod failure;
mod printer;
mod show;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match &cli.command {
        Command::Show(args) => show::run(args, cli.lang()),
        Command::Demo => demo::run(cli.lang()),
    };
    result.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
