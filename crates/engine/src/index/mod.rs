//! The index: a digest and the searchable text of each transcript file.
//!
//! Invariant: the cache only saves time. Whatever it lacks, or holds damaged, is
//! read from the transcript again, so it never bears on an answer.

mod cache;
mod query;
mod read;
mod search;
mod sieve;

pub use cache::{Cache, key_of};
pub use query::check;
pub use read::read_all;
pub use search::search;

/// Runs `work` on every core, and returns what each gave.
///
/// These are threads of their own, so that a long job never holds up a page that is being drawn.
fn on_all_cores<T: Send>(jobs: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(jobs);
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(&work)).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
