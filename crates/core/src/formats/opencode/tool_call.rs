//! A part of the type `tool`, whichever version of OpenCode recorded it.

use std::borrow::Cow;

use crate::formats::common::time;
use crate::json::Json;

/// When the model names no tool that exists, or gives it bad arguments, OpenCode 1 runs this one.
const INVALID_TOOL: &str = "invalid";

pub struct ToolCall<'a> {
    pub id: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub state: Json<'a>,
    pub started: Json<'a>,
    pub ended: Json<'a>,
    /// The files that its message refers to, by their addresses.
    pub media: Json<'a>,
}

impl ToolCall<'_> {
    pub fn is_command(&self) -> bool {
        matches!(&*self.name, "bash" | "shell")
    }

    pub fn is_sub_agent(&self) -> bool {
        matches!(&*self.name, "task" | "subagent")
    }

    pub fn is_invalid(&self) -> bool {
        self.name == INVALID_TOOL
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state.get("status").raw_str(), "completed" | "error")
    }

    pub fn duration(&self) -> Option<u64> {
        Some(time(self.ended)?.abs_diff(time(self.started)?))
    }
}
