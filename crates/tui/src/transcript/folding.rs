//! Folds and unfolds what the cursor is on.

use tooltrail_core::session::CallId;
use tooltrail_terminal::folds::{Fold, Heading};

use super::pane::TranscriptPane;
use super::viewport::{Cursor, LinePosition};
use crate::keys::Direction;

#[derive(Clone, Copy)]
pub enum FoldChange {
    /// Opens it further while there is more to show, and then closes it.
    Toggle,
    OpenFurther,
    Close,
}

impl FoldChange {
    /// The fold that it leads to. Returns `None` if that would change nothing.
    fn applied_to(self, heading: Heading) -> Option<Fold> {
        let fold = match self {
            Self::OpenFurther if heading.next == Fold::Closed => return None,
            Self::Toggle | Self::OpenFurther => heading.next,
            Self::Close => Fold::Closed,
        };
        let is_change = heading.fold != Fold::Fixed && fold != heading.fold;
        is_change.then_some(fold)
    }
}

impl TranscriptPane {
    /// Returns false if nothing has changed.
    pub fn change_fold(&mut self, change: FoldChange) -> bool {
        let Some(cursor) = self.viewport.visible_cursor(&mut self.rows) else { return false };
        let Some(fold) = change.applied_to(cursor.heading) else { return false };
        self.rows.options.view_state.folds.insert(cursor.heading.stop, fold);
        self.rows.forget(|row| row == cursor.row);
        // Following the end would scroll what was just opened out of view.
        self.viewport.is_following = false;
        if fold != Fold::Closed {
            self.reveal_lines_below(cursor);
        }
        true
    }

    /// Scrolls until the cursor's row can be seen below its heading, or half a screen of it.
    fn reveal_lines_below(&mut self, cursor: Cursor) {
        let visible = self.viewport.visible_lines(&mut self.rows);
        let target = Some(cursor.heading.stop);
        let Some(shown_below) = visible.iter().rev().position(|line| line.target() == target)
        else {
            return;
        };
        let wanted_below = self.rows.lines(cursor.row).len().min(self.viewport.height / 2);
        if shown_below < wanted_below {
            self.viewport.scroll(&mut self.rows, Direction::Forward, wanted_below - shown_below);
        }
    }

    /// Puts the cursor on what the line at `y` belongs to. A click on its heading, or on the note that
    /// lines are left out, also toggles it. Returns the call that it leads to, if it is a review's fact.
    pub fn click(&mut self, y: usize) -> Option<CallId> {
        let visible = self.viewport.visible_lines(&mut self.rows);
        let target = visible.iter().take(y + 1).rev().find_map(|line| line.target())?;
        self.viewport.cursor = Some(target);
        let toggles = match visible.get(y) {
            Some(clicked) => clicked.target().is_some() || clicked.line.tags.is_clip,
            // A click below the last line counts as one on it, if that is a heading.
            None => visible.last().is_some_and(|last| last.target().is_some()),
        };
        if !toggles {
            return None;
        }
        self.change_fold(FoldChange::Toggle);
        self.call_of_fact_at_cursor().filter(|_| y < visible.len())
    }

    /// Opens or closes everything, and keeps the cursor's row in view.
    pub fn toggle_expand_all(&mut self) {
        let cursor = self.viewport.visible_cursor(&mut self.rows);
        let row = cursor.map_or(self.shown_rows.start, |cursor| cursor.row);
        let was_following = self.viewport.is_following;
        self.rows.options.expand_all = !self.rows.options.expand_all;
        self.rows.options.view_state.folds.clear();
        self.rows.forget_all();
        self.viewport.jump_to(&mut self.rows, LinePosition { row, line: 0 });
        self.viewport.is_following = was_following;
    }
}
