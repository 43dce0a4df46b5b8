//! The sidebar's pane: the workspaces, or all the sessions of one.

use tooltrail_core::sidebar::preferences::PreferenceChange;
use tooltrail_core::sidebar::{self, ItemLine, Overview, SessionRow};
use tooltrail_core::workspace::MemberKind;
use tooltrail_runtime::clock;
use tooltrail_terminal::theme::{ACCENT, BOLD, DIM, PLAIN};
use tooltrail_terminal::{Line, overview, wrap};

use crate::list::{Item, List};

const PAGE: usize = 100;

#[derive(Default)]
pub struct Sidebar {
    /// Its values are items' keys, or sessions' ids.
    pub list: List<String>,
    pub filter: String,
    /// The workspace whose sessions are listed.
    pub within: Option<String>,
    pub view: Option<sidebar::Sidebar>,
    /// The pages beyond the first that the cursor has reached.
    pages: usize,
}

fn icon(kind: Option<&MemberKind>) -> Line {
    let glyph = kind.map_or(" ", |kind| match kind {
        MemberKind::Agent(agent) => agent.mark(),
        MemberKind::Command => "$",
    });
    Line::new(&format!("{glyph} "), DIM)
}

impl Sidebar {
    pub fn refresh(&mut self, world: &Overview<'_>, viewed: &str, width: usize) {
        self.pages += usize::from(
            self.list.values().count() >= (self.pages + 1) * PAGE
                && self.list.values().last() == self.list.chosen.as_ref(),
        );
        let (limit, inner) = ((self.pages + 1) * PAGE, width.saturating_sub(2));
        let view = world.sidebar(&self.filter, limit, viewed);
        let heading = |text: &str| Item::plain(vec![Line::new(text, BOLD).clip(width)]);
        let gap = || Item::plain(vec![Line::default()]);
        let mut items = Vec::new();
        if let Some(key) = &self.within {
            items.push(heading(&world.words.say("page.all-sessions")));
            let all = world.sessions.iter().filter(|session| session.workspace == *key).take(limit);
            items.extend(all.map(|session| row(&world.row(session), inner)));
        } else {
            for section in &view.sections {
                items.push(heading(&section.label));
                items.extend(section.items.iter().flat_map(|item| [card(item, inner), gap()]));
            }
        }
        if self.list.chosen.is_none() {
            self.list.choose(
                view.sections
                    .iter()
                    .flat_map(|section| &section.items)
                    .find(|item| item.is_selected)
                    .map(|item| item.key.clone()),
            );
        }
        self.list.set(items);
        self.view = Some(view);
    }

    fn items(&self) -> impl Iterator<Item = &sidebar::SidebarItem> {
        self.view
            .iter()
            .filter(|_| self.within.is_none())
            .flat_map(|view| &view.sections)
            .flat_map(|section| &section.items)
    }

    pub fn chosen(&self) -> Option<&sidebar::SidebarItem> {
        self.items().find(|item| Some(&item.key) == self.list.chosen.as_ref())
    }

    /// The session that the chosen item opens. A title `line` of it opens its own, and `+ N more` lists them all.
    pub fn activate(&mut self, line: Option<usize>) -> Option<String> {
        let Some(item) = self.chosen() else { return self.list.chosen.clone() };
        match line.and_then(|line| item.lines.get(line)) {
            Some(ItemLine::Title { title, .. }) => return Some(title.session.clone()),
            Some(ItemLine::More { .. }) => self.enter(),
            _ => return Some(item.session.clone()),
        }
        None
    }

    pub fn enter(&mut self) {
        if let Some((within, session)) =
            self.chosen().map(|item| (item.within.clone(), item.session.clone()))
        {
            self.within = Some(within);
            self.list.choose(Some(session));
        }
    }

    /// Goes back from a workspace's sessions, or from a filter. Returns whether there was either.
    pub fn leave(&mut self) -> bool {
        let within = self.within.take().inspect(|key| self.list.choose(Some(key.clone())));
        within.is_some() || !std::mem::take(&mut self.filter).is_empty()
    }

    /// Moves the chosen workspace past its neighbour.
    pub fn arrange(&self, step: isize) -> Option<PreferenceChange> {
        let movable: Vec<&String> = self
            .items()
            .filter(|item| !item.needs_user)
            .filter_map(|item| item.workspace.as_ref())
            .collect();
        let place = movable.iter().position(|key| Some(*key) == self.list.chosen.as_ref())?;
        let to = movable.get(place.checked_add_signed(step)?)?;
        Some(PreferenceChange::Move {
            workspace: movable[place].clone(),
            to: (*to).clone(),
            after: step > 0,
        })
    }
}

fn card(item: &sidebar::SidebarItem, width: usize) -> Item<String> {
    let with_icon = |(index, line): (usize, Line)| {
        let mut whole = icon(item.kinds.get(index));
        whole.append(&line);
        whole
    };
    let mut lines: Vec<Line> =
        overview::item(item, Some(width)).into_iter().enumerate().map(with_icon).collect();
    if let Some(first) = lines.first_mut().filter(|_| item.is_unread) {
        *first = first.clone().clip(width).padded(width).with(" •", ACCENT);
    }
    Item { lines, value: Some(item.key.clone()) }
}

fn row(session: &SessionRow, width: usize) -> Item<String> {
    let title = overview::mark(session.status, "")
        .with(&session.title, if session.is_unread { BOLD } else { PLAIN });
    let lines =
        [title, Line::new(&clock::local(session.updated as i64), DIM)].map(|line| line.clip(width));
    Item {
        lines: wrap::hang(&icon(Some(&MemberKind::Agent(session.agent))), lines.into()),
        value: Some(session.id.clone()),
    }
}
