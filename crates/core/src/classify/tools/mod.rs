//! Finds a tool's kind from its name.
//!
//! An agent's own names are in its folder under `formats`. Only those that several agents share are
//! here.

mod aliases;
mod kind;
mod names;
mod row;

pub use aliases::Aliases;
pub use kind::Tool;
pub use names::{NamedTool, ToolNames, mcp_parts};
pub use row::ToolRow;
