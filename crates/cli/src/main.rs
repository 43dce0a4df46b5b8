//! The `tooltrail` binary: arguments and wiring.

mod args;
mod export;
mod failure;
mod pick;
mod printer;
mod serve;
mod show;

use std::process::ExitCode;

use clap::Parser;
use tooltrail_server::Start;

use args::{Cli, Command, LOOPBACK, Listen};

fn main() -> ExitCode {
    run(&Cli::parse()).map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}

fn run(cli: &Cli) -> anyhow::Result<()> {
    let lang = cli.lang();
    match &cli.command {
        None => serve::run(
            serve::start(None)?,
            &Listen { port: None, host: LOOPBACK, open: true },
            lang,
        ),
        Some(Command::Serve { session, listen }) => {
            serve::run(serve::start(session.as_deref())?, listen, lang)
        }
        Some(Command::Demo(listen)) => serve::run(Start::Demo, listen, lang),
        Some(Command::Show(args)) => show::run(args, lang),
        Some(Command::Export(args)) => export::run(args, lang),
    }
}
