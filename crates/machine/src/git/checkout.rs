//! A folder's branch, its uncommitted changes and its pull request.

use std::path::{Path, PathBuf};

use tooltrail_core::diff::Counts;
use tooltrail_core::json::Document;
use tooltrail_core::workspace::PullRequest;

use super::changes::changes;
use super::command::Git;
use super::repository::repository_of;
use crate::environment::Environment;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The repository's main worktree.
    pub repository: PathBuf,
    /// The branch, or for a detached head its short commit id.
    pub branch: String,
    /// The uncommitted changes to tracked files, if there are any and they can be counted.
    pub changes: Option<Counts>,
}

impl Checkout {
    /// Returns `None` if the folder is gone or in no repository, or if git is missing or too slow.
    pub fn of(environment: &Environment, folder: &Path) -> Option<Self> {
        let repository = repository_of(folder).filter(|_| folder.is_dir())?;
        let mut git = Git::within(environment, folder);
        let branch = git.run(&["branch", "--show-current"]).filter(|name| !name.is_empty());
        let branch = branch.or_else(|| git.run(&["rev-parse", "--short", "HEAD"]))?;
        Some(Self { repository, branch, changes: changes(&mut git) })
    }
}

/// Asks GitHub for the pull request of the branch that `folder` is on.
pub fn pull_request(environment: &Environment, folder: &Path) -> Option<PullRequest> {
    let json = Git::within(environment, folder).run_gh(&["pr", "view", "--json", "url"])?;
    PullRequest::at(&Document::parse(&json).root().get("url").text())
}
