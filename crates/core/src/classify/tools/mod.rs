//! Finds a tool's kind from its name.
//!
//! An agent's own names are in its folder under `formats`. Only those that several agents share are
//! here.

mod kind;
mod known_tools;
mod names;
mod row;

pub use kind::Tool;
pub use known_tools::KnownTools;
pub use names::{NamedTool, ToolNames, is_browser_server, mcp_parts};
pub use row::ToolRow;
