//! Gemini CLI's tools, apart from those that are known by the same name in every agent.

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
    ("read_background_output", Tool::ShellOutput),
    ("list_background_processes", Tool::Worded("process-list")),
    ("tracker_create_task", Tool::Worded("todo")),
    ("tracker_update_task", Tool::Worded("todo")),
    ("tracker_add_dependency", Tool::Worded("todo")),
    ("tracker_get_task", Tool::Worded("todo-check")),
    ("tracker_list_tasks", Tool::Worded("todo-check")),
    ("tracker_visualize", Tool::Worded("todo-check")),
    ("get_internal_docs", Tool::Worded("docs-read")),
    ("list_mcp_resources", Tool::Worded("resource-list")),
    ("read_mcp_resource", Tool::Worded("resource-read")),
    ("complete_task", Tool::Worded("result-return")),
];
