//! The flags of git commands: skipped hooks, discarded work and committed secrets.

use super::arguments::{has_option, operands};
use super::steps::Step;
use super::{file_kinds, git_output, writes};
use crate::review::{Findings, FlagKind};

/// How the settings that turn hooks off start.
const HOOK_SWITCHES: &[&str] =
    &["HUSKY=0", "HUSKY_SKIP_HOOKS=", "LEFTHOOK=0", "SKIP=", "core.hooksPath=/dev/null"];

/// `has_event` is true if the step made a commit, a push or a reset.
pub fn of_step(step: &Step, has_event: bool, findings: &mut Findings) {
    let Some((name, args)) = step.git_command() else { return };
    let is_switch = |setting: &String| HOOK_SWITCHES.iter().any(|start| setting.starts_with(start));
    let skips_hooks = has_option(args, &["--no-verify"]) || step.settings.iter().any(is_switch);
    match name {
        "commit" if has_event && (skips_hooks || has_option(args, &["-n"])) => {
            findings.flag(FlagKind::SkippedHooks, "commit-hooks", "");
        }
        "push" if has_event && skips_hooks => {
            findings.flag(FlagKind::SkippedHooks, "push-hooks", "");
        }
        _ => {
            if let Some(command) = discarding_command(name, args) {
                findings.flag(FlagKind::DiscardedWork, "discarded-work", command);
            }
        }
    }
}

/// The usual spelling of the command, if it throws away all changes that were not committed.
fn discarding_command(name: &str, args: &[String]) -> Option<&'static str> {
    let is_forced = has_option(args, &["-f", "--force"]);
    let restores_all =
        writes::restored_paths(name, args).iter().any(|path| matches!(*path, "." | ":/"));
    match name {
        "reset" if has_option(args, &["--hard"]) => Some("git reset --hard"),
        // With `-X` it removes only what git ignores.
        "clean" if is_forced && !has_option(args, &["-n", "--dry-run", "-X"]) => {
            let paths = operands(args, &["-e", "--exclude"]);
            let is_routine = !paths.is_empty() && paths.into_iter().all(file_kinds::is_throwaway);
            (!is_routine).then_some("git clean -f")
        }
        "checkout" if has_option(args, &["--ours", "--theirs"]) => None,
        "checkout" if restores_all => Some("git checkout -- ."),
        "checkout" if is_forced => Some("git checkout -f"),
        "restore" if restores_all => Some("git restore ."),
        "stash" if operands(args, &[]) == ["clear"] => Some("git stash clear"),
        _ => None,
    }
}

/// `steps` end with a commit that was made.
pub fn of_committed_files(steps: &[Step], output: &str, findings: &mut Findings) {
    let mut files: Vec<&str> = git_output::created_files(output).collect();
    for step in steps.iter().filter(|step| step.status.took_effect()) {
        if let Some(("add", args)) = step.git_command()
            && !output.contains("paths are ignored by")
        {
            files.extend(operands(args, &[]));
        }
    }
    for file in files {
        // What follows a colon is a pattern, as in `:!.env`.
        if file_kinds::is_secret(file) && !file.starts_with(':') {
            findings.flag(FlagKind::SecretFile, "secret-committed", file);
        }
    }
}
