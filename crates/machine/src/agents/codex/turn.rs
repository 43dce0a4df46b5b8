//! The calls that a thread's running turn has under way.

use super::messages::items::{FileChange, Item, McpToolCall};

/// A call past this many is answered in Codex's own terminal, and Stop does not end it.
const MAX_OPEN_CALLS: usize = 1024;

#[derive(Default)]
pub struct RunningTurn {
    /// It is `None` until the daemon has named the turn.
    pub id: Option<String>,
    open_calls: Vec<Item>,
}

impl RunningTurn {
    /// Forgets the calls of any other turn.
    pub fn begin(&mut self, id: String) {
        if self.id.as_ref() != Some(&id) {
            *self = Self { id: Some(id), open_calls: Vec::new() };
        }
    }

    /// Reads an item that has started or is complete. The same item may be read more than once.
    pub fn read(&mut self, item: Item) {
        let Some(id) = call_id(&item) else { return };
        self.open_calls.retain(|open| call_id(open) != Some(id));
        if item.ended_call().is_some() {
            return;
        }
        if self.open_calls.len() >= MAX_OPEN_CALLS {
            tracing::warn!("a call by Codex is not followed, since too many are under way");
            return;
        }
        self.open_calls.push(item);
    }

    pub fn has_call(&self, item_id: &str) -> bool {
        self.open_calls.iter().any(|open| call_id(open) == Some(item_id))
    }

    /// The changes that an item is about to make. A request to approve them names only the item.
    pub fn file_changes(&self, item_id: &str) -> Option<&[FileChange]> {
        self.open_calls.iter().find_map(|open| match open {
            Item::FileChange { id, changes, .. } if id == item_id => Some(changes.as_slice()),
            _ => None,
        })
    }

    pub fn mcp_calls(&self) -> impl Iterator<Item = &McpToolCall> {
        self.open_calls.iter().filter_map(|open| match open {
            Item::McpToolCall(call) => Some(call),
            _ => None,
        })
    }

    /// The ids of the items of the commands that have not ended.
    pub fn commands(&self) -> impl Iterator<Item = &String> {
        self.open_calls.iter().filter_map(|open| match open {
            Item::CommandExecution { id, .. } => Some(id),
            _ => None,
        })
    }
}

fn call_id(item: &Item) -> Option<&str> {
    match item {
        Item::CommandExecution { id, .. } | Item::FileChange { id, .. } => Some(id),
        Item::McpToolCall(call) => Some(&call.id),
        _ => None,
    }
}
