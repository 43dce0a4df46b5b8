//! The process's one watcher of folders.
//!
//! The system allows a user few watchers, so everything that follows files shares this one. A
//! folder may fail to be watched, and a network disk reports nothing, so every caller also polls.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use tooltrail_runtime::{Logged as _, lock};

#[derive(Clone, Copy)]
pub enum FileEvent<'a> {
    /// A file's content has changed.
    Written(&'a Path),
    /// Something was created, removed or renamed, or has other permissions.
    Changed(&'a Path),
    /// Events were lost, so anything may have changed.
    Lost,
}

/// Clones share the same watcher. It uses nothing of the system's until a folder is watched.
#[derive(Clone, Default)]
pub struct Watcher(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// It is `None` if the system refused. Its calls wait for the thread that reads `routes`, so
    /// `routes` must not be locked during one.
    system: OnceLock<Option<Mutex<RecommendedWatcher>>>,
    routes: Arc<Mutex<Routes>>,
}

/// Who watches each folder, by the folder's canonical path.
type Routes = HashMap<PathBuf, Vec<Route>>;

#[derive(Clone)]
struct Route {
    /// The folder's path as this subscriber gave it. Its events are reported below that path.
    folder: PathBuf,
    subscriber: Arc<Subscriber>,
}

struct Subscriber {
    on_event: Box<dyn Fn(FileEvent<'_>) + Send + Sync>,
    folders: Mutex<HashSet<PathBuf>>,
}

/// One caller's folders. Dropping it stops watching those that nobody else watches.
pub struct FolderWatch {
    watcher: Watcher,
    subscriber: Arc<Subscriber>,
}

impl Watcher {
    /// `on_event` runs on the watcher's thread, so it must return at once.
    pub fn subscribe(
        &self,
        on_event: impl Fn(FileEvent<'_>) + Send + Sync + 'static,
    ) -> FolderWatch {
        let subscriber = Subscriber { on_event: Box::new(on_event), folders: Mutex::default() };
        FolderWatch { watcher: self.clone(), subscriber: Arc::new(subscriber) }
    }

    fn system(&self) -> Option<&Mutex<RecommendedWatcher>> {
        let start = || {
            let routes = self.0.routes.clone();
            // Reads are left out, since most of them would be our own.
            let config = Config::default().with_event_kinds(EventKindMask::CORE);
            let started = RecommendedWatcher::new(move |event| dispatch(&routes, event), config);
            started.or_warn("watch files, so they are polled").map(Mutex::new)
        };
        self.0.system.get_or_init(start).as_ref()
    }
}

impl FolderWatch {
    /// Watches the entries of a folder, but not what is deeper. Returns false if that failed.
    pub fn add(&mut self, folder: &Path) -> bool {
        if self.is_watching(folder) {
            return true;
        }
        let (Some(system), Ok(canonical)) = (self.watcher.system(), folder.canonicalize()) else {
            return false;
        };
        let mut system = lock(system);
        let is_shared = lock(&self.watcher.0.routes).contains_key(&canonical);
        if !is_shared {
            let watched = system.watch(&canonical, RecursiveMode::NonRecursive);
            if watched.or_debug(format_args!("watch {}", folder.display())).is_none() {
                return false;
            }
        }
        lock(&self.subscriber.folders).insert(folder.to_owned());
        let route = Route { folder: folder.to_owned(), subscriber: self.subscriber.clone() };
        lock(&self.watcher.0.routes).entry(canonical).or_default().push(route);
        true
    }

    /// A folder that was removed or replaced is no longer watched, and must be added again.
    pub fn is_watching(&self, folder: &Path) -> bool {
        lock(&self.subscriber.folders).contains(folder)
    }

    pub fn folder_count(&self) -> usize {
        lock(&self.subscriber.folders).len()
    }
}

impl Drop for FolderWatch {
    fn drop(&mut self) {
        let Some(Some(system)) = self.watcher.0.system.get() else { return };
        let mut system = lock(system);
        let unwatched: Vec<(PathBuf, Vec<Route>)> = lock(&self.watcher.0.routes)
            .extract_if(|_, routes| {
                routes.retain(|route| !Arc::ptr_eq(&route.subscriber, &self.subscriber));
                routes.is_empty()
            })
            .collect();
        for (folder, _) in unwatched {
            system.unwatch(&folder).or_debug(format_args!("stop watching {}", folder.display()));
        }
    }
}

fn dispatch(routes: &Mutex<Routes>, event: notify::Result<Event>) {
    let Some(event) = event.or_debug("receive a file event").filter(|event| !event.need_rescan())
    else {
        for route in lock(routes).values().flatten() {
            (route.subscriber.on_event)(FileEvent::Lost);
        }
        return;
    };
    let is_write = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
    let is_removal =
        matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
    let mut routes = lock(routes);
    for path in &event.paths {
        if is_removal && routes.contains_key(path) {
            let removed = routes.extract_if(|folder, _| folder.starts_with(path));
            for route in removed.flat_map(|(_, routes)| routes) {
                lock(&route.subscriber.folders).remove(&route.folder);
                (route.subscriber.on_event)(FileEvent::Changed(&route.folder));
            }
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { continue };
        for route in routes.get(folder).into_iter().flatten() {
            let path = route.folder.join(name);
            let event =
                if is_write { FileEvent::Written(&path) } else { FileEvent::Changed(&path) };
            (route.subscriber.on_event)(event);
        }
    }
}
