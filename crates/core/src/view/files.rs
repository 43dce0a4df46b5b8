//! Gathers the files that some calls have changed. Their sub-agents' changes count too.

use rustc_hash::FxHashMap;

use super::{CallView, ChangedFile, Edit, Entry, Files, Viewer};
use crate::classify::change::Change;
use crate::state::CallState;

impl<'s> Viewer<'s> {
    /// What the calls of these entries changed. They are one turn's, or the whole session's.
    pub fn files(&self, entries: &[Entry<'s>]) -> Option<Files<'s>> {
        let mut files: Vec<ChangedFile<'s>> = Vec::new();
        let mut index_by_path: FxHashMap<&str, usize> = FxHashMap::default();
        self.walk(entries, &mut |view: CallView| {
            let call = self.session.call(view.id);
            // A script's own changes are only those that it set out to make. Its calls have the real ones.
            if view.state != CallState::Success || !call.nested.is_empty() {
                return;
            }
            for (index, change) in call.changes().enumerate() {
                let Some(path) = change.path.as_deref() else { continue };
                let file_index = *index_by_path.entry(path).or_insert(files.len());
                if file_index == files.len() {
                    let label = self.change_label(change);
                    files.push(ChangedFile {
                        path,
                        moved_from: None,
                        label,
                        counts: None,
                        edits: Vec::new(),
                    });
                }
                if change.moved_from.is_some() {
                    files[file_index].moved_from = change.moved_from.as_deref();
                    files[file_index].label = self.change_label(change);
                }
                files[file_index].edits.push(Edit { call: view, index, counts: change.counts() });
            }
        });
        if files.is_empty() {
            return None;
        }
        for file in &mut files {
            file.counts = file.edits.iter().map(|edit| edit.counts).sum();
        }
        Some(Files {
            label: self.words.counted("files.changed", files.len()),
            counts: files.iter().map(|file| file.counts).sum(),
            files,
        })
    }

    /// The path of the file, or `old → new` if the change renamed it.
    pub(super) fn change_label(&self, change: &Change) -> String {
        let path = self.short_path(change.path.as_deref().unwrap_or_default());
        match &change.moved_from {
            Some(old_path) => format!("{} → {path}", self.short_path(old_path)),
            None => path,
        }
    }

    /// The change that an edit stands for.
    pub fn change_of(&self, edit: &Edit) -> Option<&'s Change> {
        self.session.call(edit.call.id).changes().nth(edit.index)
    }
}
