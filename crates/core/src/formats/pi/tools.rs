//! pi's tools, apart from those that are known by the same name in every agent.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("ipython", Tool::Cell),
    ("codemode", Tool::Script),
    ("find", Tool::Glob),
    ("subagent", Tool::Agent),
    ("list_mcp_resources", Tool::Worded("resource-list")),
    ("list_mcp_resource_templates", Tool::Worded("resource-list")),
    ("read_mcp_resource", Tool::Worded("resource-read")),
];
