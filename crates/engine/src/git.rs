//! Asks `git` about a folder that a transcript names.
//!
//! Invariant: the folder is not trusted. Git takes no lock in it, and runs none
//! of the programs that its configuration names: no file monitor, external diff,
//! text conversion, filter or fetch.

use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use tooltrail_core::diff::Counts;

const TIME_LIMIT: Duration = Duration::from_secs(5);
/// Filters have no switch of their own, so each is set to nothing.
const NO_FILTER: [(&str, &str); 3] = [("clean", ""), ("process", ""), ("required", "false")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The git folder that all of the repository's worktrees share.
    pub repository: PathBuf,
    /// The branch, or for a detached head its short commit id.
    pub branch: String,
    /// The uncommitted changes to tracked files, if there are any.
    pub changes: Option<Counts>,
}

impl Checkout {
    /// `None` if the folder is gone or in no repository, or if `git` is missing or too slow.
    pub fn of(folder: &Path) -> Option<Self> {
        if !folder.is_absolute() {
            return None;
        }
        let mut git = Git { folder, settings: vec![("core.fsmonitor".to_owned(), "false")] };
        let common = git.run(&["rev-parse", "--git-common-dir"])?;
        let branch = git.run(&["branch", "--show-current"]).filter(|name| !name.is_empty());
        let branch = branch.or_else(|| git.run(&["rev-parse", "--short", "HEAD"]))?;
        Some(Self {
            repository: folder.join(common).canonicalize().ok()?,
            branch,
            changes: git.changes(),
        })
    }
}

struct Git<'a> {
    folder: &'a Path,
    settings: Vec<(String, &'static str)>,
}

impl Git<'_> {
    fn changes(&mut self) -> Option<Counts> {
        // A name that is not UTF-8 could not be set to nothing, so then there are no counts.
        let keys = self.run(&["config", "--list", "--name-only", "--null"])?;
        let filters = keys
            .split('\0')
            .filter(|key| key.starts_with("filter."))
            .filter_map(|key| key.rsplit_once('.'));
        self.settings.extend(filters.flat_map(|(filter, _)| {
            NO_FILTER.map(|(key, value)| (format!("{filter}.{key}"), value))
        }));
        // Before the first commit, all that is tracked is new.
        let base = self
            .run(&["rev-parse", "--verify", "--quiet", "HEAD"])
            .or_else(|| self.run(&["hash-object", "-t", "tree", "--stdin"]))?;
        // Unlike `git diff`, this never rewrites the index.
        let flags = [
            "diff-index",
            "--shortstat",
            "--find-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--ignore-submodules=all",
        ];
        let summary = self.run(&[&flags[..], &[&base, "--"]].concat())?;
        let count = |word: &str| {
            summary.split(", ").find(|part| part.contains(word))?.split(' ').next()?.parse().ok()
        };
        let counts = Counts {
            added: count("insertion").unwrap_or(0),
            removed: count("deletion").unwrap_or(0),
        };
        (counts != Counts::default()).then_some(counts)
    }

    /// What a command printed, if it succeeded in time.
    fn run(&self, args: &[&str]) -> Option<String> {
        let mut command = Command::new("git");
        // Started from a git hook, we would inherit variables that point at another repository.
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
        {
            command.env_remove(name);
        }
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("LC_ALL", "C"),
        ]);
        command.env("GIT_CONFIG_COUNT", self.settings.len().to_string());
        for (index, (key, value)) in self.settings.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        command
            .arg("-C")
            .arg(self.folder)
            .args(args)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        let (mut output, (sender, printed)) = (child.stdout.take()?, mpsc::channel());
        thread::spawn(move || {
            let mut text = String::new();
            _ = sender.send(output.read_to_string(&mut text).map(|_| text));
        });
        let text = printed.recv_timeout(TIME_LIMIT).inspect_err(|_| _ = child.kill());
        child.wait().ok().filter(|status| status.success())?;
        Some(text.ok()?.ok()?.trim_end_matches('\n').to_owned())
    }
}
