//! What one node keeps in memory and does in the background, and the backend that it gives each member.

mod backend;
mod commands;
mod indexer;
mod list;
mod member_list;
mod open_session;
mod outline;
mod state;
mod summary;
mod usage;

pub use backend::MemberBackend;
pub use state::Node;
