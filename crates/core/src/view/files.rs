//! The card that ends a turn which changed files. Its sub-agents' changes count.

use rustc_hash::FxHashMap;

use super::{CallView, Entry, Viewer};
use crate::diff::Counts;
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
    pub edits: Vec<Edit>,
}

/// One of a call's changes.
#[derive(Clone, Copy)]
pub struct Edit {
    pub call: CallView,
    /// Its place among the call's changes.
    pub index: usize,
    counts: Option<Counts>,
}

impl<'s> Viewer<'s> {
    /// What the calls of these entries changed: a turn's, or the whole session's.
    pub fn files(&self, entries: &[Entry<'s>]) -> Option<Files<'s>> {
        let mut files: Vec<ChangedFile<'s>> = Vec::new();
        let mut by_path: FxHashMap<&str, usize> = FxHashMap::default();
        self.walk(entries, &mut |view: CallView| {
            let call = self.session.call(view.id);
            // A script's own changes are only those it set out to make.
            if view.state != CallState::Success || !call.nested.is_empty() {
                return;
            }
            for (place, change) in call.changes().enumerate() {
                let Some(path) = change.path.as_deref() else { continue };
                let index = *by_path.entry(path).or_insert_with(|| {
                    files.push(ChangedFile {
                        path,
                        label: self.short_path(path),
                        counts: None,
                        edits: Vec::new(),
                    });
                    files.len() - 1
                });
                files[index].edits.push(Edit { call: view, index: place, counts: change.counts() });
            }
        });
        for file in &mut files {
            file.counts = file.edits.iter().map(|edit| edit.counts).sum();
        }
        let counts = files.iter().map(|file| file.counts).sum();
        (!files.is_empty()).then(|| Files {
            label: self.words.counted("files.changed", files.len()),
            counts,
            files,
        })
    }
}
