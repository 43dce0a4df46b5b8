//! Names a repository by its remote, so that every clone of it has the same name.

use std::path::Path;

use tooltrail_core::team::repository_name;

use super::command::Git;
use crate::environment::Environment;

/// In a clone of a fork, `upstream` is the repository that the team shares.
const REMOTES: [&str; 2] = ["upstream", "origin"];

/// Returns `None` unless `folder` is in a repository that has a remote on some host.
pub fn repository_of(environment: &Environment, folder: &Path) -> Option<String> {
    let git = Git::within(environment, folder);
    let listed = git.run(&["remote"])?;
    let preferred = REMOTES.into_iter().find(|name| listed.lines().any(|line| line == *name));
    let remote = preferred.or(listed.lines().next())?;
    repository_name(&git.run(&["remote", "get-url", "--", remote])?)
}
