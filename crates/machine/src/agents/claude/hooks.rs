//! Claude Code's hooks, which are entries in its settings.

use std::io;
use std::path::PathBuf;

use super::{discovery, hook, settings};
use crate::environment::Environment;
use crate::integration::{HookContext, HookExit, Hooks, Installation, Mistake};

pub struct ClaudeHooks;

impl Hooks for ClaudeHooks {
    fn home(&self, environment: &Environment) -> PathBuf {
        discovery::home(environment)
    }

    fn file(&self) -> &'static str {
        "settings.json"
    }

    fn edit(
        &self,
        text: Option<&str>,
        wanted: Option<Installation<'_>>,
    ) -> Result<Option<String>, Mistake> {
        let program = wanted.map(|installation| installation.program);
        let settings = match text.filter(|text| !text.trim().is_empty()) {
            Some(settings) => settings,
            None if program.is_some() => "{}\n",
            None => return Ok(text.map(str::to_owned)),
        };
        settings::edited(settings, program)
            .map(Some)
            .map_err(|(line, message)| Mistake { line, message })
    }

    fn run(&self, context: &HookContext<'_>) -> io::Result<HookExit> {
        hook::run(context)
    }
}
