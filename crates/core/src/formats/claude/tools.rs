//! The tools that only Claude Code has.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("Monitor", Tool::Command),
    ("BashOutput", Tool::ShellOutput),
    ("BashOutputTool", Tool::ShellOutput),
    ("TaskOutput", Tool::ShellOutput),
    ("AgentOutputTool", Tool::ShellOutput),
    ("KillShell", Tool::ShellKill),
    ("KillBash", Tool::ShellKill),
    ("TaskStop", Tool::ShellKill),
    ("REPL", Tool::Script),
    ("NotebookRead", Tool::Read),
    ("NotebookEdit", Tool::Edit),
    ("Agent", Tool::Agent),
    ("Workflow", Tool::Agent),
    ("TaskCreate", Tool::TodoAdd),
    ("TaskUpdate", Tool::TodoUpdate),
    ("TaskList", Tool::TodoCheck),
    ("TaskGet", Tool::TodoCheck),
    ("AskUserQuestion", Tool::Ask),
    ("SlashCommand", Tool::Skill),
    ("Artifact", Tool::Publish),
];
