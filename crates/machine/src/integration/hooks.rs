//! An agent that passes its asks on by starting `tooltrail hook AGENT`.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use tooltrail_core::json::Document;
use tooltrail_store::SessionStore;

use crate::environment::Environment;
use crate::machine::Machine;

/// This variable is set for an agent that tooltrail hosts. Its asks come by another way, so its
/// hooks must stay silent.
pub const HOSTED_VARIABLE: &str = "TOOLTRAIL_HOSTED";

pub trait Hooks: Sync {
    /// The agent's home folder.
    fn home(&self, environment: &Environment) -> PathBuf;

    /// The file that holds the hooks, relative to that folder.
    fn file(&self) -> &'static str;

    /// The file's text with the `wanted` hooks in it, or with none of ours. A text of `None` means
    /// that the file is not there.
    fn edit(
        &self,
        text: Option<&str>,
        wanted: Option<Installation<'_>>,
    ) -> Result<Option<String>, Mistake>;

    /// For an agent that asks only if its hooks have a gate, whether those in `text` have one.
    fn is_gated(&self, _text: &str) -> Option<bool> {
        None
    }

    /// The settings of the agent that keep it from running the hooks.
    fn off_switches(&self, _environment: &Environment) -> Vec<OffSwitch> {
        Vec::new()
    }

    /// Does the work of the process that the hook starts, on its standard input and output.
    fn run(&self, context: &HookContext<'_>) -> io::Result<HookExit>;
}

#[derive(Clone, Copy)]
pub struct Installation<'a> {
    /// The path of the program that the hooks start.
    pub program: &'a str,
    pub is_gated: bool,
}

/// Why a file of settings cannot be edited.
#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub message: String,
}

/// A setting that keeps an agent from running our hooks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{setting}` in {} turns the hooks off", path.display())]
pub struct OffSwitch {
    pub path: PathBuf,
    pub setting: &'static str,
    /// True if it holds only for the sessions of one project.
    pub is_for_project: bool,
}

/// Parses what an agent has sent to its hook. Agents are written in JavaScript, whose JSON may hold
/// what a strict parser refuses, such as half of a surrogate pair.
pub fn parse_event(text: &str) -> io::Result<Document<'_>> {
    let document = Document::parse(text.trim_start_matches('\u{FEFF}').trim());
    if !document.root().is_object() {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "the event is not a JSON object"));
    }
    Ok(document)
}

pub struct HookContext<'a> {
    pub environment: &'a Environment,
    pub store: Arc<dyn SessionStore>,
    pub machine: &'a dyn Machine,
}

/// The exit code of a hook's process, by which the agent may tell what the hook wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HookExit(pub u8);
