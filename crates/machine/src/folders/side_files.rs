//! Reads the files in which an agent saves outputs that are too long for its transcript.

use std::fs::{self, DirEntry};
use std::path::Path;

use tooltrail_core::body;
use tooltrail_core::json::Document;
use tooltrail_runtime::Logged as _;

use super::naming;

/// For a longer file, the transcript's preview is shown.
const MAX_BYTES: u64 = 64 << 20;

/// The text of the side file called `name` that belongs to the session at `transcript`.
pub fn read(transcript: &Path, name: &str) -> Option<String> {
    let file = naming::discoveries()
        .filter_map(|agent| agent.side_files_folder(transcript))
        .find_map(|folder| entry_named(&folder, name))?;
    // A link is not followed, so that a session from someone else cannot show the user's other files.
    let metadata = file.metadata().or_debug("look at a side file")?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        tracing::debug!("skipped {}: it is too long, or not a regular file", file.path().display());
        return None;
    }
    let bytes = fs::read(file.path()).or_debug("read a side file")?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    // The result of an MCP tool is saved as its list of blocks.
    let document = Document::parse(if name.ends_with(".json") { &text } else { "" });
    if document.root().has_item_of("text") {
        return Some(body::content(document.root()));
    }
    Some(text)
}

fn entry_named(folder: &Path, name: &str) -> Option<DirEntry> {
    if folder.is_symlink() {
        return None;
    }
    let entries = folder.read_dir().or_debug(format_args!("list {}", folder.display()))?;
    entries.flatten().find(|entry| entry.file_name() == name)
}
