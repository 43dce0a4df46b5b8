//! Installs what lets Claude Code and pi pass their asks on. Codex needs nothing.
//!
//! Invariant: a file is changed only as a [`Change`] has shown, and only if it is still as it then was.

mod claude;
mod json_edit;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tooltrail_core::ask::REJECTED;
use tooltrail_core::formats::Agent;

use crate::error::Error;
use crate::{places, roots};

const EXTENSION: &str = include_str!("pi.ts");
const GATE: [&str; 2] = ["const GATE: boolean = false;", "const GATE: boolean = true;"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hooked {
    Claude,
    Pi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Missing,
    /// It is there, but for another copy or version of tooltrail.
    Stale,
    Installed,
}

/// `None` is a file that is not there.
pub struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Hooked {
    pub const ALL: [Self; 2] = [Self::Claude, Self::Pi];

    pub fn agent(self) -> Agent {
        match self {
            Self::Claude => Agent::Claude,
            Self::Pi => Agent::Pi,
        }
    }

    fn home(self) -> PathBuf {
        match self {
            Self::Claude => roots::claude_home(),
            Self::Pi => roots::pi_home(),
        }
    }

    /// Whether the agent has been run here.
    pub fn is_present(self) -> bool {
        self.home().is_dir()
    }

    pub fn path(self) -> PathBuf {
        self.home().join(match self {
            Self::Claude => "settings.json",
            Self::Pi => "extensions/tooltrail.ts",
        })
    }

    pub fn standing(self) -> Result<Standing, Error> {
        Ok(match (self.uninstall()?, self.install(None)?) {
            (None, _) => Standing::Missing,
            (Some(_), Some(_)) => Standing::Stale,
            (Some(_), None) => Standing::Installed,
        })
    }

    /// Whether pi is set to ask before it changes anything.
    pub fn is_gating(self) -> bool {
        self == Self::Pi && fs::read_to_string(self.path()).is_ok_and(|text| text.contains(GATE[1]))
    }

    /// `None` if nothing needs to change. With no `gate`, pi's stays as it is.
    pub fn install(self, gate: Option<bool>) -> Result<Option<Change>, Error> {
        self.change(Some(&program()), gate.unwrap_or_else(|| self.is_gating()))
    }

    pub fn uninstall(self) -> Result<Option<Change>, Error> {
        self.change(None, false)
    }

    fn change(self, program: Option<&str>, gate: bool) -> Result<Option<Change>, Error> {
        let (path, before) = (self.path(), places::read_exactly(&self.path())?);
        let mistake = |(line, mistake): (usize, String)| Error::Settings {
            path: path.clone(),
            line,
            mistake,
        };
        let text = before.as_deref().unwrap_or_default();
        let (mark, text) = text.split_at(text.len() - text.trim_start_matches('\u{FEFF}').len());
        let after = match (self, text.trim().is_empty()) {
            (Self::Claude, true) if program.is_none() => before.clone(),
            (Self::Claude, is_blank) => Some(
                mark.to_owned()
                    + &claude::edited(if is_blank { "{}\n" } else { text }, program)
                        .map_err(mistake)?,
            ),
            (Self::Pi, false) if text.lines().next() != EXTENSION.lines().next() => {
                return Err(mistake((1, "tooltrail did not write this file".to_owned())));
            }
            (Self::Pi, _) => program.map(|program| {
                let extension = EXTENSION
                    .replace(GATE[0], GATE[usize::from(gate)])
                    .replace("{rejected}", REJECTED);
                extension.replace(r#""{program}""#, &Value::from(program).to_string())
            }),
        };
        Ok((before != after).then_some(Change { path, before, after }))
    }
}

/// This program, by its name on the `PATH` if it has one there. That outlives an upgrade, where a link's target may not.
fn program() -> String {
    let own = std::env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut named = std::env::split_paths(&folders).map(|folder| folder.join("tooltrail"));
    let found = named
        .find(|path| path.is_absolute() && path.canonicalize().is_ok_and(|target| target == own));
    found.unwrap_or(own).to_string_lossy().into_owned()
}

impl Change {
    /// The change as unified text.
    pub fn diff(&self) -> String {
        let [before, after] =
            [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default());
        tooltrail_core::diff::unified(before, after, Some(1))
    }

    /// `shown` is the diff that the user agreed to.
    pub fn apply(&self, shown: &str) -> Result<(), Error> {
        let failed = |cause: std::io::Error| Error::Write { path: self.path.clone(), cause };
        if shown != self.diff() || places::read_exactly(&self.path)? != self.before {
            return Err(failed(std::io::Error::other("it has changed since it was shown")));
        }
        match &self.after {
            Some(text) => places::write(&self.path, text),
            None => fs::remove_file(&self.path).map_err(failed),
        }
    }
}
