//! Gathers the files that some calls have changed, by tools or by commands. Their sub-agents'
//! changes count too.

use rustc_hash::FxHashMap;

use super::{CallView, ChangedFile, Edit, Entry, Files, Viewer};
use crate::classify::change::Change;
use crate::diff::Counts;
use crate::review::FileChange;
use crate::state::CallState;

#[derive(Default)]
struct FileList<'s> {
    files: Vec<ChangedFile<'s>>,
    index_by_path: FxHashMap<&'s str, usize>,
}

impl<'s> FileList<'s> {
    /// Counts one more change to the file at `path`, and returns that file.
    fn add(
        &mut self,
        path: &'s str,
        moved_from: Option<&'s str>,
        counts: Option<Counts>,
    ) -> &mut ChangedFile<'s> {
        let index = *self.index_by_path.entry(path).or_insert(self.files.len());
        if index == self.files.len() {
            self.files.push(ChangedFile {
                path,
                moved_from: None,
                label: String::new(),
                counts: Some(Counts::default()),
                edits: Vec::new(),
                commands: Vec::new(),
                note: None,
            });
        }
        let file = &mut self.files[index];
        file.moved_from = moved_from.or(file.moved_from);
        file.counts = [file.counts, counts].into_iter().sum();
        file
    }
}

impl<'s> Viewer<'s> {
    /// What the calls of these entries changed. They are one turn's, or the whole session's.
    pub fn files(&self, entries: &[Entry<'s>]) -> Option<Files<'s>> {
        let mut list = FileList::default();
        let mut may_be_more = false;
        self.walk(entries, &mut |view: CallView| {
            let call = self.session.call(view.id);
            // A script's own changes are only those that it set out to make. Its calls have the real ones.
            if (view.state == CallState::Success || call.is_unrecorded()) && call.nested.is_empty()
            {
                self.add_edits(view, &mut list);
            }
            self.add_writes(view, &mut list);
            may_be_more |= call.findings().is_some_and(|findings| findings.may_write_more);
        });
        let mut files = list.files;
        if files.is_empty() {
            return None;
        }
        for file in &mut files {
            file.label = self.file_label(file.path, file.moved_from);
        }
        Some(Files {
            label: self.files_label(files.len(), may_be_more),
            counts: files.iter().map(|file| file.counts).sum(),
            files,
        })
    }

    fn add_edits(&self, view: CallView, list: &mut FileList<'s>) {
        for (index, change) in self.session.call(view.id).changes().enumerate() {
            let Some(path) = change.path.as_deref() else { continue };
            let file = list.add(path, change.moved_from.as_deref(), change.counts());
            file.edits.push(Edit { call: view, index });
            if file.note.is_some() {
                file.note = Some(self.words.say("changed-file.by-command"));
            }
        }
    }

    fn add_writes(&self, view: CallView, list: &mut FileList<'s>) {
        let Some(findings) = self.session.call(view.id).findings() else { return };
        for write in &findings.writes {
            let file = list.add(&write.path, write.moved_from.as_deref(), write.counts);
            if file.commands.last().is_none_or(|last| last.id != view.id) {
                file.commands.push(view);
            }
            file.note = Some(self.words.say(match write.change {
                FileChange::Deleted => "changed-file.deleted-by-command",
                FileChange::Created | FileChange::Edited | FileChange::Moved => {
                    "changed-file.by-command"
                }
            }));
        }
    }

    /// `2 files changed`, or `At least 2 files changed` if a command may have written others.
    pub(super) fn files_label(&self, count: usize, may_be_more: bool) -> String {
        let key = if may_be_more { "changed-file.at-least" } else { "files.changed" };
        self.words.counted(key, count)
    }

    /// The path of the file, or `old → new` if the change renamed it.
    pub fn change_label(&self, change: &Change) -> String {
        self.file_label(change.path.as_deref().unwrap_or_default(), change.moved_from.as_deref())
    }

    pub(super) fn file_label(&self, path: &str, moved_from: Option<&str>) -> String {
        let path = self.short_path(path);
        match moved_from {
            Some(old_path) => format!("{} → {path}", self.short_path(old_path)),
            None => path,
        }
    }

    /// The change that an edit stands for.
    pub fn change_of(&self, edit: &Edit) -> Option<&'s Change> {
        self.session.call(edit.call.id).changes().nth(edit.index)
    }
}
