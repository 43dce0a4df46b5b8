//! Watches the files of one session.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tooltrail_runtime::{Waker, lock};
use tooltrail_store::{TranscriptId, Watch};

use super::naming;
use crate::environment::Environment;
use crate::walk;
use crate::watcher::{FileEvent, FolderWatch, Watcher};

pub struct TranscriptWatch {
    environment: Arc<Environment>,
    folders: FolderWatch,
    files: Arc<Mutex<HashSet<PathBuf>>>,
}

impl TranscriptWatch {
    pub fn new(environment: Arc<Environment>, watcher: &Watcher, on_change: Waker) -> Self {
        let files = Arc::new(Mutex::new(HashSet::new()));
        let own_files = files.clone();
        let folders = watcher.subscribe(move |event| match event {
            // Other sessions grow in the same folder.
            FileEvent::Written(path) if !lock(&own_files).contains(naming::changed_file(path)) => {}
            // A file that comes or goes may be a sub-agent's.
            FileEvent::Written(_) | FileEvent::Changed(_) | FileEvent::Lost => on_change(),
        });
        Self { environment, folders, files }
    }
}

impl Watch for TranscriptWatch {
    fn add(&mut self, id: &TranscriptId) -> bool {
        let mut file = self.environment.absolute(id.as_path());
        if naming::database_of(&file).is_some() {
            file.pop();
        }
        // If the folder cannot be watched, the caller's polling still finds the changes.
        self.folders.add(walk::folder_of(&file));
        lock(&self.files).insert(file)
    }
}
