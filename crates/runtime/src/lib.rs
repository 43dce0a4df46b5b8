//! Threads that have owners, the ways to wake them, and the clock.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Invariant: every background thread is a [`Task`], and stops when its owner drops it. A panic in
//! one is logged.

pub mod clock;
mod listeners;
mod locks;
mod logged;
mod random;
mod signal;
mod task;
mod workers;

pub use listeners::{Listeners, Subscription, Waker};
pub use locks::lock;
pub use logged::{Logged, Panic, catch_panic};
pub use random::random_id;
pub use signal::{Signal, Wakeup};
pub use task::Task;
pub use workers::{QueueFull, Workers};
