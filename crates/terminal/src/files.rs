//! Draws a list of changed files, each of which opens to its diffs.

use tooltrail_core::diff::Counts;
use tooltrail_core::view::{Edit, EntryId, Files};

use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::{DIM, PLAIN};
use crate::{diff, wrap};

/// A diff starts under its file's name, after the `╰─ `.
const DIFF_INDENT: &str = "   ";

impl Layout<'_> {
    pub(crate) fn files(&self, id: EntryId, files: &Files<'_>) -> Lines {
        let target = FocusTarget::Entry(id);
        let fold = self.fold(target, false);
        let badge = diff::badge(" | ", files.counts);
        let total = Line::new(&files.label, DIM).before(&badge, self.options.width);
        let mut lines = focusable(target, fold, vec![total]);
        if fold != Fold::Closed {
            for (index, file) in files.files.iter().enumerate() {
                let target = FocusTarget::File(Some(id), index);
                lines.extend(self.changed_file(target, &file.label, file.counts, &file.edits)?);
            }
        }
        Ok(lines)
    }

    /// A file's row, and if the reader has opened it, its diffs.
    pub fn changed_file(
        &self,
        target: FocusTarget,
        label: &str,
        counts: Option<Counts>,
        edits: &[Edit],
    ) -> Lines {
        let fold = self.chosen_fold(target).unwrap_or(Fold::Closed);
        let mut lines =
            focusable(target, fold, vec![diff::file_row(label, counts, self.options.width)]);
        if fold != Fold::Closed {
            let diffs = self.inset(DIFF_INDENT.len()).edit_diffs(edits)?;
            lines.extend(wrap::hang(&Line::new(DIFF_INDENT, PLAIN), diffs));
        }
        Ok(self.clipped(lines))
    }

    fn edit_diffs(&self, edits: &[Edit]) -> Lines {
        let mut lines = Vec::new();
        for (index, change) in
            edits.iter().filter_map(|edit| self.viewer.change_of(edit)).enumerate()
        {
            if index > 0 {
                lines.push(Line::new("⋮", DIM));
            }
            lines.extend(diff::hunks(&self.viewer.file_diff(change, self.store)?, self.options));
        }
        Ok(lines)
    }
}
