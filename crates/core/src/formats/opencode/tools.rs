//! OpenCode's tools, apart from those that are known by the same name in every agent.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("patch", Tool::Patch),
    ("list", Tool::List),
    ("question", Tool::Ask),
    ("codesearch", Tool::Worded("code-search")),
    ("lsp", Tool::Worded("language-server")),
    ("plan_enter", Tool::Worded("plan-mode")),
    ("plan_exit", Tool::Worded("plan-mode-exit")),
    ("execute", Tool::Worded("script")),
    ("experimental_image_generate", Tool::Worded("image-make")),
    ("list_mcp_resources", Tool::Worded("resource-list")),
    ("list_mcp_resource_templates", Tool::Worded("resource-list")),
    ("read_mcp_resource", Tool::Worded("resource-read")),
    ("schedule_create", Tool::Worded("schedule-add")),
    ("schedule_delete", Tool::Worded("schedule-remove")),
    ("schedule_list", Tool::Worded("schedule-list")),
    ("schedule_pause", Tool::Worded("schedule-manage")),
    ("schedule_resume", Tool::Worded("schedule-manage")),
    ("worktree_create", Tool::Worded("worktree-create")),
    ("worktree_remove", Tool::Worded("worktree-remove")),
    ("worktree_list", Tool::Worded("worktree-list")),
    ("session_rename", Tool::Worded("session-rename")),
    ("session_move", Tool::Worded("session-move")),
    ("artifact_create", Tool::Worded("publish")),
    ("artifact_update", Tool::Worded("publish")),
    ("artifact_delete", Tool::Rare),
    ("artifact_read", Tool::Rare),
    ("models", Tool::Worded("model-list")),
    ("batch", Tool::Rare),
];
