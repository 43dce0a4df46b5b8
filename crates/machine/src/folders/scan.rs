//! Walks the roots for transcripts.

use std::io;
use std::path::{Path, PathBuf};

use tooltrail_store::Version;
use walkdir::WalkDir;

use super::naming;
use super::roots::Roots;
use crate::environment::Environment;
use crate::integration::{FolderKind, Root};

#[derive(Default)]
pub struct Scan {
    pub transcripts: Vec<(PathBuf, Version)>,
    /// What could not be looked at, each with the reason.
    pub failures: Vec<(PathBuf, String)>,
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

    fn add(
        &mut self,
        environment: &Environment,
        root: &Root,
        start: &Path,
        on_folder: &mut dyn FnMut(&Path),
    ) {
        let Ok(within_root) = start.strip_prefix(&root.folder) else { return };
        let start_depth = within_root.iter().count();
        let entries = WalkDir::new(start)
            .max_depth(root.search_depth.saturating_sub(start_depth))
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| {
                naming::folder_kind(entry.file_name()) != Some(FolderKind::Other)
            });
        for entry in entries {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    match (error.path(), error.io_error()) {
                        (Some(path), Some(cause)) => self.fail(path, cause),
                        _ => tracing::debug!("skipped part of {}: {error}", start.display()),
                    }
                    continue;
                }
            };
            let path = entry.path();
            let depth = start_depth + entry.depth();
            let is_sessions_place = depth <= root.session_depth && !is_among_sub_agents(root, path);
            if entry.file_type().is_dir() && is_sessions_place && depth < root.session_depth {
                on_folder(path);
            }
            if entry.file_type().is_file() && (is_sessions_place || naming::owner(path).is_some()) {
                match naming::transcripts_in(path.to_owned(), environment) {
                    Ok(found) => self.transcripts.extend(found),
                    Err(cause) => self.fail(path, &cause),
                }
            }
        }
    }

    fn fail(&mut self, path: &Path, cause: &io::Error) {
        // A file that has just been deleted is no failure, but a link that leads nowhere is one.
        if cause.kind() != io::ErrorKind::NotFound || path.is_symlink() {
            self.failures.push((path.to_owned(), cause.to_string()));
        }
    }
}

fn is_among_sub_agents(root: &Root, path: &Path) -> bool {
    let within_root = path.strip_prefix(&root.folder).unwrap_or(path);
    within_root.iter().any(|name| naming::folder_kind(name) == Some(FolderKind::SubAgents))
}
