//! The files that a waiting call would replace or delete, as they are now.
//!
//! A transcript has only what a call writes. What would be lost is in the file itself, so the host
//! reads it for as long as the ask waits.

use std::collections::BTreeMap;

use super::Session;
use super::asks::ExistingFile;
use crate::classify::change::Change;

impl Session {
    /// Looks at the files that the waiting asks would replace or delete. `read` returns `None` if
    /// nothing is at a path. A host calls it after [`set_asks`](Self::set_asks). Returns true if any
    /// view changes.
    pub fn update_existing_files(&mut self, read: &dyn Fn(&str) -> Option<ExistingFile>) -> bool {
        let mut files = BTreeMap::new();
        let mut first_block = usize::MAX;
        for placed in self.asks.waiting() {
            for path in self.call(placed.card).changes().filter_map(Change::path_at_risk) {
                if let Some(file) = read(path) {
                    files.insert(path.to_owned(), file);
                }
                first_block = first_block.min(placed.block.unwrap_or(usize::MAX));
            }
        }
        if files == self.asks.existing_files {
            return false;
        }
        self.asks.existing_files = files;
        self.note_that_files_exist();
        self.mark_changed(first_block);
        true
    }

    /// A waiting write of a file that exists does not create it.
    fn note_that_files_exist(&mut self) {
        let mut calls = Vec::new();
        for placed in self.asks.waiting() {
            calls.push(placed.card);
            calls.extend(placed.call);
        }
        let paths: Vec<String> = self.asks.existing_files.keys().cloned().collect();
        for id in calls {
            self.log_mut(id.file).calls[id.index].note_that_files_exist(&paths);
        }
    }
}
