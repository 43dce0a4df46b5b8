//! The tools that only OpenCode has.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] =
    &[("patch", Tool::Patch), ("list", Tool::List), ("question", Tool::Ask)];
