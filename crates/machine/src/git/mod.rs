//! Asks `git` about the folders that transcripts name.
//!
//! Invariant: such a folder is not trusted. Git takes no lock in it, and runs none of the programs
//! that its configuration names: no file monitor, external diff, text conversion, filter or fetch.

mod branches;
mod changes;
mod checkout;
mod command;
mod commit;
mod remote;
mod renames;
mod repository;
mod version;
mod worktrees;

pub use branches::Branches;
pub use checkout::Checkout;
pub use commit::{commit_facts, commit_patch, committed_text, resolve_commit};
pub use remote::repository_of;
pub use renames::renames;
pub use version::GitVersion;
pub use worktrees::{Worktree, Worktrees};
