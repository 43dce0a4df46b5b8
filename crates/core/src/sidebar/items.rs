//! The lines of one item of the sidebar: a workspace's summary, or one member's row.

use serde::Serialize;

use super::preferences::{Density, Field};
use super::{Overview, SessionSummary, Workspace};
use crate::state::Status;
use crate::workspace::{Branch, MemberKind, Title, WorkspaceCard};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SidebarItem {
    pub key: String,
    /// The workspace that it stands for. A member's row stands for none.
    pub workspace: Option<String>,
    /// The workspace that it is in.
    pub within: String,
    /// The session that it opens.
    pub session: String,
    /// It holds the session that is on view.
    pub is_selected: bool,
    /// The main icon, and any smaller one.
    pub kinds: Vec<MemberKind>,
    pub lines: Vec<ItemLine>,
    /// Every value, whole and with none hidden, one on each line.
    pub details: String,
    pub is_unread: bool,
    /// It stands with those who wait, wherever the user has put it.
    pub needs_user: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ItemLine {
    Name {
        text: String,
    },
    /// With a `slot`, the text stands where it would after a pill, whether or not it has one.
    Title {
        title: Title,
        slot: bool,
    },
    /// A row's first line has its member's status, whichever field it is.
    Directory {
        text: String,
        status: Option<Status>,
    },
    Branch {
        branch: Branch,
        status: Option<Status>,
    },
    More {
        text: String,
    },
}

impl<'w> Overview<'w> {
    pub(super) fn workspace_item(
        &self,
        workspace: &Workspace<'w>,
        card: &WorkspaceCard,
    ) -> SidebarItem {
        let active = self.active(workspace);
        let lines = if self.choices.view.is_summary() {
            self.summary(card)
        } else {
            let members = self.members(workspace).into_iter().map(|(_, member)| member);
            let focused: Vec<_> = members
                .filter(|member| member.session == active.id && member.kind != MemberKind::Command)
                .collect();
            name(card)
                .chain(self.row_lines(&WorkspaceCard::new(None, &focused, self.home)))
                .collect()
        };
        SidebarItem {
            key: workspace.key.to_owned(),
            workspace: Some(workspace.key.to_owned()),

            is_unread: workspace.current().iter().any(|session| self.choices.is_unread(session)),
            ..item(workspace, active, card, lines)
        }
    }

    /// `card` is that of the session, or of its `index`th background command, alone.
    pub(super) fn member_item(
        &self,
        workspace: &Workspace<'w>,
        session: &SessionSummary,
        index: usize,
        card: &WorkspaceCard,
    ) -> SidebarItem {
        SidebarItem {
            key: format!("{}/{index}", session.id),
            ..item(workspace, session, card, self.row_lines(card))
        }
    }

    pub fn summary(&self, card: &WorkspaceCard) -> Vec<ItemLine> {
        let more = |text: Option<String>| text.map(|text| ItemLine::More { text });
        let titles = card
            .titles
            .shown()
            .iter()
            .map(|title| ItemLine::Title { title: title.clone(), slot: card.has_slots() });
        let directories = card
            .directories
            .shown()
            .iter()
            .map(|text| ItemLine::Directory { text: text.clone(), status: None });
        let branches = card
            .branches
            .shown()
            .iter()
            .map(|branch| ItemLine::Branch { branch: branch.clone(), status: None });
        name(card)
            .chain(titles.chain(more(card.titles.more(self.words))))
            .chain(directories.chain(more(card.directories.more(self.words))))
            .chain(branches.chain(more(card.branches.more(self.words))))
            .collect()
    }

    /// The lines for a card with one member. If it lacks the first line's field, its title stands in.
    fn row_lines(&self, card: &WorkspaceCard) -> Vec<ItemLine> {
        let view = self.choices.view;
        let title = card.titles.0.first();
        let line = |field: Field, status: Option<Status>| match field {
            Field::Title => title.map(|title| ItemLine::Title {
                title: Title { status, ..title.clone() },
                slot: false,
            }),
            Field::Directory => card
                .directories
                .0
                .first()
                .map(|text| ItemLine::Directory { text: text.clone(), status }),
            Field::Branch => card.branches.0.first().cloned().map(|mut branch| {
                branch.changes.take_if(|_| !view.show_changes);
                branch.pull_request.take_if(|_| !view.show_pull_request);
                ItemLine::Branch { branch, status }
            }),
        };
        let first = if line(view.title_as, None).is_some() { view.title_as } else { Field::Title };
        let others = match view.density {
            Density::Compact => vec![view.added_field()],
            Density::Expanded => view.other_fields(),
        };
        let others = others
            .into_iter()
            .filter(|&field| field != first)
            .filter_map(|field| line(field, None));
        line(first, title.and_then(|title| title.status)).into_iter().chain(others).collect()
    }
}

fn name(card: &WorkspaceCard) -> impl Iterator<Item = ItemLine> + use<> {
    card.name.clone().map(|text| ItemLine::Name { text }).into_iter()
}

fn item(
    workspace: &Workspace<'_>,
    opens: &SessionSummary,
    card: &WorkspaceCard,
    lines: Vec<ItemLine>,
) -> SidebarItem {
    let titles = card.titles.0.iter().map(|title| &title.text);
    let values = card
        .name
        .iter()
        .chain(titles)
        .chain(&card.directories.0)
        .chain(card.branches.0.iter().map(|branch| &branch.name));
    SidebarItem {
        key: String::new(),
        workspace: None,
        within: workspace.key.to_owned(),
        session: opens.id.clone(),
        is_selected: false,
        needs_user: card.needs_user,
        kinds: card.kinds.clone(),
        lines,
        details: values.map(String::as_str).collect::<Vec<_>>().join("\n"),
        is_unread: card.titles.0.iter().any(|title| title.is_unread),
    }
}
