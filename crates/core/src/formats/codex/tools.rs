//! The tools that only Codex has.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("exec_command", Tool::Command),
    ("shell_command", Tool::Command),
    ("local_shell", Tool::Command),
    ("container.exec", Tool::Command),
    ("unified_exec", Tool::Command),
    ("write_stdin", Tool::ShellInput),
    ("exec", Tool::Script),
    ("js_repl", Tool::Script),
    ("list_dir", Tool::List),
    ("grep_files", Tool::Grep),
    ("web__run", Tool::WebSearch),
    ("spawn_agent", Tool::Agent),
    ("wait_agent", Tool::AgentWait),
    ("send_input", Tool::AgentMessage),
    ("followup_task", Tool::AgentMessage),
    ("assign_task", Tool::AgentMessage),
    ("resume_agent", Tool::AgentMessage),
    ("close_agent", Tool::AgentClose),
    ("interrupt_agent", Tool::AgentClose),
    ("update_plan", Tool::Todo),
    ("request_user_input", Tool::Ask),
    ("image_generation", Tool::ImageMake),
    ("image_gen", Tool::ImageMake),
    ("image_gen__imagegen", Tool::ImageMake),
    ("view_image", Tool::ImageView),
    ("wait", Tool::Wait),
];
