//! The conversation between a surface and a process that publishes an agent's asks.
//!
//! The surface says hello. The publisher then sends all that it has, and later each change.

use serde::{Deserialize, Serialize};

use crate::ask::Ask;
use crate::command::{Capabilities, Command};

/// The version of these messages. Adding a message or an optional field does not change it, since
/// a reader skips what it does not know.
pub const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToSurface {
    /// An ask is new, or has reached another stage.
    Ask {
        session: String,
        ask: Box<Ask>,
    },
    Capabilities {
        session: String,
        capabilities: Capabilities,
    },
    /// The follow-up prompts that were accepted and that the agent has not read yet, oldest first.
    Queue {
        session: String,
        prompts: Vec<String>,
    },
    /// The outcome of the command that had this ticket.
    Receipt {
        ticket: u64,
        is_accepted: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToAgent {
    /// Shows that the surface is running. A connection alone does not show it, because the system
    /// accepts connections for a suspended process too.
    Hello {
        version: u32,
    },
    Command {
        ticket: u64,
        session: String,
        command: Command,
    },
}
