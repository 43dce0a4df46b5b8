//! Finds the steps that surely change the project's files without naming them, such as `git pull`.
//! A check that ran before one of them is stale.

use super::arguments::{has_option, operands};
use super::project::{Location, Project};
use super::steps::Step;
use super::unseen_writes;
use crate::review::Findings;

pub fn find(steps: &[Step], output: &str, project: Project<'_>, findings: &mut Findings) {
    // The step that put the changes away, and the last change before it.
    let mut stash: Option<(usize, Option<usize>)> = None;
    for step in steps.iter().filter(|step| step.status.has_run()) {
        match (step.git_command(), stash) {
            (Some(("stash", args)), Some((start, change_before)))
                if matches!(operands(args, &[]).first(), Some(&("pop" | "apply"))) =>
            {
                findings.steps_while_stashed = start..step.index;
                findings.unnamed_change = change_before;
                stash = None;
            }
            (git, _) if changes_tree(step, output, project) => {
                if matches!(git, Some(("stash", _))) {
                    stash = Some((step.index, findings.unnamed_change));
                }
                findings.unnamed_change = Some(step.index);
            }
            _ => {}
        }
    }
}

fn changes_tree(step: &Step, output: &str, project: Project<'_>) -> bool {
    match step.git_command() {
        Some(("checkout" | "switch", args)) => {
            let is_in_project =
                step.folder.as_ref().is_none_or(|at| project.locate(at) == Location::Project);
            // A new branch has the same files, and paths that are put back are writes.
            is_in_project
                && !has_option(args, &["-b", "-B", "-c", "-C"])
                && !args.iter().any(|arg| arg == "--")
        }
        Some(("pull" | "merge" | "rebase", _)) if output.contains("up to date") => false,
        Some(_) => unseen_writes::may_write(step, project),
        // A formatter changes nothing that a test would notice, and a script file may only read.
        None => {
            let has_own_code = step.heredoc.is_some() || has_option(&step.args, &["-c", "-e"]);
            let names_temporary_file =
                || step.heredoc.iter().chain(&step.args).any(|code| code.contains("/tmp"));
            let is_editor = matches!(step.program.as_str(), "patch" | "xargs" | "find" | "sd");
            (is_editor || has_own_code)
                && !names_temporary_file()
                && unseen_writes::may_write(step, project)
        }
    }
}
