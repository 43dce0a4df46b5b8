//! A bounded queue of jobs, and the few threads that run them.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::locks::lock;
use crate::logged::{Logged as _, catch_panic};
use crate::task::Task;

type Job = Box<dyn FnOnce() + Send>;

/// Threads are started as they are needed. Dropping this discards the jobs that have not begun,
/// and waits for those that have.
pub struct Workers {
    name: &'static str,
    max_threads: usize,
    max_queued: usize,
    shared: Arc<Shared>,
    threads: Mutex<Vec<Task>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_job: Condvar,
    is_idle: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Job>,
    running: usize,
    is_closed: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("too many jobs are waiting")]
pub struct QueueFull;

impl Workers {
    pub fn new(name: &'static str, max_threads: usize, max_queued: usize) -> Self {
        Self { name, max_threads, max_queued, shared: Arc::default(), threads: Mutex::default() }
    }

    pub fn submit(&self, job: impl FnOnce() + Send + 'static) -> Result<(), QueueFull> {
        let mut state = lock(&self.shared.state);
        if state.queue.len() >= self.max_queued {
            return Err(QueueFull);
        }
        state.queue.push_back(Box::new(job));
        let threads_wanted = (state.queue.len() + state.running).min(self.max_threads);
        drop(state);
        self.shared.has_job.notify_one();

        let mut threads = lock(&self.threads);
        threads.retain(|thread| !thread.is_finished());
        if threads.len() < threads_wanted {
            let name = self.name;
            let shared = self.shared.clone();
            threads.push(Task::spawn(name, move |_| shared.work(name)));
        }
        Ok(())
    }

    pub fn has_room(&self) -> bool {
        lock(&self.shared.state).queue.len() < self.max_queued
    }

    /// Waits until every job that was submitted has been run.
    pub fn wait_until_idle(&self) {
        let is_busy = |state: &mut State| !state.queue.is_empty() || state.running > 0;
        drop(self.shared.is_idle.wait_while(lock(&self.shared.state), is_busy));
    }
}

impl Shared {
    fn work(&self, name: &str) {
        while let Some(job) = self.next_job() {
            catch_panic(name, job).or_warn(format_args!("finish a job of {name}"));
            lock(&self.state).running -= 1;
            self.is_idle.notify_all();
        }
    }

    /// Returns `None` once the workers have been dropped.
    fn next_job(&self) -> Option<Job> {
        let mut state = self
            .has_job
            .wait_while(lock(&self.state), |state| state.queue.is_empty() && !state.is_closed)
            .unwrap_or_else(PoisonError::into_inner);
        let job = state.queue.pop_front()?;
        state.running += 1;
        Some(job)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let mut state = lock(&self.shared.state);
        state.is_closed = true;
        let discarded = std::mem::take(&mut state.queue);
        drop(state);
        drop(discarded);
        self.shared.has_job.notify_all();
    }
}
