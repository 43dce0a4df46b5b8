//! The card that ends a turn which changed files. Its sub-agents' changes count.

use rustc_hash::FxHashMap;

use super::cards::FileDiff;
use super::{CallView, Entry, Viewer};
use crate::body::{Stale, Store};
use crate::classify::change::Change;
use crate::diff::{self, Counts};
use crate::state::CallState;

pub struct Files<'s> {
    /// `2 files changed`.
    pub label: String,
    /// `None` if the size of any change is unknown.
    pub counts: Option<Counts>,
    pub files: Vec<ChangedFile<'s>>,
}

pub struct ChangedFile<'s> {
    pub path: &'s str,
    /// The path from the session's folder.
    pub label: String,
    pub counts: Option<Counts>,
    changes: Vec<&'s Change>,
}

impl<'s> Viewer<'s> {
    pub(super) fn files(&self, turn: &[Entry<'s>]) -> Option<Files<'s>> {
        let mut files: Vec<ChangedFile<'s>> = Vec::new();
        let mut by_path: FxHashMap<&str, usize> = FxHashMap::default();
        self.walk(turn, &mut |view: CallView| {
            let call = self.session.call(view.id);
            // A script's own changes are only those it set out to make.
            if view.state != CallState::Success || !call.nested.is_empty() {
                return;
            }
            for (path, change) in
                call.changes().filter_map(|change| Some((change.path.as_deref()?, change)))
            {
                let index = *by_path.entry(path).or_insert_with(|| {
                    files.push(ChangedFile {
                        path,
                        label: self.short_path(path),
                        counts: None,
                        changes: Vec::new(),
                    });
                    files.len() - 1
                });
                files[index].changes.push(change);
            }
        });
        for file in &mut files {
            file.counts = file.changes.iter().map(|change| change.counts()).sum();
        }
        let counts = files.iter().map(|file| file.counts).sum();
        (!files.is_empty()).then(|| Files {
            label: self.words.counted("files.changed", files.len()),
            counts,
            files,
        })
    }
}

impl ChangedFile<'_> {
    /// The hunks of all the turn's changes to the file, in the order in which they were made.
    pub fn diff(&self, store: &dyn Store) -> Result<FileDiff, Stale> {
        let mut hunks = Vec::new();
        for change in &self.changes {
            hunks.extend(diff::hunks(&change.diff.text(store)?));
        }
        Ok(FileDiff { path: self.label.clone(), counts: self.counts, hunks })
    }
}
