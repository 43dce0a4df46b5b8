//! The sidebar: every workspace, with those that need the user first.
//!
//! Invariant: it is a pure function of an [`Overview`], so every surface shows the same one.

mod age;
mod folders;
mod items;
mod overlap;
mod overview;
pub mod preferences;
mod sections;
mod session;
mod short_ids;
mod team_filter;
mod workspaces;

pub use age::widest_age_label;
pub use items::{ArrangedSession, ItemLine, SidebarItem};
pub use overview::{Branches, Overview, SessionRow};
pub use sections::{Section, Sidebar};
pub use session::SessionSummary;
pub use short_ids::ShortIds;
pub use team_filter::TeamFilter;
pub use workspaces::Workspace;
