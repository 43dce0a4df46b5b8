//! `tooltrail tui`.

use std::io::{self, IsTerminal as _};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use tooltrail_core::Lang;
use tooltrail_machine::Environment;
use tooltrail_tui::{Config, TerminalInfo};

use super::companions;
use crate::args::MachineArgs;
use crate::machines::Machines;
use crate::pick;
use crate::troubles::Stderr;

pub fn run(
    session: Option<&Path>,
    machines: &MachineArgs,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    if !io::stdout().is_terminal() {
        bail!("the terminal view needs a terminal. To print a session, use `tooltrail show`.");
    }
    let machines = Machines::for_surface(machines, environment)?;
    let (backends, start) = pick::backends_with_start(session, &machines)?;
    let _companions = companions::start(&backends, &machines, lang, Stderr::Drawn);
    let terminal = TerminalInfo {
        name: environment.text_in("TERM").unwrap_or_default(),
        is_over_ssh: environment.variable("SSH_TTY").is_some(),
        no_color: anstyle_query::no_color(),
        true_color: anstyle_query::truecolor(),
    };
    let pager = environment.text_in("PAGER");
    Ok(tooltrail_tui::run(
        backends.all,
        Config { lang, start, images: machines.settings.images, terminal, pager },
    )?)
}
