//! All that a surface needs for its sidebar and its search.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use tooltrail_core::Lang;
use tooltrail_core::sidebar::preferences::{PreferenceChange, Preferences};
use tooltrail_core::sidebar::{Overview as World, SessionSummary};
use tooltrail_core::state::Status;
use tooltrail_core::words::Words;

use crate::asks::Desk;
use crate::branches::Branches;
use crate::choices::ChoiceFile;
use crate::error::Error;
use crate::follower::Follower;
use crate::index::{self, Cache};
use crate::library::{self, Indexing, Library, Snapshot};
use crate::roots::Roots;
use crate::settings::Settings;
use crate::tracked::Tracked;
use crate::{catalog, clock, lock, places};
use tooltrail_core::search::{Hits, Query};

pub struct Overview {
    roots: Roots,
    snapshot: Arc<Mutex<Arc<Snapshot>>>,
    choices: ChoiceFile,
    branches: Arc<Branches>,
    desk: Arc<Desk>,
    trouble: Mutex<Option<String>>,
    on_change: Arc<dyn Fn() + Send + Sync>,
}

impl Overview {
    fn new(
        settings: &Settings,
        snapshot: Snapshot,
        on_change: Arc<dyn Fn() + Send + Sync>,
    ) -> Self {
        let changed = on_change.clone();
        Self {
            roots: Roots::of(settings),
            snapshot: Arc::new(Mutex::new(Arc::new(snapshot))),
            choices: ChoiceFile::default(),
            branches: Branches::new(settings.gh, move || changed()),
            desk: Arc::default(),
            trouble: Mutex::default(),
            on_change,
        }
    }

    /// Things as they are now. It returns once every file has been read.
    pub fn once(settings: &Settings, progress: &(dyn Fn(Indexing) + Sync)) -> Self {
        Self::new(
            settings,
            Library::load(Roots::of(settings), progress).snapshot(),
            Arc::new(|| {}),
        )
    }

    /// One that fills in the background, and then keeps up to date for as long as it exists.
    pub fn watching(
        settings: &Settings,
        desk: Arc<Desk>,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let overview =
            Self { desk, ..Self::new(settings, Snapshot::default(), Arc::new(on_change)) };
        let changed = Arc::downgrade(&overview.on_change);
        overview.desk.watch(move || changed.upgrade().map(|changed| changed()).is_some());
        let (slot, changed) = (Arc::downgrade(&overview.snapshot), overview.on_change.clone());
        library::watch(overview.roots.clone(), move |news| {
            let slot = slot.upgrade()?;
            if let Some(snapshot) = news {
                *lock(&slot) = Arc::new(snapshot);
                changed();
            }
            Some(())
        });
        overview
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        lock(&self.snapshot).clone()
    }

    /// If this fails, the sidebar is shown as if nothing had been chosen.
    pub fn choices(&self) -> Result<Arc<Preferences>, Error> {
        self.choices.get()
    }

    /// Tells every surface what has gone wrong in the background, or that nothing is wrong any more.
    pub fn report(&self, trouble: Option<String>) {
        *lock(&self.trouble) = trouble;
        (self.on_change)();
    }

    pub fn trouble(&self) -> Option<String> {
        self.choices().err().map(|error| error.to_string()).or_else(|| lock(&self.trouble).clone())
    }

    pub fn world<T>(&self, lang: Lang, look: impl FnOnce(&World<'_>) -> T) -> T {
        let (snapshot, waiting) = (self.snapshot(), self.desk.waiting());
        let with_asks = |session: &Arc<SessionSummary>| {
            let mut session = session.clone();
            if session.transcript.id.iter().chain([&session.id]).any(|id| waiting.contains(id)) {
                let session = Arc::make_mut(&mut session);
                (session.transcript.status, session.is_open) = (Some(Status::Blocked), true);
            }
            session
        };
        let changed: Option<Vec<Arc<SessionSummary>>> =
            (!waiting.is_empty()).then(|| snapshot.sessions.iter().map(with_asks).collect());
        look(&World {
            sessions: changed.as_ref().unwrap_or(&snapshot.sessions),
            choices: &self.choices().unwrap_or_default(),
            branch: &|folder, activity| self.branches.of(folder, activity),
            home: &places::home().to_string_lossy(),
            now: clock::now(),
            midnight: clock::midnight(),
            words: Words::of(lang),
        })
    }

    /// As [`world`](Self::world), once git has answered for every folder that `look` asks about.
    pub fn whole_world<T>(&self, lang: Lang, look: impl Fn(&World<'_>) -> T) -> T {
        self.world(lang, &look);
        self.branches.wait();
        self.world(lang, look)
    }

    pub fn choose(&self, choice: PreferenceChange) -> Result<(), Error> {
        let order = self.world(Lang::En, |world| {
            world.workspaces().iter().map(|workspace| workspace.key.to_owned()).collect()
        });
        self.change(|choices| choices.apply(choice, order, clock::now()))
    }

    /// Notes that the first `seen` of a session's `blocks` have been on screen.
    pub fn mark(&self, session: &str, seen: usize, blocks: usize) -> Result<(), Error> {
        self.change(|choices| choices.mark(session, seen, blocks, clock::now()))
    }

    fn change(&self, change: impl FnOnce(&mut Preferences)) -> Result<(), Error> {
        self.choices.change(|choices| {
            choices.since.get_or_insert_with(clock::now);
            change(choices);
        })?;
        (self.on_change)();
        Ok(())
    }

    /// Searches the sessions that are known so far. It gives up early if `stop` is set.
    pub fn search(&self, query: &Query, stop: &AtomicBool) -> Result<Hits, Error> {
        index::search(&self.snapshot(), &Cache::default(), query, stop)
    }

    /// Opens the session with just this id. The id is never taken for a path.
    pub fn open(&self, id: &str) -> Result<(Tracked, Follower), Error> {
        let snapshot = self.snapshot();
        let (mut tracked, follower) =
            match snapshot.sessions.iter().find(|session| session.id == id) {
                Some(session) => Tracked::open(Path::new(&session.path))?,
                None => Tracked::open(&catalog::path_of(id, &self.roots)?)?,
            };
        if let Some(vitals) = snapshot.vitals.get(id) {
            tracked.remember(vitals);
        }
        Ok((tracked, follower))
    }
}
