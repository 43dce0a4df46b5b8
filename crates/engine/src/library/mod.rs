//! Every session on the machine.
//!
//! Most are known by the digests of their files. The few that may be at work are
//! followed instead, and are indexed again once they have settled.

mod live;
mod scan;
mod shelf;
mod watch;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::view::TranscriptSummary;

use crate::index::{self, Cache};
use crate::lock;
use crate::process::{Process, Processes};
use crate::roots::Roots;
use crate::stamp::Stamp;
use crate::vitals::Vitals;
use live::Live;
use scan::Scan;
use shelf::{Files, Read, Shelf};
pub use watch::watch;

/// Beyond this many, a session that grows is indexed again instead of being followed.
const MAX_FOLLOWED: usize = 100;
const NEWEST_FEW: usize = 20;

/// Bytes of transcripts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indexing {
    pub done: u64,
    pub total: u64,
}

impl Indexing {
    pub fn percent(self) -> u8 {
        (self.done * 100 / self.total.max(1)) as u8
    }
}

/// The sessions at one moment.
#[derive(Default)]
pub struct Snapshot {
    /// Newest first.
    pub sessions: Vec<Arc<SessionSummary>>,
    /// The folders have been looked at, and every file that was in them has been read.
    pub is_whole: bool,
    pub indexing: Indexing,
    /// For each session, its files and whether they may have changed since.
    files: Vec<(Files, bool)>,
    /// What is known of the agents of the sessions that are followed.
    pub(crate) vitals: HashMap<String, Vitals>,
}

impl Snapshot {
    /// The newest session that was started in `folder`, or else the newest of all. A first index is
    /// waited for only until the newest few are known.
    pub fn newest(&self, folder: &Path) -> Option<&SessionSummary> {
        let mut all = self
            .sessions
            .iter()
            .map(|session| &**session)
            .filter(|session| session.transcript.has_work);
        let here = all
            .clone()
            .find(|session| session.transcript.cwd.as_ref().is_some_and(|cwd| folder == cwd));
        let any = || all.next().or(self.sessions.first().map(|session| &**session));
        here.or_else(|| (self.is_whole || self.sessions.len() >= NEWEST_FEW).then(any)?)
    }

    pub(crate) fn files_of(&self, index: usize) -> impl Iterator<Item = (&Path, Stamp)> {
        // The newest may have been written to since this was taken.
        let (files, may_change) = (&self.files[index].0, self.files[index].1 || index < NEWEST_FEW);
        files.iter().filter_map(move |(path, stamp)| {
            Some((&**path, if may_change { Stamp::of(path)? } else { *stamp }))
        })
    }
}

/// A file or folder that is not shown whole.
pub enum Problem {
    Unreadable(String),
    BadLines(usize),
    /// A sub-agent's file whose session is not there.
    Orphan,
}

struct File {
    stamp: Stamp,
    /// Its digest or why it has none, and the stamp that it then had.
    read: Option<(Stamp, Result<TranscriptSummary, String>)>,
    is_queued: bool,
}

pub struct Library {
    roots: Roots,
    cache: Cache,
    files: BTreeMap<PathBuf, File>,
    refused: BTreeMap<PathBuf, String>,
    /// The files that have changed since they were read.
    stale: HashSet<PathBuf>,
    shelf: Shelf,
    /// The shelf no longer matches the files.
    is_disordered: bool,
    /// A file has gone since the cache was last pruned.
    has_lost_files: bool,
    processes: Processes,
    /// By the session's id.
    live: HashMap<String, Live>,
    /// The sessions whose process lives.
    open: HashSet<String>,
    indexing: Indexing,
    is_whole: bool,
}

impl Library {
    /// Finds the files, and takes what the cache knows of them.
    fn new(roots: Roots, enter: &mut dyn FnMut(&Path)) -> Self {
        let mut library = Self {
            roots,
            cache: Cache::default(),
            files: BTreeMap::new(),
            refused: BTreeMap::new(),
            stale: HashSet::new(),
            shelf: Shelf::default(),
            is_disordered: true,
            has_lost_files: true,
            processes: Processes::default(),
            live: HashMap::new(),
            open: HashSet::new(),
            indexing: Indexing::default(),
            is_whole: false,
        };
        library.scan_all(enter);
        let mut cached = library.cache.digests();
        for (path, file) in &mut library.files {
            file.read = cached
                .remove(&index::key_of(path, file.stamp))
                .map(|digest| (file.stamp, Ok(digest)));
        }
        library.stale.retain(|path| library.files[path].read.is_none());
        library
    }

    /// Reads every file that the cache does not know.
    pub fn load(roots: Roots, progress: &(dyn Fn(Indexing) + Sync)) -> Self {
        let mut library = Self::new(roots, &mut |_| {});
        let (unread, cache) = (library.take_unread(), library.cache.clone());
        let library = Mutex::new(library);
        index::read_all(&unread, &cache, |path, stamp, digest| {
            let mut library = lock(&library);
            library.accept(path, stamp, digest);
            progress(library.indexing);
        });
        let mut library = library.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        library.follow();
        library.prune();
        library
    }

    fn scan_all(&mut self, enter: &mut dyn FnMut(&Path)) {
        for root in self.roots.0.clone() {
            self.scan(&root.folder, enter);
        }
    }

    /// Looks again at a file, or at all that is in a folder.
    fn scan(&mut self, start: &Path, enter: &mut dyn FnMut(&Path)) {
        let mut scan = Scan::default();
        for root in &self.roots.0 {
            // One root can be inside another.
            scan.add(
                root,
                if root.folder.starts_with(start) { &root.folder } else { start },
                enter,
            );
        }
        self.refused.retain(|path, _| !path.starts_with(start));
        self.refused.extend(scan.refused);
        let found: HashSet<&Path> = scan.files.iter().map(|(path, _)| &**path).collect();
        let known = self
            .files
            .range(start.to_owned()..)
            .map(|(path, _)| path)
            .take_while(|path| path.starts_with(start));
        for gone in known.filter(|path| !found.contains(&***path)).cloned().collect::<Vec<_>>() {
            self.files.remove(&gone);
            self.stale.remove(&gone);
            (self.is_disordered, self.has_lost_files) = (true, true);
        }
        for (path, stamp) in scan.files {
            if self.files.get(&path).is_none_or(|file| file.stamp != stamp) {
                self.stale.insert(path.clone());
                self.files
                    .entry(path)
                    .or_insert(File { stamp, read: None, is_queued: false })
                    .stamp = stamp;
            }
        }
    }

    /// The files to index next, newest first. Those of a session that is followed wait until it settles.
    fn take_unread(&mut self) -> Vec<(PathBuf, Stamp)> {
        let working = self.live.values().filter(|live| !live.has_settled());
        let followed: HashSet<&Path> = working.flat_map(|live| live.tracked.paths()).collect();
        let mut unread = Vec::new();
        for path in &self.stale {
            if let Some(file) = self.files.get_mut(path).filter(|file| !file.is_queued)
                && (file.read.is_none() || !followed.contains(&**path))
            {
                file.is_queued = true;
                self.indexing.total += file.stamp.length + 1;
                unread.push((path.clone(), file.stamp));
            }
        }
        self.is_whole |= self.indexing.total == 0;
        unread.sort_by_key(|(_, stamp)| Reverse(stamp.modified));
        unread
    }

    fn accept(&mut self, path: &Path, stamp: Stamp, digest: Result<TranscriptSummary, String>) {
        self.indexing.done += stamp.length + 1;
        if self.indexing.done == self.indexing.total {
            (self.indexing, self.is_whole) = (Indexing::default(), true);
        }
        if let Some(file) = self.files.get_mut(path) {
            (file.read, file.is_queued) = (Some((stamp, digest)), false);
            if file.stamp == stamp {
                self.stale.remove(path);
            }
        }
        self.is_disordered = true;
    }

    fn prune(&mut self) {
        if std::mem::take(&mut self.has_lost_files) {
            self.cache.prune(|path| self.files.contains_key(path));
        }
    }

    /// Brings the sessions up to date with their files and processes. Returns whether any has changed.
    fn follow(&mut self) -> bool {
        self.processes = Processes::read(self.roots.homes());
        for home in self.roots.homes() {
            self.is_disordered |= self.shelf.names.update(home);
        }
        let mut has_changed = std::mem::take(&mut self.is_disordered);
        if has_changed {
            self.shelf.fill(self.files.iter().filter_map(|(path, file)| {
                let (stamp, digest) = file.read.as_ref()?;
                Some(Read { path, stamp: *stamp, digest: digest.as_ref().ok()? })
            }));
        }
        let (mut before, mut open) = (std::mem::take(&mut self.live), HashSet::new());
        for shelf::Shelved { listed, files } in &self.shelf.sessions {
            let process = self
                .processes
                .of(listed.transcript.id.as_deref().unwrap_or_default(), Process::Unknown);
            open.extend(matches!(process, Process::Alive(..)).then(|| listed.id.clone()));
            let has_grown = || {
                let is_longer = |(path, read): &(PathBuf, Stamp)| {
                    self.stale.contains(path) && self.files[path].stamp.length > read.length
                };
                files.iter().any(is_longer)
            };
            let was_live = before.contains_key(&listed.id);
            let live =
                match before.remove(&listed.id).filter(|live| live.listed.path == listed.path) {
                    Some(mut live) => live
                        .follow(&self.processes)
                        .inspect(|news| has_changed |= news)
                        .map(|_| live),
                    None if Live::is_needed(listed, process)
                        || (self.live.len() + before.len() < MAX_FOLLOWED && has_grown()) =>
                    {
                        Live::open(listed)
                    }
                    None => None,
                };
            let live = live.filter(|live| !live.has_settled() || has_grown());
            has_changed |= was_live != live.is_some();
            self.live.extend(live.map(|live| (listed.id.clone(), live)));
        }
        has_changed | (std::mem::replace(&mut self.open, open) != self.open)
    }

    pub fn snapshot(&self) -> Snapshot {
        let current = |shelved: &shelf::Shelved| match self.live.get(&shelved.listed.id) {
            Some(live) => {
                let is_new = |path: &&Path| shelved.files.iter().all(|(known, _)| known != path);
                let new = live
                    .tracked
                    .paths()
                    .filter(is_new)
                    .filter_map(|path| Some((path.to_owned(), Stamp::of(path)?)));
                let listed = SessionSummary {
                    workspace: shelved.listed.workspace.clone(),
                    ..(*live.listed).clone()
                };
                (Arc::new(listed), (shelved.files.iter().cloned().chain(new).collect(), true))
            }
            None if self.open.contains(&shelved.listed.id) => (
                Arc::new(SessionSummary { is_open: true, ..(*shelved.listed).clone() }),
                (shelved.files.clone(), true),
            ),
            None => (shelved.listed.clone(), (shelved.files.clone(), false)),
        };
        let mut all: Vec<(Arc<SessionSummary>, (Files, bool))> =
            self.shelf.sessions.iter().map(current).collect();
        all.sort_by_key(|(listed, _)| Reverse(listed.updated));
        let (sessions, files) = all.into_iter().unzip();
        let vitals = self
            .live
            .iter()
            .map(|(id, live)| (id.clone(), live.tracked.vitals().clone()))
            .collect();
        Snapshot { sessions, is_whole: self.is_whole, indexing: self.indexing, files, vitals }
    }

    /// What is not shown whole, by path.
    pub fn problems(&self) -> Vec<(&Path, Problem)> {
        let files = self.files.iter().filter_map(|(path, file)| match &file.read.as_ref()?.1 {
            Err(why) => Some((&**path, Problem::Unreadable(why.clone()))),
            Ok(digest) => {
                (digest.bad_lines > 0).then_some((&**path, Problem::BadLines(digest.bad_lines)))
            }
        });
        let folders =
            self.refused.iter().map(|(path, why)| (&**path, Problem::Unreadable(why.clone())));
        let orphans = self.shelf.orphans.iter().map(|path| (&**path, Problem::Orphan));
        let mut all: Vec<_> = files.chain(folders).chain(orphans).collect();
        all.sort_by_key(|(path, _)| *path);
        all
    }
}
