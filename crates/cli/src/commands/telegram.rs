//! `tooltrail telegram`, and the bridge inside other commands.

use std::io::{self, Write as _};
use std::sync::Arc;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_machine::Environment;
use tooltrail_runtime::{Logged as _, Task};
use tooltrail_telegram::{Config, Pairing, Reporter, Setup};

use super::hub;
use crate::args::MachineArgs;
use crate::machines::{Backends, Machines};
use crate::notifications;
use crate::output::{self, visible};
use crate::telegram_files::TelegramFiles;
use crate::troubles::{self, Stderr};

const PRIVACY_NOTICE: &str = "\
What will leave this machine, through Telegram's servers, which can read it:
  - each ask that waits for 20 s, with its whole command, diff or plan, and what it would overwrite
  - the last reply of each turn that takes over a minute
  - titles, folders and branches, for /sessions
  - for a session that you /follow: prompts, replies, commands and the start of each output
Keys and tokens are masked where they are recognised. Whoever pairs can answer and prompt your agents.";

pub fn setup(environment: &Environment, lang: Lang) -> Result<()> {
    let token = output::read_secret(
        environment.text_in("TOOLTRAIL_TELEGRAM_TOKEN"),
        "Send /newbot to @BotFather in Telegram, and paste the token that it gives you: ",
    )?;
    let setup = Setup::begin(&config(environment, lang, Arc::new(print_trouble)), &token)?;
    let [private, group] = setup.links().map(|link| visible(&link));
    writeln!(
        io::stdout(),
        "{PRIVACY_NOTICE}\n\nOpen this link, and press Start:\n  {private}\nOr, for a group:\n  {group}\n\nWaiting…"
    )?;
    let user = visible(&setup.finish()?);
    Ok(writeln!(
        io::stdout(),
        "Paired with {user}. The bridge runs in `tooltrail`, `tooltrail tui` or `tooltrail telegram`."
    )?)
}

pub fn run(machines: &MachineArgs, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let machines = Machines::for_surface(machines, environment)?;
    let backends = machines.following();
    let _notifier = notifications::start(&backends, &machines.settings, environment, lang);
    let _sender = hub::start_sender(&machines.local, &backends.own, Stderr::Free);
    let on_start = |pairing: &Pairing| {
        let bot = visible(&pairing.bot);
        writeln!(io::stdout(), "The bridge to @{bot} is running. Ctrl+C stops it.")
            .or_debug("say that the bridge is running");
    };
    let config = config(environment, lang, Arc::new(print_trouble));
    Ok(tooltrail_telegram::run(backends.all, &config, on_start)?)
}

/// Runs the bridge beside another surface, whenever it is set up and no other process runs it. Its
/// troubles are shown in that surface's sidebar.
pub fn start_bridge(
    backends: &Backends,
    environment: &Environment,
    lang: Lang,
    stderr: Stderr,
) -> Task {
    let report = troubles::reporter("Telegram", backends.own.clone(), stderr);
    let config = config(environment, lang, Arc::new(report));
    tooltrail_telegram::run_in_background(backends.all.clone(), config)
}

fn config(environment: &Environment, lang: Lang, report: Reporter) -> Config {
    Config {
        storage: Arc::new(TelegramFiles::new(environment)),
        api_server: environment.text_in("TOOLTRAIL_TELEGRAM_API"),
        lang,
        report,
    }
}

fn print_trouble(trouble: Option<String>) {
    if let Some(trouble) = trouble {
        output::warn(&format!("Telegram: {trouble}"));
    }
}
