//! What the user has chosen about the sidebar, and how far they have read.
//!
//! Invariant: this is a stored format. Fields are only added, each with a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{SessionSummary, TeamFilter};
use crate::event::Millis;
use crate::state::Status;
use crate::view::as_title;

/// What the sidebar has one item for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ViewAs {
    Sessions,
    #[default]
    Workspaces,
}

/// Whether a workspace's item shows just the session that it opens, or sums up all its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WorkspaceItem {
    Focused,
    #[default]
    Summary,
}

/// Whether a row shows two of its fields, or all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Density {
    #[default]
    Compact,
    Expanded,
}

/// What a line of a row shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Field {
    #[default]
    Title,
    Directory,
    Branch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct ViewSettings {
    pub view_as: ViewAs,
    pub workspace_item: WorkspaceItem,
    pub density: Density,
    /// The field on a row's first line.
    pub title_as: Field,
    /// The field that a compact row adds.
    pub metadata: Field,
    pub show_changes: bool,
    pub show_pull_request: bool,
    /// True if the hidden sessions are listed, under a heading of their own.
    pub show_hidden: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub view: ViewSettings,
    /// The name that the user has given each workspace, by the workspace's folder.
    pub names: BTreeMap<String, String>,
    /// The workspaces' folders, in the order that the user has put them in.
    pub order: Vec<String>,
    /// When each workspace was closed, by its folder. Later activity opens it again.
    pub closed: BTreeMap<String, Millis>,
    /// What the user has chosen about single sessions, by their ids.
    pub sessions: BTreeMap<String, SessionChoices>,
    /// How far each session has been read, by its id.
    pub read: BTreeMap<String, ReadMark>,
    /// When the sidebar was first used. A session that ended before then does not count as unread.
    pub since: Option<Millis>,
    #[serde(skip_serializing_if = "TeamFilter::is_empty")]
    pub team_filter: TeamFilter,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionChoices {
    /// It takes the place of the session's own title.
    pub name: Option<String>,
    pub starred: bool,
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadMark {
    /// How many of the session's blocks have been seen.
    pub blocks: usize,
    /// When it was last on screen.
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
    /// Only a hub applies this filter.
    FilterTeam {
        filter: TeamFilter,
    },
    Close {
        workspace: String,
    },
    ReopenAll,
    /// A blank name takes the name away.
    RenameSession {
        session: String,
        name: String,
    },
    Star {
        session: String,
        starred: bool,
    },
    Hide {
        session: String,
        hidden: bool,
    },
}

impl SessionChoices {
    pub fn apply_to(&self, session: &mut SessionSummary) {
        if let Some(name) = &self.name {
            session.transcript.title = Some(name.clone());
        }
        session.is_starred = self.starred;
        session.is_hidden = self.hidden;
    }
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
            show_hidden: false,
        }
    }
}

impl ViewSettings {
    pub fn is_summary(self) -> bool {
        self.view_as == ViewAs::Workspaces && self.workspace_item == WorkspaceItem::Summary
    }

    /// The two fields that are not on a row's first line.
    pub fn other_fields(self) -> Vec<Field> {
        [Field::Title, Field::Directory, Field::Branch]
            .into_iter()
            .filter(|&field| field != self.title_as)
            .collect()
    }

    /// The field that a compact row adds. If the stored choice is already on the first line, another
    /// field is shown, and the choice is kept for later.
    pub fn added_field(self) -> Field {
        if self.metadata == self.title_as { self.other_fields()[0] } else { self.metadata }
    }
}

impl Preferences {
    /// `order` has the folders of all the workspaces, in the order that they have now.
    pub fn apply(&mut self, change: PreferenceChange, mut order: Vec<String>, now: Millis) {
        match change {
            PreferenceChange::View { view } => self.view = view,
            PreferenceChange::FilterTeam { filter } => self.team_filter = filter,
            PreferenceChange::Rename { workspace, name } if name.trim().is_empty() => {
                self.names.remove(&workspace);
            }
            PreferenceChange::Rename { workspace, name } => {
                self.names.insert(workspace, as_title(&name));
            }
            PreferenceChange::Move { workspace, to, after } => {
                order.retain(|key| *key != workspace);
                if let Some(index) = order.iter().position(|key| *key == to) {
                    order.insert(if after { index + 1 } else { index }, workspace);
                    self.order = order;
                }
            }
            PreferenceChange::ResetOrder => self.order.clear(),
            PreferenceChange::Close { workspace } => {
                self.closed.insert(workspace, now);
            }
            PreferenceChange::ReopenAll => self.closed.clear(),
            PreferenceChange::RenameSession { session, name } => {
                let name = Some(as_title(&name)).filter(|name| !name.is_empty());
                self.change_session(session, |choices| choices.name = name);
            }
            PreferenceChange::Star { session, starred } => {
                self.change_session(session, |choices| choices.starred = starred);
            }
            PreferenceChange::Hide { session, hidden } => {
                self.change_session(session, |choices| choices.hidden = hidden);
            }
        }
    }

    /// A session about which nothing is chosen any longer has no entry.
    fn change_session(&mut self, id: String, change: impl FnOnce(&mut SessionChoices)) {
        let mut choices = self.sessions.remove(&id).unwrap_or_default();
        change(&mut choices);
        if choices != SessionChoices::default() {
            self.sessions.insert(id, choices);
        }
    }

    /// True if a session counts as read though it has no mark, since it ended before the sidebar was
    /// first used.
    pub fn is_read_without_mark(&self, session: &SessionSummary) -> bool {
        !self.read.contains_key(&session.id) && !session.is_at_work() && !self.is_unread(session)
    }

    /// Notes that the first `seen` of a session's `blocks` have been on screen.
    pub fn mark(&mut self, session: &str, seen: usize, blocks: usize, now: Millis) {
        let mark = self.read.entry(session.to_owned()).or_default();
        // The mark only moves forward, unless the file has been cut short.
        *mark = ReadMark { blocks: mark.blocks.max(seen).min(blocks), viewed: now };
    }

    /// True if the session has more than the user has seen. A running session always has, so it
    /// counts as unread only once it has stopped or waits.
    pub fn is_unread(&self, session: &SessionSummary) -> bool {
        let transcript = &session.transcript;
        if transcript.status == Some(Status::Running) {
            return false;
        }
        match self.read.get(&session.id) {
            Some(mark) => mark.blocks < transcript.blocks,
            None => transcript.has_work && self.since.is_some_and(|since| session.updated > since),
        }
    }
}
