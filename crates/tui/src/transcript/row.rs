//! One row of the pane, and how it is laid out as lines.

use std::sync::Arc;

use tooltrail_core::Lang;
use tooltrail_core::body::Stale;
use tooltrail_core::event::Millis;
use tooltrail_core::view::EntryId;
use tooltrail_service::LoadedSession;
use tooltrail_terminal::folds::{FocusTarget, ViewState};
use tooltrail_terminal::theme::{ACCENT, BOLD, DIM};
use tooltrail_terminal::{FileRow, Layout, Line, Options};

#[derive(Clone)]
pub enum Row {
    Entry(EntryId),
    /// What follows the last entry.
    Footer,
    /// The first row of the list of changes.
    ChangesTitle(String),
    ChangedFile(Arc<ChangedFile>),
    /// The whole session's review.
    Review,
}

pub struct ChangedFile {
    /// Its row's index in the list of changes.
    pub index: usize,
    pub row: FileRow,
}

/// All that a row's lines depend on, besides the session.
#[derive(Clone)]
pub struct RowOptions {
    pub lang: Lang,
    pub width: usize,
    /// True if groups and cards start open.
    pub expand_all: bool,
    pub highlight: bool,
    pub view_state: ViewState,
    pub now: Millis,
    /// The first entry that the user had not seen when the session was opened.
    pub left_off: Option<EntryId>,
}

impl Row {
    pub fn entry_id(&self) -> Option<EntryId> {
        match self {
            Self::Entry(id) => Some(*id),
            Self::Footer | Self::ChangesTitle(_) | Self::ChangedFile(_) | Self::Review => None,
        }
    }

    /// Returns true if it is an entry that starts before `block`.
    pub fn starts_before(&self, block: usize) -> bool {
        self.entry_id().is_some_and(|id| id.block < block)
    }

    pub fn lay_out(
        &self,
        session: &LoadedSession,
        options: &RowOptions,
    ) -> Result<Vec<Line>, Stale> {
        let layout = Layout {
            viewer: session.viewer(options.lang),
            store: session.bodies(),
            options: Options {
                width: options.width,
                styled: true,
                highlight: options.highlight,
                expand: options.expand_all,
                whole: false,
            },
            reader: Some(&options.view_state),
            now: Some(options.now),
        };
        match self {
            Self::Entry(id) if options.left_off == Some(*id) => {
                let mut lines = vec![Line::default(), left_off_rule(&layout)];
                lines.extend(entry_lines(&layout, *id)?);
                Ok(lines)
            }
            Self::Entry(id) => entry_lines(&layout, *id),
            Self::Footer => layout.footer(),
            Self::ChangesTitle(title) => {
                Ok(vec![Line::default(), Line::new(title, BOLD).clip(options.width)])
            }
            Self::ChangedFile(file) => changed_file_lines(&layout, file),
            Self::Review => {
                let mut lines = vec![Line::default()];
                lines.extend(layout.session_review(&layout.viewer.review()));
                Ok(lines)
            }
        }
    }
}

/// An entry that the session no longer has gives no lines.
fn entry_lines(layout: &Layout<'_>, id: EntryId) -> Result<Vec<Line>, Stale> {
    let nearby = layout.viewer.entries_around(id);
    match nearby.iter().find(|entry| entry.id == id) {
        Some(entry) => layout.entry(entry),
        None => Ok(Vec::new()),
    }
}

fn left_off_rule(layout: &Layout<'_>) -> Line {
    let width = layout.options.width;
    let text = layout.viewer.words.say("page.left-off");
    let label = Line::new("── ", DIM).with(&text, ACCENT).with(" ", DIM);
    let rule = "─".repeat(width.saturating_sub(label.width()));
    label.with(&rule, DIM).clip(width)
}

fn changed_file_lines(layout: &Layout<'_>, file: &ChangedFile) -> Result<Vec<Line>, Stale> {
    // If the transcript has been rewritten, the list may name calls that are gone, until its next update.
    if file.row.edits.iter().any(|edit| layout.viewer.call(edit.call.id).is_none()) {
        return Ok(Vec::new());
    }
    layout.changed_file(FocusTarget::File(None, file.index), &file.row)
}
