//! Walks a tree of folders, and follows its links.
//!
//! Invariant: a walk ends soon however the links are laid, and opens nothing but folders. Links that
//! lead to the same folder multiply the paths to it at each level, so a folder is not searched again.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsStr;
use std::fs::{self, FileType};
use std::io;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};

use tooltrail_store::files::special_kind;

pub enum Found {
    File,
    /// It is reported before it is listed.
    Folder,
    /// A pipe, a socket or a device, with what to call it.
    Special(&'static str),
    /// A link to a folder that has been searched, or that holds the link itself.
    RepeatedFolder,
    Failure(io::Error),
}

/// Shows `visit` all that is at most `max_depth` levels below `start`, with its depth. What has a
/// name that is not `is_wanted` is left out.
pub fn walk(
    start: &Path,
    max_depth: usize,
    is_wanted: &dyn Fn(&OsStr) -> bool,
    visit: &mut dyn FnMut(&Path, usize, Found),
) {
    if start.file_name().is_some_and(|name| !is_wanted(name)) {
        return;
    }
    let mut walk =
        Walk { max_depth, is_wanted, visit, searched: HashMap::new(), links: VecDeque::new() };
    match start.symlink_metadata() {
        Ok(metadata) => walk.look_at(start, 0, metadata.file_type()),
        Err(cause) => (walk.visit)(start, 0, Found::Failure(cause)),
    }
    while let Some((link, depth)) = walk.links.pop_front() {
        walk.follow(&link, depth);
    }
}

struct Walk<'a> {
    max_depth: usize,
    is_wanted: &'a dyn Fn(&OsStr) -> bool,
    visit: &'a mut dyn FnMut(&Path, usize, Found),
    /// The least depth at which each folder has been searched, by its device and inode.
    searched: HashMap<(u64, u64), usize>,
    /// Links are followed last, so that a folder is found under its own path if it can be.
    links: VecDeque<(PathBuf, usize)>,
}

impl Walk<'_> {
    fn look_at(&mut self, path: &Path, depth: usize, kind: FileType) {
        if kind.is_symlink() {
            self.links.push_back((path.to_owned(), depth));
        } else if kind.is_dir() {
            if let Err(cause) = self.search(path, depth) {
                (self.visit)(path, depth, Found::Failure(cause));
            }
        } else {
            (self.visit)(path, depth, special_kind(kind).map_or(Found::File, Found::Special));
        }
    }

    fn follow(&mut self, link: &Path, depth: usize) {
        match link.metadata() {
            Ok(target) if target.is_dir() && leads_upwards(link) => {
                (self.visit)(link, depth, Found::RepeatedFolder);
            }
            Ok(target) => self.look_at(link, depth, target.file_type()),
            Err(cause) => (self.visit)(link, depth, Found::Failure(cause)),
        }
    }

    fn search(&mut self, folder: &Path, depth: usize) -> io::Result<()> {
        if depth >= self.max_depth {
            (self.visit)(folder, depth, Found::Folder);
            return Ok(());
        }
        let metadata = folder.metadata()?;
        let identity = (metadata.dev(), metadata.ino());
        // From nearer the start, the search reaches further into the folder than it did before.
        if self.searched.get(&identity).is_some_and(|&earlier| earlier <= depth) {
            (self.visit)(folder, depth, Found::RepeatedFolder);
            return Ok(());
        }
        self.searched.insert(identity, depth);
        (self.visit)(folder, depth, Found::Folder);

        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            entries.push((entry.file_name(), entry.file_type()));
        }
        // The order decides which of two links to a folder is followed.
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        for (name, kind) in entries {
            if !(self.is_wanted)(&name) {
                continue;
            }
            let path = folder.join(name);
            match kind {
                Ok(kind) => self.look_at(&path, depth + 1, kind),
                Err(cause) => (self.visit)(&path, depth + 1, Found::Failure(cause)),
            }
        }
        Ok(())
    }
}

/// Returns true if the link is somewhere inside the folder that it leads to.
fn leads_upwards(link: &Path) -> bool {
    let (Ok(target), Some(Ok(place))) =
        (link.canonicalize(), link.parent().map(Path::canonicalize))
    else {
        return false;
    };
    place.starts_with(target)
}
