//! The registry of agents. All that this crate knows about an agent is in its folder here.

use tooltrail_core::formats::Agent;

use crate::integration::Integration;

/// Declares each folder as a module, and lists the `INTEGRATION` that it defines.
macro_rules! agents {
    ($($folder:ident;)*) => {
        $(pub mod $folder;)*

        pub(crate) const ALL: &[&Integration] = &[$(&$folder::INTEGRATION),*];
    };
}

agents! {
    claude;
    codex;
    pi;
    gemini;
    opencode;
    copilot;
    cursor;
    vscode;
    cline;
    roo;
    kilo;
    qwen;
    droid;
    amp;
    goose;
    kimi;
    kiro;
    antigravity;
    acp;
}

/// Returns `None` for a format that no agent on this machine writes to a folder of its own.
pub(crate) fn integration_of(agent: Agent) -> Option<&'static Integration> {
    ALL.iter().copied().find(|integration| integration.agent == agent)
}

/// The agents that pass their asks on once hooks are installed.
pub fn with_hooks() -> impl Iterator<Item = Agent> {
    ALL.iter()
        .filter(|integration| integration.hooks.is_some())
        .map(|integration| integration.agent)
}

/// The agents whose asks arrive with nothing installed.
pub fn with_drivers() -> impl Iterator<Item = Agent> {
    ALL.iter()
        .filter(|integration| integration.driver.is_some())
        .map(|integration| integration.agent)
}
