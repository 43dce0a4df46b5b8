//! Walks the agents' folders.

use std::io;
use std::path::{Path, PathBuf};

use tooltrail_core::formats::Agent;
use walkdir::WalkDir;

use crate::catalog::sessions_in;
use crate::family::owner_of;
use crate::roots::{MAX_DEPTH, Root};
use crate::stamp::Stamp;

#[derive(Default)]
pub struct Scan {
    pub files: Vec<(PathBuf, Stamp)>,
    /// What could not be looked at, and why.
    pub refused: Vec<(PathBuf, String)>,
}

impl Scan {
    /// Adds the transcripts at or below `start`, which is in `root`. `enter` is shown each folder
    /// that sessions can appear in, before it is listed.
    pub fn add(&mut self, root: &Root, start: &Path, enter: &mut dyn FnMut(&Path)) {
        let Ok(above) = start.strip_prefix(&root.folder).map(|rest| rest.iter().count()) else {
            return;
        };
        // These keep other things deep in their folders, and no sub-agents.
        let deepest = if matches!(root.agent, Some(Agent::OpenCode | Agent::Copilot)) {
            root.depth
        } else {
            MAX_DEPTH
        };
        let walk = WalkDir::new(start)
            .max_depth(deepest.saturating_sub(above))
            .follow_links(true)
            .into_iter();
        let is_sub_agents = |path: &Path| path.iter().any(|name| name == "subagents");
        for entry in walk.filter_entry(|entry| entry.file_name() != "tool-results") {
            let Ok(entry) = entry.inspect_err(|error| {
                error
                    .path()
                    .zip(error.io_error())
                    .into_iter()
                    .for_each(|(path, cause)| self.refuse(path, cause))
            }) else {
                continue;
            };
            let (path, depth) = (entry.path(), above + entry.depth());
            let is_near = || !is_sub_agents(path.strip_prefix(&root.folder).unwrap_or(path));
            if entry.file_type().is_dir() && depth < root.depth && is_near() {
                enter(path);
            }
            if entry.file_type().is_file()
                && ((depth <= root.depth && is_near()) || owner_of(path).is_some())
            {
                match sessions_in(path.to_owned()) {
                    Ok(found) => self.files.extend(found),
                    Err(cause) => self.refuse(path, &cause),
                }
            }
        }
    }

    fn refuse(&mut self, path: &Path, cause: &io::Error) {
        // What has gone is no problem, but a link to it is.
        if cause.kind() != io::ErrorKind::NotFound || path.is_symlink() {
            self.refused.push((path.to_owned(), cause.to_string()));
        }
    }
}
