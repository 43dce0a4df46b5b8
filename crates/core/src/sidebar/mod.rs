//! The sidebar: every workspace, with those that need the user first.
//!
//! Invariant: it is a pure function of a [`Overview`], so every surface shows the same one.

mod items;
pub mod preferences;
mod workspaces;

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;

use crate::event::Millis;
use crate::formats::Agent;
use crate::state::Status;
use crate::view::{BackgroundCommand, TranscriptSummary};
use crate::words::Words;
use crate::workspace::{Branch, MemberKind, WorkspaceCard, from_home};
pub use items::{ItemLine, SidebarItem};
use preferences::{Field, Preferences, ViewAs, ViewSettings};
pub use workspaces::Workspace;

/// A session, as lists know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SessionSummary {
    pub id: String,
    pub path: String,
    /// The main worktree of its repository, or outside git its own folder.
    pub workspace: String,
    pub transcript: TranscriptSummary,
    pub updated: Millis,
    /// Its agent's process is known to live.
    pub is_open: bool,
    pub commands: Vec<BackgroundCommand>,
}

/// What git says of a folder. For a current session it is also given the time of the last activity.
pub type Branches<'w> = dyn Fn(&str, Option<Millis>) -> Option<Branch> + 'w;

pub struct Overview<'w> {
    /// Newest first.
    pub sessions: &'w [Arc<SessionSummary>],
    pub choices: &'w Preferences,
    pub branch: &'w Branches<'w>,
    pub home: &'w str,
    pub now: Millis,
    /// When today began.
    pub midnight: Millis,
    pub words: &'static Words,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Sidebar {
    pub sections: Vec<Section>,
    /// There are more items than were asked for.
    pub has_more: bool,
    /// The sessions that wait for the user, whatever the filter hides.
    pub waiting: Vec<SessionRow>,
    /// How many sessions are at work, or wait.
    pub active: usize,
    pub closed: usize,
    pub is_ordered: bool,
    pub view: ViewSettings,
    /// The choices for what a compact row adds, and the one in force.
    pub other_fields: Vec<Field>,
    pub added_field: Field,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Section {
    pub label: String,
    pub items: Vec<SidebarItem>,
}

/// A session in a plain list.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SessionRow {
    pub id: String,
    pub agent: Agent,
    pub title: String,
    pub status: Option<Status>,
    pub is_unread: bool,
    pub directory: String,
    pub updated: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Waiting,
    Ordered,
    Today,
    Earlier,
}

impl<'w> Overview<'w> {
    /// The workspaces that are not closed, in the sidebar's order.
    pub fn open_workspaces(&self) -> Vec<Workspace<'w>> {
        let mut open = self.workspaces();
        open.retain(|workspace| !self.is_closed(workspace));
        open.sort_by_key(|workspace| workspace.waiting_since().unwrap_or(Millis::MAX));
        open
    }

    /// The first `limit` items that the filter keeps. `viewed` is the id of the session on view.
    pub fn sidebar(&self, filter: &str, limit: usize, viewed: &str) -> Sidebar {
        let (view, open) = (self.choices.view, self.open_workspaces());
        let mut items = match view.view_as {
            ViewAs::Workspaces => {
                self.workspace_items(&open, filter.trim(), limit.saturating_add(1))
            }
            ViewAs::Sessions => self.member_items(&open, filter.trim(), limit.saturating_add(1)),
        };
        let has_more = items.len() > limit;
        items.truncate(limit);
        let within = self
            .sessions
            .iter()
            .find(|session| session.id == viewed)
            .map(|session| &session.workspace);
        for (_, item) in &mut items {
            item.is_selected = match &item.workspace {
                Some(workspace) => Some(workspace) == within,
                None => item.session == viewed && item.kinds != [MemberKind::Command],
            };
        }
        let section = |run: &[(Group, SidebarItem)]| Section {
            label: match run[0].0 {
                Group::Waiting => self.words.counted("sidebar.waiting", run.len()),
                Group::Ordered => self.words.say("sidebar.ordered"),
                Group::Today => self.words.say("sidebar.today"),
                Group::Earlier => self.words.say("sidebar.earlier"),
            },
            items: run.iter().map(|(_, item)| item.clone()).collect(),
        };
        let waiting = open
            .iter()
            .flat_map(Workspace::current)
            .filter(|session| session.waiting_since().is_some());
        Sidebar {
            sections: items.chunk_by(|a, b| a.0 == b.0).map(section).collect(),
            has_more,
            waiting: waiting.map(|session| self.row(session)).collect(),
            active: self.at_work().len(),
            closed: self.workspaces().len() - open.len(),
            is_ordered: !self.choices.order.is_empty(),
            view,
            other_fields: view.other_fields(),
            added_field: view.added_field(),
        }
    }

    /// The sessions that run or wait. They are in the order in which they started, so that none moves.
    pub fn at_work(&self) -> Vec<&'w SessionSummary> {
        let all = self.sessions.iter().map(|session| &**session);
        let mut working: Vec<&SessionSummary> =
            all.filter(|session| session.transcript.status.is_some_and(Status::is_open)).collect();
        working.sort_by_key(|session| (session.transcript.started, &session.id));
        working
    }

    pub fn row(&self, session: &SessionSummary) -> SessionRow {
        SessionRow {
            id: session.id.clone(),
            agent: session.transcript.agent,
            title: session.transcript.title_in(self.words),
            status: session.transcript.status,
            is_unread: self.choices.is_unread(session),
            directory: from_home(session.transcript.cwd.as_deref().unwrap_or_default(), self.home),
            updated: session.updated as f64,
        }
    }

    fn workspace_items(
        &self,
        open: &[Workspace<'w>],
        filter: &str,
        limit: usize,
    ) -> Vec<(Group, SidebarItem)> {
        let item = |workspace: &Workspace<'w>| {
            let card = Some(self.card(workspace)).filter(|card| card.matches(filter))?;
            let group = match card.needs_user {
                true => Group::Waiting,
                false if self.choices.order.is_empty() => self.day_of(workspace.updated()),
                false => Group::Ordered,
            };
            Some((group, self.workspace_item(workspace, &card)))
        };
        open.iter().filter_map(item).take(limit).collect()
    }

    fn member_items(
        &self,
        open: &[Workspace<'w>],
        filter: &str,
        limit: usize,
    ) -> Vec<(Group, SidebarItem)> {
        let mut sessions: Vec<_> = open
            .iter()
            .flat_map(|workspace| {
                workspace.current().iter().map(move |session| (workspace, *session))
            })
            .collect();
        sessions.sort_by_key(|(_, session)| {
            (session.waiting_since().unwrap_or(Millis::MAX), Reverse(session.updated))
        });
        let items = sessions.into_iter().flat_map(|(workspace, session)| {
            let name = self.choices.names.get(workspace.key).map(String::as_str);
            let own =
                self.members(workspace).into_iter().filter(|(owner, _)| owner.id == session.id);
            own.enumerate().filter_map(move |(index, (_, member))| {
                let card = Some(WorkspaceCard::new(name, &[member], self.home))
                    .filter(|card| card.matches(filter))?;
                let group =
                    if card.needs_user { Group::Waiting } else { self.day_of(session.updated) };
                Some((group, self.member_item(workspace, session, index, &card)))
            })
        });
        let mut items: Vec<_> = items.take(limit).collect();
        items.sort_by_key(|(group, _)| *group);
        items
    }

    fn day_of(&self, time: Millis) -> Group {
        if time >= self.midnight { Group::Today } else { Group::Earlier }
    }
}
