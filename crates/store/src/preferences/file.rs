//! The preferences of this machine's user, in one JSON file.
//!
//! Invariant: a file that cannot be read is never replaced.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_protocol::Principal;
use tooltrail_runtime::lock;

use super::store::PreferenceStore;
use crate::error::Error;
use crate::files::{JsonFile, private};
use crate::transcripts::Version;

const FORMAT_VERSION: u32 = 1;

pub struct PreferenceFile {
    file: JsonFile,
    cached: Mutex<Cached>,
}

#[derive(Default)]
struct Cached {
    /// It is `None` if there was no file.
    version: Option<Version>,
    preferences: Arc<Preferences>,
}

impl PreferenceFile {
    pub fn new(path: PathBuf) -> Self {
        let file = JsonFile { path, version: FORMAT_VERSION, is_secret: false };
        Self { file, cached: Mutex::default() }
    }

    /// Waits until no other process is changing the file.
    fn lock_file(&self) -> io::Result<File> {
        private::create_folder_for(&self.file.path)?;
        let lock_file = File::create(self.file.path.with_extension("lock"))?;
        lock_file.lock()?;
        Ok(lock_file)
    }
}

fn require_owner(principal: &Principal) -> Result<(), Error> {
    match principal {
        Principal::Owner => Ok(()),
        Principal::Member(_) => Err(Error::NotOwner),
    }
}

impl PreferenceStore for PreferenceFile {
    fn load(&self, principal: &Principal) -> Result<Arc<Preferences>, Error> {
        require_owner(principal)?;
        let version = Version::of_file(&self.file.path);
        let mut cached = lock(&self.cached);
        if version != cached.version {
            *cached =
                Cached { version, preferences: Arc::new(self.file.load()?.unwrap_or_default()) };
        }
        Ok(cached.preferences.clone())
    }

    fn update(
        &self,
        principal: &Principal,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error> {
        require_owner(principal)?;
        let _lock = self
            .lock_file()
            .map_err(|cause| Error::Write { path: self.file.path.clone(), cause })?;
        let mut preferences = self.file.load()?.unwrap_or_default();
        change(&mut preferences);
        self.file.save(&preferences)?;
        let version = Version::of_file(&self.file.path);
        *lock(&self.cached) = Cached { version, preferences: Arc::new(preferences) };
        Ok(())
    }
}
