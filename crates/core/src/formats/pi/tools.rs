//! The tools that only pi has.

use crate::classify::tools::{NamedTool, Tool};

pub const TOOLS: &[NamedTool] = &[
    ("ipython", Tool::Cell),
    ("codemode", Tool::Script),
    ("find", Tool::Glob),
    ("subagent", Tool::Agent),
];
