//! Draws a list of changed files, each of which opens to its diffs.

use tooltrail_core::diff::Counts;
use tooltrail_core::view::cards::FileDiff;
use tooltrail_core::view::{ChangedFile, Edit, EntryId, Files, NetDiff};

use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::{DIM, PLAIN};
use crate::{diff, wrap};

/// A diff starts under its file's name, after the `╰─ `.
const DIFF_INDENT: &str = "   ";

/// What is drawn of one changed file. It borrows nothing, so a view can keep it between frames.
pub struct FileRow {
    label: String,
    counts: Option<Counts>,
    note: Option<String>,
    pub edits: Vec<Edit>,
    net: Option<NetDiff>,
}

impl FileRow {
    /// Without `net`, the row opens to the file's edits.
    pub fn new(file: &ChangedFile<'_>, net: Option<NetDiff>) -> Self {
        Self {
            label: file.label.clone(),
            counts: file.counts,
            note: file.note.clone(),
            edits: file.edits.clone(),
            net,
        }
    }
}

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
                lines.extend(self.changed_file(target, &FileRow::new(file, None))?);
            }
        }
        Ok(lines)
    }

    /// A file's row, and if the reader has opened it, its net diff or else its edits.
    pub fn changed_file(&self, target: FocusTarget, file: &FileRow) -> Lines {
        let fold = self.chosen_fold(target).unwrap_or(Fold::Closed);
        let mut lines = focusable(target, fold, vec![self.file_heading(file)]);
        if fold != Fold::Closed {
            let diffs = self.inset(DIFF_INDENT.len()).file_diffs(file)?;
            lines.extend(wrap::hang(&Line::new(DIFF_INDENT, PLAIN), diffs));
        }
        Ok(self.clipped(lines))
    }

    fn file_heading(&self, file: &FileRow) -> Line {
        let row = diff::file_row(&file.label, file.counts, self.options.width);
        match &file.note {
            Some(note) => row.with(&format!(" · {note}"), DIM).clip(self.options.width),
            None => row,
        }
    }

    fn file_diffs(&self, file: &FileRow) -> Lines {
        match &file.net {
            Some(NetDiff::Exact(hunks)) => {
                let net = FileDiff {
                    path: file.label.clone(),
                    counts: file.counts,
                    hunks: hunks.clone(),
                };
                Ok(diff::hunks(&net, self.options))
            }
            Some(NetDiff::Inexact(reason)) => {
                let mut lines = Line::new(reason, DIM).wrap(self.options.width);
                lines.extend(self.edit_diffs(&file.edits)?);
                Ok(lines)
            }
            None => self.edit_diffs(&file.edits),
        }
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
