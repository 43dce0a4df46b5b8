//! Spreads long work over the cores.

use std::{panic, thread};

/// Runs `work` once on each core, but at most `jobs` times, and returns what each run gave.
///
/// It starts threads of its own. In a shared pool, a long job would hold up a page that is being
/// drawn.
pub fn on_all_cores<T: Send>(jobs: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let count = thread::available_parallelism().map_or(1, usize::from).min(jobs);
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(&work)).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|result| result.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}
