//! Where each agent keeps its sessions.

use std::env;
use std::path::{Path, PathBuf};

use tooltrail_core::formats::Agent;

use crate::places::{self, Place};
use crate::settings::Settings;

pub const MAX_DEPTH: usize = 16;
/// The folder, beside that of the hosted sessions, in which each host holds a lock.
pub const HOST_LOCKS: &str = "hosts";

#[derive(Clone)]
pub struct Root {
    /// `None` for a folder that the settings name.
    pub agent: Option<Agent>,
    pub folder: PathBuf,
    /// How far below the folder sessions are. Files deeper than that are sub-agents'.
    pub depth: usize,
}

#[derive(Clone)]
pub struct Roots(pub Vec<Root>);

impl Roots {
    /// The folders that the agents' own variables name, or their defaults, and those of the settings.
    pub fn of(settings: &Settings) -> Self {
        let prime = home_of("PRIME_AGENT_CODING_AGENT_DIR", ".prime/agent");
        let own = [
            (Agent::Claude, Some(claude_home().join("projects")), 2),
            (Agent::Codex, Some(codex_home().join("sessions")), 4),
            (Agent::Codex, Some(codex_home().join("archived_sessions")), 4),
            (Agent::Pi, Some(pi_home().join("sessions")), 2),
            (Agent::Pi, var("PI_CODING_AGENT_SESSION_DIR"), 2),
            (Agent::Pi, Some(prime.join("sessions")), 2),
            (Agent::Pi, Some(prime.join("session-artifacts")), 0),
            (Agent::Pi, var("PRIME_AGENT_SESSION_DIR"), 2),
            (Agent::Gemini, Some(home_of("GEMINI_CLI_HOME", "").join(".gemini/tmp")), 3),
            (Agent::OpenCode, Some(opencode_home()), 1),
            (
                Agent::OpenCode,
                opencode_database().filter(|file| file.parent() != Some(&opencode_home())),
                1,
            ),
            (Agent::Copilot, Some(home_of("COPILOT_HOME", ".copilot").join("session-state")), 2),
            (Agent::Acp, Some(hosted()), 1),
        ];
        let own = own.into_iter().filter_map(|(agent, folder, depth)| {
            Some(Root { agent: Some(agent), folder: std::path::absolute(folder?).ok()?, depth })
        });
        let named = settings.folders.iter().map(|folder| Root {
            agent: None,
            folder: folder.clone(),
            depth: MAX_DEPTH,
        });
        Self(own.chain(named).collect())
    }

    /// The folders in which an agent may list its processes and name its threads.
    pub(crate) fn homes(&self) -> Vec<&Path> {
        let homes = self.0.iter().flat_map(|root| match root.agent {
            Some(Agent::Claude | Agent::Codex | Agent::Acp) => [root.folder.parent(), None],
            Some(
                Agent::Pi
                | Agent::Gemini
                | Agent::OpenCode
                | Agent::Copilot
                | Agent::AgUi
                | Agent::AiSdk,
            ) => [None, None],
            None => [root.folder.parent(), Some(&*root.folder)],
        });
        let mut homes: Vec<&Path> = homes.flatten().collect();
        homes.dedup();
        homes
    }
}

fn var(name: &str) -> Option<PathBuf> {
    Some(places::expanded(Path::new(&env::var_os(name).filter(|value| !value.is_empty())?)))
}

fn home_of(variable: &str, default: &str) -> PathBuf {
    var(variable).unwrap_or_else(|| places::home().join(default))
}

pub fn claude_home() -> PathBuf {
    home_of("CLAUDE_CONFIG_DIR", ".claude")
}

pub fn codex_home() -> PathBuf {
    home_of("CODEX_HOME", ".codex")
}

pub fn pi_home() -> PathBuf {
    home_of("PI_CODING_AGENT_DIR", ".pi/agent")
}

/// The folder of the sessions that tooltrail has hosted.
pub fn hosted() -> PathBuf {
    Place::Data.file("hosted")
}

fn opencode_home() -> PathBuf {
    home_of("XDG_DATA_HOME", ".local/share").join("opencode")
}

/// The database that OpenCode has been told to use.
pub fn opencode_database() -> Option<PathBuf> {
    var("OPENCODE_DB").map(|file| opencode_home().join(file))
}
