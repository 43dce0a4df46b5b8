//! The command line. Every flag here is kept in later releases.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use tooltrail_core::Lang;

/// Shows what your coding agents did and are doing, at a glance.
///
/// It reads the transcripts that Claude Code, Codex and pi already write, and never changes them.
#[derive(Parser)]
#[command(version, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// The language of summaries and cards [default: from the locale]
    #[arg(long, global = true, value_enum)]
    lang: Option<Language>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a session, with each run of tool calls folded to one line
    Show(Show),
    /// Show a recorded session, to try tooltrail with no agent installed
    Demo,
}

#[derive(Args, Default)]
pub struct Show {
    /// A session's id, a unique prefix of one, a path, or `-` for stdin
    /// [default: the newest session of this folder, else of this machine]
    pub session: Option<PathBuf>,

    /// Keep printing as the agent works, until Ctrl+C
    #[arg(short, long)]
    pub follow: bool,

    /// Show each call as a card, with its output or diff
    #[arg(short, long)]
    pub expand: bool,

    /// Print JSON; with --follow, a line with the whole session on each change
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    En,
    Zh,
}

impl Cli {
    pub fn lang(&self) -> Lang {
        match self.lang {
            Some(Language::En) => Lang::En,
            Some(Language::Zh) => Lang::Zh,
            None => Lang::from_locale(&sys_locale::get_locale().unwrap_or_default()),
        }
    }
}
