//! What the user has chosen about the sidebar, and how far they have read.
//!
//! Invariant: this is a stored format. Fields are only added, each with a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::SessionSummary;
use crate::event::Millis;
use crate::state::Status;
use crate::view::as_title;

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

stored! {
    pub enum ViewAs { Sessions, #[default] Workspaces }
    pub enum WorkspaceItem { Focused, #[default] Summary }
    pub enum Density { #[default] Compact, Expanded }
    pub enum Field { #[default] Title, Directory, Branch }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct ViewSettings {
    pub view_as: ViewAs,
    pub workspace_item: WorkspaceItem,
    pub density: Density,
    pub title_as: Field,
    /// What a compact row adds.
    pub metadata: Field,
    pub show_changes: bool,
    pub show_pull_request: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub view: ViewSettings,
    /// These three go by the workspace's folder.
    pub names: BTreeMap<String, String>,
    pub order: Vec<String>,
    /// When each was closed. Later activity opens it again.
    pub closed: BTreeMap<String, Millis>,
    /// By the session's id.
    pub read: BTreeMap<String, ReadMark>,
    /// When the sidebar was first used. What ended before is not news.
    pub since: Option<Millis>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadMark {
    /// How many of the session's blocks have been seen.
    pub blocks: usize,
    pub viewed: Millis,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PreferenceChange {
    View {
        view: ViewSettings,
    },
    /// A blank name takes the name away.
    Rename {
        workspace: String,
        name: String,
    },
    /// Puts a workspace just before another, or just after it.
    Move {
        workspace: String,
        to: String,
        after: bool,
    },
    ResetOrder,
    Close {
        workspace: String,
    },
    ReopenAll,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            view_as: ViewAs::default(),
            workspace_item: WorkspaceItem::default(),
            density: Density::default(),
            title_as: Field::Title,
            metadata: Field::Directory,
            show_changes: true,
            show_pull_request: true,
        }
    }
}

impl ViewSettings {
    pub fn is_summary(self) -> bool {
        (self.view_as, self.workspace_item) == (ViewAs::Workspaces, WorkspaceItem::Summary)
    }

    /// The two fields that are not on a row's first line.
    pub fn other_fields(self) -> Vec<Field> {
        [Field::Title, Field::Directory, Field::Branch]
            .into_iter()
            .filter(|&field| field != self.title_as)
            .collect()
    }

    /// What a compact row adds. The stored choice waits while it is the title itself.
    pub fn added_field(self) -> Field {
        if self.metadata == self.title_as { self.other_fields()[0] } else { self.metadata }
    }
}

impl Preferences {
    /// `order` is that of all the workspaces as they stand.
    pub fn apply(&mut self, choice: PreferenceChange, mut order: Vec<String>, now: Millis) {
        match choice {
            PreferenceChange::View { view } => self.view = view,
            PreferenceChange::Rename { workspace, name } if name.trim().is_empty() => {
                _ = self.names.remove(&workspace)
            }
            PreferenceChange::Rename { workspace, name } => {
                _ = self.names.insert(workspace, as_title(&name))
            }
            PreferenceChange::Move { workspace, to, after } => {
                order.retain(|key| *key != workspace);
                if let Some(place) = order.iter().position(|key| *key == to) {
                    order.insert(place + usize::from(after), workspace);
                    self.order = order;
                }
            }
            PreferenceChange::ResetOrder => self.order.clear(),
            PreferenceChange::Close { workspace } => _ = self.closed.insert(workspace, now),
            PreferenceChange::ReopenAll => self.closed.clear(),
        }
    }

    /// Notes that the first `seen` of a session's `blocks` have been on screen.
    pub fn mark(&mut self, session: &str, seen: usize, blocks: usize, now: Millis) {
        let mark = self.read.entry(session.to_owned()).or_default();
        // A file can be cut short.
        *mark = ReadMark { blocks: mark.blocks.max(seen).min(blocks), viewed: now };
    }

    /// A running session always has more to read, so it is marked only once it rests.
    pub fn is_unread(&self, session: &SessionSummary) -> bool {
        let digest = &session.transcript;
        let is_new = || digest.has_work && self.since.is_some_and(|since| session.updated > since);
        digest.status != Some(Status::Running)
            && self.read.get(&session.id).map_or_else(is_new, |mark| mark.blocks < digest.blocks)
    }
}
