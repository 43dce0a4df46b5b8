//! The extension that is installed in pi. Its source is `extension.ts`.

use std::io;
use std::path::PathBuf;

use serde_json::Value;
use tooltrail_core::ask::REJECTED;

use super::{discovery, helper};
use crate::environment::Environment;
use crate::integration::{HookContext, HookExit, Hooks, Installation, Mistake};

const SOURCE: &str = include_str!("extension.ts");
const WITHOUT_GATE: &str = "const GATE: boolean = false;";
const WITH_GATE: &str = "const GATE: boolean = true;";

pub struct Extension;

impl Hooks for Extension {
    fn home(&self, environment: &Environment) -> PathBuf {
        discovery::home(environment)
    }

    fn file(&self) -> &'static str {
        "extensions/tooltrail.ts"
    }

    fn edit(
        &self,
        text: Option<&str>,
        wanted: Option<Installation<'_>>,
    ) -> Result<Option<String>, Mistake> {
        let existing = text.filter(|text| !text.trim().is_empty());
        if existing.is_some_and(|text| text.lines().next() != SOURCE.lines().next()) {
            return Err(Mistake {
                line: 1,
                message: "tooltrail did not write this file".to_owned(),
            });
        }
        Ok(wanted.map(|Installation { program, is_gated }| {
            SOURCE
                .replace(WITHOUT_GATE, if is_gated { WITH_GATE } else { WITHOUT_GATE })
                .replace("{rejected}", REJECTED)
                .replace(r#""{program}""#, &Value::from(program).to_string())
        }))
    }

    fn is_gated(&self, text: &str) -> Option<bool> {
        Some(text.contains(WITH_GATE))
    }

    fn run(&self, context: &HookContext<'_>) -> io::Result<HookExit> {
        helper::run(context)?;
        Ok(HookExit::default())
    }
}
