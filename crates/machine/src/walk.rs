//! Lists files, and takes their names apart.

use std::fs;
use std::path::{Path, PathBuf};

use tooltrail_store::files::private::is_missing;
use walkdir::WalkDir;

/// The deepest that any folder is searched.
pub const MAX_DEPTH: usize = 16;

/// The files down to `depth` levels below `folder`, in the order of their names.
pub fn files(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name();
    walk.into_iter().filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        Err(error) => {
            if !error.io_error().is_some_and(is_missing) {
                tracing::debug!("could not list a folder: {error}");
            }
            None
        }
    })
}

/// The files of JSON lines down to `depth` levels below `folder`.
pub fn json_lines_files(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    files(folder, depth).filter(|path| is_json_lines(file_name(path)))
}

/// The entries of `folder` that have this extension. A folder that cannot be listed has none.
pub fn with_extension(
    folder: &Path,
    extension: &'static str,
) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(move |path| path.extension().is_some_and(|own| own == extension))
}

pub fn is_json_lines(file_name: &str) -> bool {
    file_name.ends_with(".jsonl") || file_name.ends_with(".jsonl.zst")
}

/// The last part of a path. It is empty if that is not UTF-8.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A file's name without the extensions that transcripts have.
pub fn stem(path: &Path) -> &str {
    file_name(path).trim_end_matches(".zst").trim_end_matches(".jsonl").trim_end_matches(".json")
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
