//! Carries requests and their replies between two tooltrails, over a program's stdin and stdout.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! The *near* side starts a program such as `ssh`, which starts the *far* side. Each writes one line
//! of greeting, and after that only frames. The near side makes requests. The far side answers each
//! with any number of replies, and then ends it.
//!
//! Invariants: it knows nothing of sessions. Whatever the other side sends, a side's memory stays
//! within fixed limits, and a side that sends nothing is given up.

mod address;
mod client;
mod clock_offset;
mod failure;
mod frame;
mod greeting;
mod payload;
mod process;
mod replies;
mod server;

pub use address::{Address, InvalidHost, SUBCOMMAND};
pub use client::Connection;
pub use failure::Failure;
pub use greeting::Peer;
pub use payload::Payload;
pub use replies::{Next, Replies};
pub use server::{Cancelled, Handler, ReplySender, serve};
