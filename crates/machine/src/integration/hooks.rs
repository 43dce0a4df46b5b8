//! An agent that passes its asks on by starting `tooltrail hook AGENT`.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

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

pub struct HookContext<'a> {
    pub environment: &'a Environment,
    pub store: Arc<dyn SessionStore>,
    pub machine: &'a dyn Machine,
}

/// The exit code of a hook's process, by which the agent may tell what the hook wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HookExit(pub u8);
