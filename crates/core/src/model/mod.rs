//! A session as the events of its files build it.
//!
//! Invariant: nothing that was read is dropped. Rewound and inherited history
//! is marked, and views fold it.

pub mod asks;
pub mod call;
mod conceal;
pub mod facts;
mod ids;
mod links;
pub mod log;
mod place_asks;
pub mod session;
pub mod thread;
mod usage;
