//! The parts of one agent's integration.

use std::path::Path;

use tooltrail_core::formats::Agent;
use tooltrail_runtime::Task;

use super::discovery::Discovery;
use super::hooks::Hooks;
use crate::environment::Environment;
use crate::presences::Presences;

/// All that this crate knows about one agent. Each folder under `agents` defines one, named
/// `INTEGRATION`.
pub struct Integration {
    pub agent: Agent,
    /// Where its transcripts are.
    pub discovery: &'static dyn Discovery,
    /// How to tell whether it is running.
    pub presence: PresenceSource,
    /// What has to be installed for it to pass its asks on.
    pub hooks: Option<&'static dyn Hooks>,
    /// Starts a task that connects to the agent and publishes its asks. Every surface runs it.
    pub driver: Option<fn(&Environment) -> Task>,
}

#[derive(Clone, Copy)]
pub enum PresenceSource {
    /// Only the age of its last record shows it.
    None,
    /// It keeps records of its processes. This function reads those in one of its home folders.
    Records(fn(&Path, &mut Presences)),
    /// It keeps no records, but its processes have this name and run in the session's folder.
    ProcessName(&'static str),
}

impl Integration {
    /// An agent whose transcripts are found and followed, and nothing more.
    pub const fn new(agent: Agent, discovery: &'static dyn Discovery) -> Self {
        Self { agent, discovery, presence: PresenceSource::None, hooks: None, driver: None }
    }
}
