//! Walks the roots for transcripts.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use tooltrail_runtime::Logged as _;
use tooltrail_store::{Version, map_on_all_cores};

use super::naming;
use super::roots::Roots;
use crate::environment::Environment;
use crate::integration::{FolderKind, Root};
use crate::walk::{self, Found};

#[derive(Default)]
pub struct Scan {
    pub transcripts: Vec<(PathBuf, Version)>,
    /// What could not be looked at, each with the reason.
    pub failures: Vec<(PathBuf, String)>,
    /// The pipes, sockets and devices, each with what to call it.
    pub special_files: Vec<(PathBuf, &'static str)>,
    /// The links that were not followed.
    pub repeated_folders: Vec<PathBuf>,
    /// The folders that were too deep to be searched.
    pub unsearched_folders: Vec<PathBuf>,
}

impl Scan {
    /// Finds the transcripts at or below `start`. `on_folder` is shown each folder in which sessions
    /// can appear, before that is listed.
    pub fn below(roots: &Roots, start: &Path, on_folder: &mut dyn FnMut(&Path)) -> Self {
        let mut scan = Self::default();
        for root in &roots.all {
            // One root can be inside another.
            let start = if root.folder.starts_with(start) { &root.folder } else { start };
            scan.add(&roots.environment, root, start, on_folder);
        }
        scan
    }

    /// Finds the transcripts down to the level of sessions, and leaves the folders there unsearched.
    pub fn top(roots: &Roots) -> Self {
        let mut scan = Self::default();
        for root in &roots.all {
            let root = Root { search_depth: root.session_depth.max(1), ..root.clone() };
            scan.add(&roots.environment, &root, &root.folder, &mut |_| {});
        }
        scan
    }

    fn add(
        &mut self,
        environment: &Environment,
        root: &Root,
        start: &Path,
        on_folder: &mut dyn FnMut(&Path),
    ) {
        let Ok(within_root) = start.strip_prefix(&root.folder) else { return };
        let start_depth = within_root.iter().count();
        let max_depth = root.search_depth.saturating_sub(start_depth);
        let is_wanted = |name: &OsStr, depth: usize| {
            root.leads_through(name, start_depth + depth)
                && naming::folder_kind(name) != Some(FolderKind::Other)
        };
        let mut files = Vec::new();
        walk::walk(start, max_depth, &is_wanted, &mut |path, depth_below_start, found| {
            let depth = start_depth + depth_below_start;
            let is_sessions_place =
                depth <= root.session_depth && !is_among_sub_agents(path, depth);
            match found {
                Found::Folder if is_sessions_place && depth < root.session_depth => on_folder(path),
                Found::File if is_sessions_place || naming::owner(path).is_some() => {
                    files.push(path.to_owned());
                }
                Found::Folder if depth == root.search_depth => {
                    self.unsearched_folders.push(path.to_owned());
                }
                Found::Folder | Found::File => {}
                Found::Special(kind) => self.special_files.push((path.to_owned(), kind)),
                Found::RepeatedFolder => self.repeated_folders.push(path.to_owned()),
                Found::Failure(cause) => self.fail(path, &cause),
            }
        });
        let found =
            map_on_all_cores(&files, |file| naming::transcripts_in(file.clone(), environment));
        for (file, transcripts) in files.iter().zip(found) {
            match transcripts {
                Ok(transcripts) => self.transcripts.extend(transcripts),
                Err(cause) => self.fail(file, &cause),
            }
            self.add_unknown_tables(file, environment);
        }
    }

    fn add_unknown_tables(&mut self, path: &Path, environment: &Environment) {
        if let Some(database) = naming::database_named(path, environment) {
            let tables = database.unknown_tables(path).or_debug("look at a database's tables");
            self.transcripts.extend(tables.flatten());
        }
    }

    fn fail(&mut self, path: &Path, cause: &io::Error) {
        // A file that has just been deleted is no failure, but a link that leads nowhere is one.
        if cause.kind() != io::ErrorKind::NotFound || path.is_symlink() {
            self.failures.push((path.to_owned(), cause.to_string()));
        }
    }
}

/// `depth` is how many levels below its root the path is.
fn is_among_sub_agents(path: &Path, depth: usize) -> bool {
    let mut within_root = path.iter().rev().take(depth);
    within_root.any(|name| naming::folder_kind(name) == Some(FolderKind::SubAgents))
}
