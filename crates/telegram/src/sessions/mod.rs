//! Turns what sessions do into messages.

mod calls;
mod follow_ups;
mod notifier;
mod tracker;
mod turn;
mod verdict;

pub use tracker::SessionTracker;
