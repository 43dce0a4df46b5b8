//! Carries asks to every surface, and the first answer back.
//!
//! The process that waits for an answer publishes the ask: it is a hook, an extension's helper, or a
//! driver. Each surface listens on a socket in a private folder, and a publisher connects to all of
//! them, so there is no daemon.
//!
//! [`PendingAsks`] is a publisher's state and [`AskInbox`] is a surface's. Neither knows about
//! sockets. [`AskPublisher`] and [`listen`] connect them to the sockets.
//!
//! A publisher also writes to disk which of its asks wait, and how each was answered. That is for a
//! command that does not listen, and for a surface that starts later.
//!
//! Invariant: only the publisher decides, and only on a command that names the ask. Silence, a time
//! limit or a lost connection decides nothing.
//!
//! Invariant: a command that a surface reports as failed never takes effect. Where the surface cannot
//! know, it says that.

mod inbox;
mod line_socket;
mod listener;
mod markers;
mod pending;
mod publisher;
mod recorder;
mod socket_folder;
mod verdict_log;
mod version1;

pub use inbox::{AskInbox, PublisherConnection};
pub use listener::listen;
pub(crate) use markers::MarkedAsk;
pub use pending::{PendingAsks, Receipt, SurfaceConnection, UserCommand};
pub use publisher::AskPublisher;
pub use socket_folder::SocketFolder;
