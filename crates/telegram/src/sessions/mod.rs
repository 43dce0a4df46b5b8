//! Turns what sessions do into messages.

mod calls;
mod notifier;
#[cfg(test)]
mod tests;
mod tracker;
mod turn;

pub use tracker::SessionTracker;
