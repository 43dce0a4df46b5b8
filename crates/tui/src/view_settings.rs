//! The sidebar's view settings, as a list in which each row steps through its choices.

use tooltrail_core::sidebar::Sidebar;
use tooltrail_core::sidebar::preferences::{
    Density, Field, PreferenceChange, ViewAs, ViewSettings, WorkspaceItem,
};
use tooltrail_core::words::Words;
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::{ACCENT, BOLD, DIM, PLAIN};

use crate::list::Item;

/// A row's word, its label and choices, and what choosing it does.
type Row = (&'static str, Vec<Line>, PreferenceChange);

pub fn items(sidebar: &Sidebar, words: &Words, width: usize) -> Vec<Item<&'static str>> {
    let rows = rows(sidebar, words).into_iter().map(|(word, lines, _)| Item {
        lines: lines.into_iter().flat_map(|line| line.wrap(width)).collect(),
        value: Some(word),
    });
    [Item::plain(vec![Line::new(&words.say("page.view-settings"), BOLD)])]
        .into_iter()
        .chain(rows)
        .collect()
}

pub fn choice(sidebar: &Sidebar, words: &Words, chosen: &str) -> Option<PreferenceChange> {
    rows(sidebar, words).into_iter().find(|(word, ..)| *word == chosen).map(|(.., choice)| choice)
}

fn options<T: Copy + PartialEq>(
    words: &Words,
    word: &'static str,
    all: &[(T, &str)],
    chosen: T,
    set: impl Fn(T) -> ViewSettings,
) -> Row {
    let (label, mut line) =
        (Line::new(&words.say(&format!("page.{word}")), PLAIN), Line::new("  ", PLAIN));
    for (value, name) in all {
        let (mark, style) = if *value == chosen { ("●", ACCENT) } else { ("○", DIM) };
        line.push(&format!("{mark}\u{a0}{}  ", words.say(&format!("page.{name}"))), style);
    }
    let next = all
        .iter()
        .cycle()
        .skip_while(|(value, _)| *value != chosen)
        .nth(1)
        .map_or(chosen, |(value, _)| *value);
    (word, vec![label, line], PreferenceChange::View { view: set(next) })
}

fn rows(sidebar: &Sidebar, words: &Words) -> Vec<Row> {
    let view = sidebar.view;
    let fields =
        [(Field::Title, "title"), (Field::Directory, "directory"), (Field::Branch, "branch")];
    let others: Vec<_> =
        fields.into_iter().filter(|(field, _)| sidebar.other_fields.contains(field)).collect();
    let switch = |word: &'static str, is_on: bool, view: ViewSettings| {
        (
            word,
            vec![
                Line::new(if is_on { "[x] " } else { "[ ] " }, ACCENT)
                    .with(&words.say(&format!("page.{word}")), PLAIN),
            ],
            PreferenceChange::View { view },
        )
    };
    let mut rows = vec![options(
        words,
        "view-as",
        &[(ViewAs::Sessions, "sessions"), (ViewAs::Workspaces, "workspaces")],
        view.view_as,
        |view_as| ViewSettings { view_as, ..view },
    )];
    if view.view_as == ViewAs::Workspaces {
        let all = [(WorkspaceItem::Focused, "focused"), (WorkspaceItem::Summary, "summary")];
        rows.push(options(words, "workspace-item", &all, view.workspace_item, |workspace_item| {
            ViewSettings { workspace_item, ..view }
        }));
    }
    if !view.is_summary() {
        rows.push(options(
            words,
            "density",
            &[(Density::Compact, "compact"), (Density::Expanded, "expanded")],
            view.density,
            |density| ViewSettings { density, ..view },
        ));
        rows.push(options(words, "title-as", &fields, view.title_as, |title_as| ViewSettings {
            title_as,
            ..view
        }));
        rows.extend((view.density == Density::Compact).then(|| {
            options(words, "metadata", &others, sidebar.added_field, |metadata| ViewSettings {
                metadata,
                ..view
            })
        }));
        rows.push(switch(
            "change-counts",
            view.show_changes,
            ViewSettings { show_changes: !view.show_changes, ..view },
        ));
        rows.push(switch(
            "pull-request",
            view.show_pull_request,
            ViewSettings { show_pull_request: !view.show_pull_request, ..view },
        ));
    }
    rows.extend(sidebar.is_ordered.then(|| {
        (
            "reset-order",
            vec![Line::new(&words.say("page.reset-order"), PLAIN)],
            PreferenceChange::ResetOrder,
        )
    }));
    rows.extend((sidebar.closed > 0).then(|| {
        (
            "reopen",
            vec![Line::new(&words.named("page.reopen", &sidebar.closed.to_string()), PLAIN)],
            PreferenceChange::ReopenAll,
        )
    }));
    rows
}
