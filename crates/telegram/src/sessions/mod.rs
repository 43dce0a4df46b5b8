//! Turns what sessions do into messages.

mod calls;
mod notifier;
mod tracker;
mod turn;

pub use tracker::SessionTracker;
