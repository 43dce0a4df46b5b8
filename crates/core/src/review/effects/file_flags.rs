//! The flags of a file that is read or changed, whether by a tool or by a command.

use super::project::{Location, Project};
use super::{disabled_tests, file_kinds, manifests};
use crate::classify::change::{Change, CountsSource, Op};
use crate::classify::{Act, ActKind};
use crate::review::{FileChange, Findings, Flag, FlagKind};

/// The flags of a read or a change that a tool makes, supposing that it succeeds. `diff` gives a
/// change's unified diff, which is slow.
pub fn flags_of_act(act: &Act, project: &str, diff: &dyn Fn() -> String) -> Vec<Flag> {
    let mut findings = Findings::default();
    match act {
        Act::Use(ActKind::Read, Some(path)) if file_kinds::has_secret_name(path) => {
            let whole_path = Project::new(project).resolve(project, path);
            of_read(&whole_path, Project::new(project), &mut findings);
        }
        Act::Change(change) => of_tool_change(change, project, diff, &mut findings),
        Act::Use(..) => {}
    }
    findings.flags
}

fn of_tool_change(
    change: &Change,
    folder: &str,
    diff: &dyn Fn() -> String,
    findings: &mut Findings,
) {
    let project = Project::new(folder);
    let Some(path) = &change.path else { return };
    let path = project.resolve(folder, path);
    if project.locate(&path) == Location::Throwaway {
        return;
    }
    let kind = if change.op == Op::Delete { FileChange::Deleted } else { FileChange::Edited };
    of_change(&path, kind, project, findings);
    // A whole file has nothing to be compared with, so its packages may all be old ones.
    if change.op == Op::Edit && !matches!(change.counts_source, CountsSource::WholeFile(_)) {
        manifests::of_diff(&path, diff, findings);
    }
    let can_matter = match change.op {
        Op::Edit => disabled_tests::may_hold_tests(&path, project),
        Op::Create => file_kinds::holds_lasting_tests(project.relative(&path)),
        Op::Delete => false,
    };
    if can_matter {
        disabled_tests::of_diff(&diff(), &project.label(&path), findings);
    }
}

pub fn of_read(path: &str, project: Project<'_>, findings: &mut Findings) {
    if file_kinds::is_secret(project.relative(path)) && !project.is_temporary(path) {
        findings.flag(FlagKind::SecretFile, "secret-read", &project.label(path));
    }
}

/// `path` is not that of a throwaway file.
pub fn of_change(path: &str, change: FileChange, project: Project<'_>, findings: &mut Findings) {
    let relative = project.relative(path);
    let is_deleted = change == FileChange::Deleted;
    let (kind, message) = if file_kinds::is_secret(relative) {
        (FlagKind::SecretFile, if is_deleted { "secret-deleted" } else { "secret-written" })
    } else if project.locate(path) == Location::Outside {
        (FlagKind::OutsideProject, "outside-project")
    } else if is_deleted && file_kinds::holds_lasting_tests(relative) {
        (FlagKind::TestDisabled, "tests-deleted")
    } else {
        return;
    };
    findings.flag(kind, message, &project.label(path));
}
