//! Tells where a path is: in the project, in a place for throwaway files, or elsewhere.

use super::file_kinds::{self, PACKAGE_FOLDERS, segments};
use crate::paths;

const TEMPORARY_ROOTS: &[&str] = &[
    "/tmp",
    "/var/tmp",
    "/var/folders",
    "/private/tmp",
    "/private/var/tmp",
    "/private/var/folders",
    "/dev",
    "/proc",
    "/run",
];
/// Where agents keep their own plans, notes and memory, and where programs keep caches.
const WORKING_FOLDERS: &[[&str; 2]] = &[
    [".claude", "plans"],
    [".claude", "projects"],
    [".claude", "todos"],
    [".claude", "tasks"],
    [".claude", "agent-memory"],
    [".codex", "memories"],
    [".codex", "plans"],
    [".copilot", "session-state"],
    [".cursor", "plans"],
    [".gemini", "tmp"],
    [".gemini", "antigravity"],
    [".qwen", "tmp"],
    ["share", "opencode"],
    ["Local", "Temp"],
    ["Library", "Caches"],
];

/// The folder that a session started in. It is empty if that is not known.
#[derive(Clone, Copy)]
pub struct Project<'a>(&'a str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In the project, or in another working tree of it.
    Project,
    /// Temporary files, what a build makes, logs, and an agent's own notes.
    Throwaway,
    Outside,
}

impl<'a> Project<'a> {
    pub fn new(folder: &'a str) -> Self {
        Self(folder.trim_end_matches(['/', '\\']))
    }

    /// The whole path of `path` as seen from `folder`, spelled as the project's folder is.
    pub fn resolve(self, folder: &str, path: &str) -> String {
        if let Some(rest) = path.strip_prefix('~').filter(|rest| is_empty_or_below(rest)) {
            return paths::join(self.home().unwrap_or("~"), rest.trim_start_matches(['/', '\\']));
        }
        if let Some(rest) = self.below_own_drive(path) {
            return paths::join(&self.0[..self.0.len().min("C:\\".len())], rest);
        }
        match path.strip_prefix('/') {
            Some("") => path.to_owned(),
            Some(rest) => paths::join("/", rest),
            None => paths::join(folder, path),
        }
    }

    /// What follows the project's drive, which may be written `D:\`, `d:/` or, in Git Bash, `/d/`.
    fn below_own_drive(self, path: &str) -> Option<&str> {
        let [drive, b':', b'/' | b'\\', ..] = self.0.as_bytes() else { return None };
        let ([letter, b':', b'/' | b'\\', ..] | [b'/', letter, b'/', ..]) = path.as_bytes() else {
            return None;
        };
        letter.eq_ignore_ascii_case(drive).then(|| &path["C:\\".len()..])
    }

    /// The user's home folder, if the project is in it.
    fn home(self) -> Option<&'a str> {
        if below("/root", self.0).is_some() {
            return Some("/root");
        }
        let mut parts = self.0.split(['/', '\\']);
        let (root, homes, user) = (parts.next()?, parts.next()?, parts.next()?);
        let length = root.len() + homes.len() + user.len() + "//".len();
        matches!(homes, "home" | "Users").then(|| &self.0[..length])
    }

    /// The path as the user would write it.
    pub fn label(self, path: &str) -> String {
        match below(self.0, path) {
            Some("") => return paths::name(path).to_owned(),
            Some(inside) => return inside.to_owned(),
            None => {}
        }
        match self.home().and_then(|home| below(home, path)) {
            Some("") => "~".to_owned(),
            Some(inside) => format!("~/{}", inside.replace('\\', "/")),
            None => path.to_owned(),
        }
    }

    /// The path from the project's folder, or all of it if it is elsewhere.
    pub fn relative(self, path: &str) -> &str {
        below(self.0, path).unwrap_or(path)
    }

    /// True for a path in the system's temporary folders, unless it is in the project.
    pub fn is_temporary(self, path: &str) -> bool {
        below(self.0, path).is_none()
            && TEMPORARY_ROOTS.iter().any(|root| below(root, path).is_some())
    }

    pub fn locate(self, path: &str) -> Location {
        let inside = below(self.0, path);
        let relative = inside.unwrap_or(path);
        if self.is_temporary(path)
            || file_kinds::is_throwaway(relative)
            || is_working_file(relative)
        {
            return Location::Throwaway;
        }
        if inside.is_some() {
            return Location::Project;
        }
        if self.0.is_empty() || !paths::is_absolute(path) || self.is_in_same_repository(path) {
            return Location::Project;
        }
        Location::Outside
    }

    /// A transcript does not say where the repository is, so this goes by the usual names: a working
    /// tree of `app` is `app-fix` or is under `worktrees`, and `app/packages/ui` is a part of `app`.
    fn is_in_same_repository(self, path: &str) -> bool {
        if path.strip_prefix(self.0).is_some_and(|rest| rest.starts_with(['-', '.', '_']))
            || segments(path).any(|segment| segment.ends_with("worktrees"))
        {
            return true;
        }
        let mut folder = self.0;
        while let Some((parent, name)) = folder.rsplit_once(['/', '\\']) {
            if PACKAGE_FOLDERS.contains(&name) && Some(parent) != self.home() {
                return below(parent, path).is_some();
            }
            folder = parent;
        }
        false
    }
}

fn is_empty_or_below(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['/', '\\'])
}

/// The rest of `path` if it is in `folder`, or an empty text if it is that folder.
pub fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = paths::without_start(folder, path).filter(|_| !folder.is_empty())?;
    is_empty_or_below(rest).then(|| rest.trim_start_matches(['/', '\\']))
}

fn is_working_file(path: &str) -> bool {
    let mut pairs = segments(path).zip(segments(path).skip(1));
    pairs.any(|(parent, child)| WORKING_FOLDERS.contains(&[parent, child]))
}
