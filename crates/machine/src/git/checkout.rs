//! A folder's branch, its uncommitted changes and its pull request.

use std::path::{Path, PathBuf};

use tooltrail_core::diff::Counts;
use tooltrail_core::json::Document;
use tooltrail_core::workspace::PullRequest;

use super::command::Git;
use super::repository::repository_of;
use crate::environment::Environment;

/// Git has no switch that turns filters off, so each filter is given these settings.
const NO_FILTER: [(&str, &str); 3] = [("clean", ""), ("process", ""), ("required", "false")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The repository's main worktree.
    pub repository: PathBuf,
    /// The branch, or for a detached head its short commit id.
    pub branch: String,
    /// The uncommitted changes to tracked files, if there are any.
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

fn changes(git: &mut Git<'_>) -> Option<Counts> {
    // A filter whose name is not UTF-8 could not be turned off. This fails then, and there are no counts.
    let keys = git.run(&["config", "--list", "--name-only", "--null"])?;
    let filter_keys = keys.split('\0').filter(|key| key.starts_with("filter."));
    for (filter, _) in filter_keys.filter_map(|key| key.rsplit_once('.')) {
        for (setting, value) in NO_FILTER {
            git.set(format!("{filter}.{setting}"), value);
        }
    }
    // Before the first commit, the changes are counted against the empty tree.
    let base = git
        .run(&["rev-parse", "--verify", "--quiet", "HEAD"])
        .or_else(|| git.run(&["hash-object", "-t", "tree", "--stdin"]))?;
    // Unlike `git diff`, this command never rewrites the index.
    let summary = git.run(&[
        "diff-index",
        "--shortstat",
        "--find-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--ignore-submodules=all",
        &base,
        "--",
    ])?;
    let count = |word: &str| {
        summary.split(", ").find(|part| part.contains(word))?.split(' ').next()?.parse().ok()
    };
    let counts =
        Counts { added: count("insertion").unwrap_or(0), removed: count("deletion").unwrap_or(0) };
    (counts != Counts::default()).then_some(counts)
}

/// Asks GitHub for the pull request of the branch that `folder` is on.
pub fn pull_request(environment: &Environment, folder: &Path) -> Option<PullRequest> {
    let json = Git::within(environment, folder).run_gh(&["pr", "view", "--json", "url"])?;
    PullRequest::at(&Document::parse(&json).root().get("url").text())
}
