//! The command line. Every flag here is kept in later releases.

use std::net::{AddrParseError, IpAddr, Ipv4Addr};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use tooltrail_core::Lang;

/// Shows what your coding agents did and are doing, at a glance.
///
/// It reads the transcripts that Claude Code, Codex and pi already write, and never changes them.
/// With no command, it opens the page in your browser.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The language of summaries and cards [default: from the locale]
    #[arg(long, global = true, value_enum)]
    lang: Option<Language>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the page, and print its address
    Serve {
        /// The session to open on: an id, a unique prefix of one, a path, or `-` for stdin
        session: Option<PathBuf>,
        #[command(flatten)]
        listen: Listen,
    },
    /// Play a recorded session on the page, to try tooltrail with no agent installed
    Demo(Listen),
    /// Print a session, with each run of tool calls folded to one line
    Show(Show),
    /// Save a session as one HTML file that works offline, or as Markdown
    Export(Export),
}

#[derive(Args)]
pub struct Listen {
    /// The port; 0 picks a free one [default: 4747, or a free one if that is busy]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,

    /// The IP address to listen on
    #[arg(long, value_name = "ADDR", default_value_t = LOOPBACK, value_parser = address)]
    pub host: IpAddr,

    /// Open the page in your browser
    #[arg(long)]
    pub open: bool,
}

pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

fn address(text: &str) -> Result<IpAddr, AddrParseError> {
    if text == "localhost" { Ok(LOOPBACK) } else { text.parse() }
}

#[derive(Args)]
pub struct Export {
    /// A session's id, a unique prefix of one, a path, or `-` for stdin
    pub session: PathBuf,

    /// The file to write. Its name ends in .html or .md
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,

    /// Keep keys, tokens, private keys and the home folder's name as they are
    #[arg(long)]
    pub no_mask: bool,
}

#[derive(Args)]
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
