//! The tools that only Gemini CLI has.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("run_shell_command", Tool::Command),
    ("read_many_files", Tool::Read),
    ("write_file", Tool::Write),
    ("replace", Tool::Edit),
    ("list_directory", Tool::List),
    ("grep_search", Tool::Grep),
    ("search_file_content", Tool::Grep),
    ("google_web_search", Tool::WebSearch),
    ("invoke_agent", Tool::Agent),
    ("write_todos", Tool::Todo),
    ("activate_skill", Tool::Skill),
    ("save_memory", Tool::Memory),
];
