//! Asks git for the patch of one commit.

use std::path::Path;

use super::command::Git;
use super::version::GitVersion;
use crate::environment::Environment;

const MAX_PATCH_BYTES: usize = 2 << 20;

/// Returns `None` if `id` is not the start of a commit's id in the repository that holds `folder`, or
/// if the patch is too large. Only git's own objects are compared, so no filter runs.
pub fn commit_patch(environment: &Environment, folder: &Path, id: &str) -> Option<String> {
    let is_id = (4..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_id || !folder.is_absolute() {
        return None;
    }
    let mut git = Git::within(environment, folder);
    git.limit_output(MAX_PATCH_BYTES);
    git.set("core.quotePath".to_owned(), "false");
    if GitVersion::parse(&git.run(&["--version"])?)? < GitVersion::OLDEST {
        tracing::debug!("git is too old to be kept from running a repository's programs");
        return None;
    }
    // A branch may be named like the start of an id, and git would prefer it.
    let whole_id = git.run(&["rev-parse", "--verify", "--quiet", &format!("{id}^{{commit}}")])?;
    if !whole_id.starts_with(&id.to_ascii_lowercase()) {
        return None;
    }
    let args = [
        "diff-tree",
        "--patch",
        "--root",
        "--no-commit-id",
        "--diff-merges=first-parent",
        "--find-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--ignore-submodules=all",
        &whole_id,
        "--",
    ];
    Some(String::from_utf8_lossy(&git.run_on(&args, &[])?).into_owned())
}
