//! `tooltrail hooks`, and the command that an installed hook runs.

use std::io::{self, Write as _};
use std::process::ExitCode;

use anyhow::{Result, bail};
use tooltrail_engine::Error;
use tooltrail_engine::hooks::{Change, Hooked, Standing};
use tooltrail_engine::links::claude::{self, Said};
use tooltrail_engine::links::pi;
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::{BAD, BOLD, DIM, GOOD};

use crate::args::{Edit, Hooks};
use crate::doctor::{self, Finding};
use crate::output;

pub fn run(command: &Hooks) -> Result<()> {
    match command {
        Hooks::Install { edit, gate_pi, no_gate_pi } => {
            let is_wanted =
                |agent: &Hooked| agent.is_present() || (*gate_pi && *agent == Hooked::Pi);
            let mut agents: Vec<Hooked> = Hooked::ALL.into_iter().filter(is_wanted).collect();
            agents.extend(agents.is_empty().then_some(Hooked::Claude));
            let gate = (gate_pi | no_gate_pi).then_some(*gate_pi);
            change(
                edit,
                agents,
                "Installed. It applies to sessions that start from now on.",
                |agent| agent.install(gate),
            )
        }
        Hooks::Uninstall(edit) => {
            change(edit, Hooked::ALL.to_vec(), "Uninstalled.", Hooked::uninstall)
        }
        Hooks::Status => Ok(output::print(&status())?),
    }
}

pub fn status() -> Vec<Line> {
    let finding = |agent: Hooked| {
        let name = agent.agent().name();
        match agent.standing() {
            Ok(Standing::Installed) if agent == Hooked::Pi && !agent.is_gating() => Finding::Good(
                format!("{name}: installed, and takes prompts. With --gate-pi it asks too"),
            ),
            Ok(Standing::Installed) => Finding::Good(format!("{name}: installed")),
            Ok(Standing::Stale) => Finding::Doubt(format!(
                "{name}: installed for another copy of tooltrail. Run `tooltrail hooks install`"
            )),
            Ok(Standing::Missing) => Finding::Absent(format!("{name}: not installed")),
            Err(error) => doctor::mistake(&agent.path(), &error),
        }
    };
    let codex = Line::new("✓ ", GOOD).with("Codex needs no hook", DIM);
    Hooked::ALL
        .map(|agent| doctor::line(&agent.path(), &finding(agent)))
        .into_iter()
        .chain([codex])
        .collect()
}

/// Nothing is changed unless every file can be read.
fn change(
    edit: &Edit,
    usual: Vec<Hooked>,
    done: &str,
    plan: impl Fn(Hooked) -> Result<Option<Change>, Error>,
) -> Result<()> {
    let agents = edit.agent.map_or(usual, |agent| vec![agent]);
    let changes: Vec<Change> =
        agents.into_iter().filter_map(|agent| plan(agent).transpose()).collect::<Result<_, _>>()?;
    if changes.is_empty() {
        return Ok(writeln!(io::stdout(), "Nothing needs to change.")?);
    }
    let row = |text: &str| match text.as_bytes() {
        [b'+', ..] => Line::new(text, GOOD),
        [b'-', ..] => Line::new(text, BAD),
        _ => Line::new(text, DIM),
    };
    for change in &changes {
        let name = Line::new(&change.path.to_string_lossy(), BOLD);
        output::print(
            &[vec![name], change.diff().lines().map(row).collect(), vec![Line::default()]].concat(),
        )?;
    }
    if !edit.yes {
        write!(io::stderr(), "Make this change? [y/N] ")?;
        match io::stdin().lines().next().transpose()? {
            Some(said) if matches!(&*said.trim().to_lowercase(), "y" | "yes") => {}
            Some(_) => return Ok(writeln!(io::stdout(), "Nothing was changed.")?),
            None => bail!(
                "nothing was changed, since there was no answer. To agree beforehand, add --yes."
            ),
        }
    }
    changes.iter().try_for_each(|change| change.apply(&change.diff()))?;
    Ok(writeln!(io::stdout(), "{done}")?)
}

/// It has no errors: an agent would show them, and Claude Code takes exit code 2 for a prompt.
pub fn answer(agent: Hooked) -> ExitCode {
    match agent {
        Hooked::Pi => _ = pi::hook(),
        Hooked::Claude => {
            match io::read_to_string(io::stdin()).ok().and_then(|event| claude::hook(&event)) {
                Some(Said::Decision(decision)) => _ = writeln!(io::stdout(), "{decision}"),
                Some(Said::Prompt(text)) => {
                    _ = write!(io::stderr(), "{text}");
                    return ExitCode::from(2);
                }
                None => {}
            }
        }
    }
    ExitCode::SUCCESS
}
