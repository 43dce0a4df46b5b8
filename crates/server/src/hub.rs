//! The sessions that are open, each followed by a thread of its own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};
use std::thread;

use tokio::sync::broadcast;
use tooltrail_core::Lang;
use tooltrail_engine::{Error, Follower, Listed, Listing, Progress, Roots, Tracked};

use crate::{Start, demo, gallery};

/// Beyond this many, sessions that nobody is watching are closed.
const KEPT_OPEN: usize = 4;

pub struct Open {
    tracked: RwLock<Tracked>,
    /// For each change, the earliest block that it touched.
    changes: broadcast::Sender<usize>,
}

impl Open {
    pub fn new(mut tracked: Tracked) -> Arc<Self> {
        tracked.session_mut().take_touched();
        Arc::new(Self { tracked: RwLock::new(tracked), changes: broadcast::channel(64).0 })
    }

    pub fn read<T>(&self, look: impl FnOnce(&Tracked) -> T) -> T {
        look(&self.tracked.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Changes the session, and tells whoever watches it.
    pub fn change(&self, change: impl FnOnce(&mut Tracked) -> Progress) {
        let mut tracked = self.tracked.write().unwrap_or_else(PoisonError::into_inner);
        let touched = match change(&mut tracked) {
            Progress::None => return,
            Progress::Grew => tracked.session_mut().take_touched().unwrap_or(usize::MAX),
            Progress::Replaced => 0,
        };
        _ = self.changes.send(touched);
    }

    pub fn watch(&self) -> broadcast::Receiver<usize> {
        self.changes.subscribe()
    }

    fn followed(tracked: Tracked, follower: Follower) -> Arc<Self> {
        let open = Self::new(tracked);
        let weak = Arc::downgrade(&open);
        thread::spawn(move || follow(&weak, follower));
        open
    }
}

/// Runs until the session is closed.
fn follow(open: &Weak<Open>, mut follower: Follower) -> Option<()> {
    let mut was_live = open.upgrade()?.read(Tracked::is_live);
    loop {
        let folders = open.upgrade()?.read(Tracked::folders);
        let signals = follower.wait(folders);
        open.upgrade()?.change(|tracked| {
            // A file that cannot be read just now leaves the session as it was, and is tried again.
            let progress = tracked.take(signals).unwrap_or(Progress::None);
            // Whether it is live bears on every turn that has a sub-agent.
            if std::mem::replace(&mut was_live, tracked.is_live()) == was_live {
                progress
            } else {
                Progress::Replaced
            }
        });
    }
}

enum Initial {
    Newest(PathBuf),
    Id(String),
}

pub struct Hub {
    roots: Roots,
    initial: Initial,
    open: Mutex<HashMap<String, Arc<Open>>>,
    listing: Mutex<Listing>,
}

impl Hub {
    pub fn new(roots: Roots, start: Start) -> Self {
        let mut open = HashMap::new();
        let initial = match start {
            Start::Newest(folder) => Initial::Newest(folder),
            Start::Demo => Initial::Id(demo::ID.to_owned()),
            Start::Session { id, tracked, follower } => {
                open.insert(id.clone(), Open::followed(*tracked, follower));
                Initial::Id(id)
            }
        };
        Self { roots, initial, open: Mutex::new(open), listing: Mutex::default() }
    }

    /// The newest sessions, and the one to start on.
    pub fn list(&self, limit: usize, lang: Lang) -> (Vec<Listed>, Option<String>) {
        let listed = self.listing.lock().unwrap_or_else(PoisonError::into_inner).newest(
            &self.roots,
            limit,
            lang,
        );
        let initial = match &self.initial {
            Initial::Id(id) => Some(id.clone()),
            Initial::Newest(folder) => {
                let is_here = |session: &&Listed| {
                    session.cwd.as_ref().is_some_and(|cwd| folder == cwd.as_str())
                };
                listed.iter().find(is_here).or(listed.first()).map(|session| session.id.clone())
            }
        };
        (listed, initial)
    }

    pub fn session(&self, id: &str) -> Result<Arc<Open>, Error> {
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(open) = lock().get(id) {
            return Ok(open.clone());
        }
        let opened = match id {
            demo::ID => demo::play(),
            gallery::ID => Open::new(gallery::session()),
            _ => {
                let (tracked, follower) =
                    Tracked::open(&tooltrail_engine::path_of(id, &self.roots)?)?;
                Open::followed(tracked, follower)
            }
        };
        let mut all = lock();
        if all.len() >= KEPT_OPEN {
            // The session that was named on the command line may be a pipe, or outside every agent's folder.
            all.retain(|id, open| {
                open.changes.receiver_count() > 0
                    || matches!(&self.initial, Initial::Id(initial) if initial == id)
            });
        }
        Ok(all.entry(id.to_owned()).or_insert(opened).clone())
    }
}
