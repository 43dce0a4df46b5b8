//! A part of a transcript that its reader does not know.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum UnknownKind {
    Record,
    /// A part of a message's content.
    Block,
    /// A table in an agent's database.
    Table,
    Tool,
}

impl UnknownKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Record => "record",
            Self::Block => "block",
            Self::Table => "table",
            Self::Tool => "tool",
        }
    }
}
