//! Filters the sidebar's items, and sorts them under their headings.

use std::cmp::Reverse;

use serde::Serialize;

use super::preferences::{Field, ViewAs, ViewSettings};
use super::{Overview, SessionRow, SessionSummary, SidebarItem, Workspace};
use crate::event::Millis;
use crate::workspace::{MemberKind, WorkspaceCard};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Sidebar {
    pub sections: Vec<Section>,
    /// True if there are more items than were asked for.
    pub has_more: bool,
    /// The sessions that wait for the user, whatever the filter hides.
    pub waiting: Vec<SessionRow>,
    /// How many sessions are at work, or wait.
    pub active: usize,
    /// How many workspaces the user has closed.
    pub closed: usize,
    /// True if the user has put the workspaces in an order of their own.
    pub is_ordered: bool,
    pub view: ViewSettings,
    /// The fields that a compact row could add.
    pub other_fields: Vec<Field>,
    /// The field that a compact row does add.
    pub added_field: Field,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Section {
    pub label: String,
    pub items: Vec<SidebarItem>,
}

/// The sections, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SectionKind {
    NeedsUser,
    /// Takes the place of the two below once the user has ordered the workspaces.
    UserOrder,
    Today,
    Earlier,
}

struct PlacedItem {
    section: SectionKind,
    item: SidebarItem,
}

impl<'w> Overview<'w> {
    /// The first `limit` items that the filter keeps. `viewed_id` names the session that is on screen.
    pub fn sidebar(&self, filter: &str, limit: usize, viewed_id: &str) -> Sidebar {
        let view = self.preferences.view;
        let workspaces = self.open_workspaces();
        // One item beyond the limit shows whether there are more.
        let wanted = limit.saturating_add(1);
        let mut items = match view.view_as {
            ViewAs::Workspaces => self.workspace_items(&workspaces, filter.trim(), wanted),
            ViewAs::Sessions => self.member_items(&workspaces, filter.trim(), wanted),
        };
        let has_more = items.len() > limit;
        items.truncate(limit);
        self.mark_selected(&mut items, viewed_id);

        let current_sessions = workspaces.iter().flat_map(Workspace::current);
        let waiting = current_sessions.filter(|session| session.waiting_since().is_some());
        Sidebar {
            sections: items
                .chunk_by(|a, b| a.section == b.section)
                .map(|run| self.section(run))
                .collect(),
            has_more,
            waiting: waiting.map(|session| self.row(session)).collect(),
            active: self.at_work().len(),
            closed: self.workspaces().len() - workspaces.len(),
            is_ordered: !self.preferences.order.is_empty(),
            view,
            other_fields: view.other_fields(),
            added_field: view.added_field(),
        }
    }

    fn mark_selected(&self, items: &mut [PlacedItem], viewed_id: &str) {
        let viewed = self.sessions.iter().find(|session| session.id == viewed_id);
        for PlacedItem { item, .. } in items {
            item.is_selected = match &item.workspace {
                Some(workspace) => viewed.is_some_and(|session| session.workspace == *workspace),
                None => item.session == viewed_id && item.kinds != [MemberKind::Command],
            };
        }
    }

    /// `items` are all in the same section, and there is at least one.
    fn section(&self, items: &[PlacedItem]) -> Section {
        let label = match items[0].section {
            SectionKind::NeedsUser => self.words.counted("sidebar.waiting", items.len()),
            SectionKind::UserOrder => self.words.say("sidebar.ordered"),
            SectionKind::Today => self.words.say("sidebar.today"),
            SectionKind::Earlier => self.words.say("sidebar.earlier"),
        };
        Section { label, items: items.iter().map(|placed| placed.item.clone()).collect() }
    }

    /// One item for each workspace.
    fn workspace_items(
        &self,
        workspaces: &[Workspace<'w>],
        filter: &str,
        limit: usize,
    ) -> Vec<PlacedItem> {
        let mut items = Vec::new();
        for workspace in workspaces {
            if items.len() == limit {
                break;
            }
            let card = self.card(workspace);
            if !card.matches(filter) {
                continue;
            }
            let section = if card.needs_user {
                SectionKind::NeedsUser
            } else if self.preferences.order.is_empty() {
                self.section_by_day(workspace.updated())
            } else {
                SectionKind::UserOrder
            };
            items.push(PlacedItem { section, item: self.workspace_item(workspace, &card) });
        }
        items
    }

    /// One item for each current session, and one for each of its background commands.
    fn member_items(
        &self,
        workspaces: &[Workspace<'w>],
        filter: &str,
        limit: usize,
    ) -> Vec<PlacedItem> {
        let mut sessions = Vec::new();
        for workspace in workspaces {
            sessions.extend(workspace.current().iter().map(|&session| (workspace, session)));
        }
        // The longest wait comes first, and after all that wait, the newest session.
        sessions.sort_by_key(|(_, session)| {
            (session.waiting_since().unwrap_or(Millis::MAX), Reverse(session.updated))
        });
        let mut items: Vec<PlacedItem> = sessions
            .into_iter()
            .flat_map(|(workspace, session)| self.session_items(workspace, session, filter))
            .take(limit)
            .collect();
        items.sort_by_key(|placed| placed.section);
        items
    }

    fn session_items(
        &self,
        workspace: &Workspace<'w>,
        session: &SessionSummary,
        filter: &str,
    ) -> Vec<PlacedItem> {
        let mut members = self.members(workspace);
        members.retain(|member| member.session == session.id);
        let mut items = Vec::new();
        for (index, member) in members.into_iter().enumerate() {
            let card = WorkspaceCard::new(self.given_name(workspace), &[member], self.home);
            if !card.matches(filter) {
                continue;
            }
            let section = if card.needs_user {
                SectionKind::NeedsUser
            } else {
                self.section_by_day(session.updated)
            };
            items.push(PlacedItem {
                section,
                item: self.member_item(workspace, session, index, &card),
            });
        }
        items
    }

    fn section_by_day(&self, time: Millis) -> SectionKind {
        if time >= self.midnight { SectionKind::Today } else { SectionKind::Earlier }
    }
}
