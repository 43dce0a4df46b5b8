//! The tools that only Copilot CLI has.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("read_bash", Tool::ShellOutput),
    ("write_bash", Tool::ShellInput),
    ("stop_bash", Tool::ShellKill),
    ("read_agent", Tool::AgentWait),
];
