//! Remembers what git says about each folder, and asks again in the background.
//!
//! Invariant: git runs only for a folder that someone is looking at, and nobody waits for it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tooltrail_core::event::Millis;
use tooltrail_core::workspace::Branch;
use tooltrail_runtime::{Listeners, Logged as _, Subscription, Waker, Workers, lock};

use super::checkout::{Checkout, pull_request};
use crate::environment::Environment;

const THREADS: usize = 4;
/// Each folder is queued once at most, so this is only reached with very many workspaces.
const MAX_QUEUED: usize = 100_000;
const KEPT_AFTER_ACTIVITY: Duration = Duration::from_secs(2);
const KEPT_FOR_CURRENT_SESSION: Duration = Duration::from_secs(15);
const KEPT_FOR_OLD_SESSION: Duration = Duration::from_secs(300);
const PULL_REQUEST_KEPT: Duration = Duration::from_secs(120);

pub struct Branches {
    shared: Arc<Shared>,
    workers: Workers,
}

struct Shared {
    environment: Arc<Environment>,
    asks_github: bool,
    folders: Mutex<HashMap<String, Folder>>,
    listeners: Listeners,
}

#[derive(Clone, Default)]
struct Folder {
    branch: Option<Branch>,
    asked_git: Option<Instant>,
    asked_github: Option<Instant>,
    /// The time of the newest activity that git has been asked after.
    activity: Option<Millis>,
    is_queued: bool,
}

fn is_older(moment: Option<Instant>, age: Duration) -> bool {
    moment.is_none_or(|moment| moment.elapsed() >= age)
}

impl Branches {
    pub fn new(environment: Arc<Environment>, asks_github: bool) -> Self {
        let shared = Shared {
            environment,
            asks_github,
            folders: Mutex::default(),
            listeners: Listeners::default(),
        };
        Self { shared: Arc::new(shared), workers: Workers::new("git", THREADS, MAX_QUEUED) }
    }

    pub fn subscribe(&self, on_change: Waker) -> Subscription {
        self.shared.listeners.subscribe_waker(on_change)
    }

    /// What is known so far. For a folder with a current session, `activity` is when that was last active.
    pub fn of(&self, folder: &str, activity: Option<Millis>) -> Option<Branch> {
        let mut folders = lock(&self.shared.folders);
        let known = folders.entry(folder.to_owned()).or_default();
        let kept = match activity {
            Some(_) if activity > known.activity => KEPT_AFTER_ACTIVITY,
            Some(_) => KEPT_FOR_CURRENT_SESSION,
            None => KEPT_FOR_OLD_SESSION,
        };
        if !known.is_queued && is_older(known.asked_git, kept) {
            let shared = self.shared.clone();
            let folder = folder.to_owned();
            let queued = self.workers.submit(move || shared.refresh(folder));
            known.is_queued = queued.or_debug("ask git").is_some();
            known.activity = known.activity.max(activity);
        }
        known.branch.clone()
    }

    /// Waits until git has answered about every folder that was asked for.
    pub fn wait(&self) {
        self.workers.wait_until_idle();
    }
}

impl Shared {
    fn refresh(&self, folder: String) {
        let before = lock(&self.folders)[&folder].clone();
        let mut known =
            Folder { asked_git: Some(Instant::now()), is_queued: false, ..before.clone() };
        let path = Path::new(&folder);
        known.branch = Checkout::of(&self.environment, path).map(|checkout| {
            let same_branch =
                before.branch.as_ref().filter(|branch| branch.name == checkout.branch);
            let mut request = same_branch.and_then(|branch| branch.pull_request.clone());
            let is_due = same_branch.is_none() || is_older(known.asked_github, PULL_REQUEST_KEPT);
            if self.asks_github && is_due {
                known.asked_github = known.asked_git;
                request = pull_request(&self.environment, path).or(request);
            }
            Branch {
                repository: checkout.repository.to_string_lossy().into_owned(),
                name: checkout.branch,
                changes: checkout.changes,
                pull_request: request,
            }
        });
        let has_changed = known.branch != before.branch;
        lock(&self.folders).insert(folder, known);
        if has_changed {
            self.listeners.notify(());
        }
    }
}
