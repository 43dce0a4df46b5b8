//! Keeps the library up to date, on a thread of its own.
//!
//! Only folders in which sessions appear are watched. A slow walk of everything
//! covers network disks and a full watch table.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use tooltrail_core::view::TranscriptSummary;

use super::{Library, Snapshot};
use crate::roots::Roots;
use crate::stamp::Stamp;
use crate::{follower, index};

/// Processes, and folders that do not exist yet, are looked at this often.
const TICK: Duration = Duration::from_secs(1);
/// Changes that come faster than this are taken together.
const PACE: Duration = Duration::from_millis(30);
/// The least and the most time between walks. Within those, walking takes a thousandth of the time.
const WALKS: (Duration, Duration) = (Duration::from_secs(3), Duration::from_secs(120));
const MAX_WATCHED: usize = 2000;

enum News {
    Touched(Vec<PathBuf>),
    /// Events were lost.
    Overflow,
    Read(PathBuf, Stamp, Box<Result<TranscriptSummary, String>>),
}

struct Watches {
    watcher: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    /// A folder could not be watched.
    has_gaps: bool,
}

impl Watches {
    fn new(sender: Sender<News>) -> Self {
        let on_event = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if !event.need_rescan() => _ = sender.send(News::Touched(event.paths)),
            Ok(_) | Err(_) => _ = sender.send(News::Overflow),
        };
        Self { watcher: follower::watcher(on_event), folders: HashSet::new(), has_gaps: false }
    }

    fn add(&mut self, folder: &Path) {
        if self.folders.insert(folder.to_owned()) {
            let watcher = self.watcher.as_mut().filter(|_| self.folders.len() <= MAX_WATCHED);
            self.has_gaps |= watcher
                .is_none_or(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive).is_err());
        }
    }

    /// Forgets a folder that may have been replaced, and those in it.
    fn forget(&mut self, path: &Path) {
        if self.folders.contains(path) {
            self.folders.retain(|folder| !folder.starts_with(path));
        }
    }
}

/// Calls `publish` at least once a second, with a snapshot if anything has changed, until it returns `None`.
pub fn watch(roots: Roots, publish: impl Fn(Option<Snapshot>) -> Option<()> + Send + 'static) {
    thread::spawn(move || run(roots, &publish));
}

fn run(roots: Roots, publish: &dyn Fn(Option<Snapshot>) -> Option<()>) -> Option<()> {
    let (sender, news) = mpsc::channel();
    let mut watches = Watches::new(sender.clone());
    let mut library = Library::new(roots, &mut |folder| watches.add(folder));
    let mut next_walk = Instant::now() + WALKS.0;
    loop {
        let (began, was_whole) = (Instant::now(), library.is_whole);
        let has_changed = library.follow();
        read_behind(&mut library, sender.clone());
        publish((has_changed || was_whole != library.is_whole).then(|| library.snapshot()))?;
        library.prune();
        // With many sessions a round is long, and must leave the cores to those who read.
        thread::sleep((began.elapsed() * 8).clamp(PACE, TICK / 2));

        let unwatched = library
            .roots
            .0
            .iter()
            .filter(|root| root.depth > 0 && !watches.folders.contains(&root.folder));
        let mut touched: BTreeSet<PathBuf> =
            unwatched.map(|root| root.folder.clone()).filter(|folder| folder.is_dir()).collect();
        let first = news.recv_timeout(if touched.is_empty() { TICK } else { PACE });
        for each in first.into_iter().chain(news.try_iter()) {
            match each {
                News::Touched(paths) => {
                    touched.extend(paths.iter().map(|path| crate::database::owner_of_log(path)))
                }
                News::Overflow => next_walk = Instant::now(),
                News::Read(path, stamp, digest) => library.accept(&path, stamp, *digest),
            }
        }
        for path in touched {
            watches.forget(&path);
            library.scan(&path, &mut |folder| watches.add(folder));
        }
        if Instant::now() >= next_walk {
            let began = Instant::now();
            library.scan_all(&mut |folder| watches.add(folder));
            let rest = began.elapsed() * if watches.has_gaps { 50 } else { 1000 };
            next_walk = Instant::now() + rest.clamp(WALKS.0, WALKS.1);
        }
    }
}

/// Each batch has its own threads, so a new session does not wait behind a first index.
fn read_behind(library: &mut Library, sender: Sender<News>) {
    let (unread, cache) = (library.take_unread(), library.cache.clone());
    if !unread.is_empty() {
        thread::spawn(move || {
            index::read_all(&unread, &cache, |path, stamp, digest| {
                _ = sender.send(News::Read(path.to_owned(), stamp, Box::new(digest)))
            });
        });
    }
}
