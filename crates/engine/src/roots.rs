//! Where each agent keeps its sessions.

use std::env;
use std::path::PathBuf;

pub struct Root {
    pub folder: PathBuf,
    /// How far below the folder sessions are. Files deeper than that are sub-agents'.
    pub depth: usize,
}

pub struct Roots(pub Vec<Root>);

impl Roots {
    /// The folders that the agents' own variables name, or their defaults.
    pub fn from_env() -> Self {
        let home = etcetera::home_dir().unwrap_or_default();
        let var = |name: &str| {
            let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| home.join(rest)))
        };
        let under = |name: &str, default: &str, folder: &str| {
            var(name).unwrap_or_else(|| home.join(default)).join(folder)
        };
        let folders = [
            (Some(under("CLAUDE_CONFIG_DIR", ".claude", "projects")), 2),
            (Some(under("CODEX_HOME", ".codex", "sessions")), 4),
            (Some(under("CODEX_HOME", ".codex", "archived_sessions")), 4),
            (Some(under("PI_CODING_AGENT_DIR", ".pi/agent", "sessions")), 2),
            (var("PI_CODING_AGENT_SESSION_DIR"), 2),
            (Some(under("PRIME_AGENT_CODING_AGENT_DIR", ".prime/agent", "sessions")), 2),
            (var("PRIME_AGENT_SESSION_DIR"), 2),
        ];
        Self(
            folders
                .into_iter()
                .filter_map(|(folder, depth)| Some(Root { folder: folder?, depth }))
                .collect(),
        )
    }
}
