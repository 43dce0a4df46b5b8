//! One file for each command, or for a few commands that differ little.

pub mod archive;
pub mod autostart;
pub mod blame;
pub mod calls;
mod companions;
pub mod completions;
pub mod digest;
pub mod doctor;
pub mod export;
pub mod hooks;
pub mod hub;
pub mod link;
pub mod list;
pub mod mcp;
pub mod prices;
mod remotes;
pub mod resume;
pub mod review;
pub mod schema;
pub mod search;
pub mod serve;
pub mod show;
pub mod status;
pub mod telegram;
pub mod tui;
mod unknowns;
pub mod usage;
