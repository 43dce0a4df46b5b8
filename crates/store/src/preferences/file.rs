//! The preferences of this machine's user, in one JSON file.
//!
//! Invariant: a file that cannot be read is never replaced.

use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_protocol::Principal;
use tooltrail_runtime::lock;

use super::store::PreferenceStore;
use crate::error::Error;
use crate::files::{JsonFile, private};
use crate::transcripts::Version;

const FORMAT_VERSION: u32 = 1;
/// After this long, the process that holds the file's lock is taken to be suspended.
const LOCK_WAIT: Duration = Duration::from_secs(3);
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(5);

pub struct PreferenceFile {
    file: JsonFile,
    cached: Mutex<Cached>,
    /// True if the last change gave up on the file's lock. Holding this mutex is also the turn to
    /// change the file within the process.
    gave_up: Mutex<bool>,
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
        Self { file, cached: Mutex::default(), gave_up: Mutex::default() }
    }

    /// Waits until no other process is changing the file, but no longer than `wait`.
    fn lock_file(&self, wait: Duration) -> io::Result<File> {
        private::create_folder_for(&self.file.path)?;
        let lock_file = File::create(self.file.path.with_extension("lock"))?;
        let began = Instant::now();
        loop {
            match lock_file.try_lock() {
                Ok(()) => return Ok(lock_file),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if began.elapsed() >= wait => {
                    let cause = "another tooltrail has locked it, and may be suspended";
                    return Err(io::Error::new(io::ErrorKind::TimedOut, cause));
                }
                Err(TryLockError::WouldBlock) => thread::sleep(LOCK_RETRY_DELAY),
            }
        }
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
        let mut gave_up = lock(&self.gave_up);
        // Changes that are queued behind one that gave up must not each wait as long again.
        let locked = self.lock_file(if *gave_up { Duration::ZERO } else { LOCK_WAIT });
        *gave_up = locked.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::TimedOut);
        let _lock = locked.map_err(|cause| Error::Write { path: self.file.path.clone(), cause })?;
        let mut preferences = self.file.load()?.unwrap_or_default();
        change(&mut preferences);
        self.file.save(&preferences)?;
        let version = Version::of_file(&self.file.path);
        *lock(&self.cached) = Cached { version, preferences: Arc::new(preferences) };
        Ok(())
    }
}
