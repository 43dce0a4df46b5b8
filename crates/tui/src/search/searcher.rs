//! Runs one search at a time in the background. Only the newest is wanted, so nothing is queued.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tooltrail_core::search::{Hits, Query};
use tooltrail_runtime::{Signal, Task, Waker, Wakeup, catch_panic, lock};
use tooltrail_service::{Backend, Error};

pub struct Searcher {
    newest: Arc<Mutex<Option<Arc<Request>>>>,
    has_request: Signal,
    _task: Task,
}

struct Request {
    query: Query,
    is_cancelled: AtomicBool,
    result: OnceLock<Arc<Result<Hits, Error>>>,
}

impl Searcher {
    /// `on_result` is called when a search has ended.
    pub fn new(backend: Arc<dyn Backend>, on_result: Waker) -> Self {
        let newest = Arc::new(Mutex::new(None::<Arc<Request>>));
        let has_request = Signal::default();
        let wanted = newest.clone();
        let _task = Task::supervise("search", has_request.clone(), move |has_request| {
            while has_request.wait(Duration::MAX) != Wakeup::Stopped {
                let Some(request) = lock(&wanted).clone() else { continue };
                request.result.get_or_init(|| Arc::new(request.run(&*backend)));
                on_result();
            }
        });
        Self { newest, has_request, _task }
    }

    /// Cancels the search before it.
    pub fn start(&self, query: Query) {
        self.cancel();
        let request =
            Request { query, is_cancelled: AtomicBool::new(false), result: OnceLock::new() };
        *lock(&self.newest) = Some(Arc::new(request));
        self.has_request.wake();
    }

    pub fn cancel(&self) {
        if let Some(request) = lock(&self.newest).take() {
            request.is_cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Returns the newest search's result once, after that has ended.
    pub fn take_result(&self) -> Option<Arc<Result<Hits, Error>>> {
        let ended = lock(&self.newest).take_if(|request| request.result.get().is_some())?;
        ended.result.get().cloned()
    }
}

impl Drop for Searcher {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Request {
    fn run(&self, backend: &dyn Backend) -> Result<Hits, Error> {
        catch_panic("a search", || backend.search(&self.query, &self.is_cancelled))?
    }
}
