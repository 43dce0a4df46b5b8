//! Reads the files in which an agent saves outputs that are too long for its transcript.

use std::path::{Path, PathBuf};

use tooltrail_core::body;
use tooltrail_core::json::Document;
use tooltrail_runtime::Logged as _;

use super::naming;
use crate::walk;

/// The text of the side file called `name` that belongs to the session at `transcript`.
pub fn read(transcript: &Path, name: &str) -> Option<String> {
    let file = naming::discoveries()
        .filter_map(|agent| agent.side_files_folder(transcript))
        .find_map(|folder| entry_named(&folder, name))?;
    // A link is not followed, so that a session from someone else cannot show the user's other files.
    if file.is_symlink() {
        return None;
    }
    let text = walk::read_side_file(&file).or_debug(format_args!("read {}", file.display()))?;
    // The result of an MCP tool is saved as its list of blocks.
    let document = Document::parse(if name.ends_with(".json") { &text } else { "" });
    if document.root().has_item_of("text") {
        return Some(body::content(document.root()));
    }
    Some(text)
}

fn entry_named(folder: &Path, name: &str) -> Option<PathBuf> {
    if folder.is_symlink() {
        return None;
    }
    let entries = folder.read_dir().or_debug(format_args!("list {}", folder.display()))?;
    entries.flatten().find(|entry| entry.file_name() == name).map(|entry| entry.path())
}
