//! Shortens a folder's path for a line of the sidebar.

use crate::other_machine::split_label;
use crate::paths;

/// A folder's line has room for this many characters.
const MAX_FOLDER_CHARS: usize = 36;

/// The folder in short. Returns `None` for one that says nothing of where the work was done.
pub(super) fn folder_line(directory: &str) -> Option<String> {
    if matches!(directory, "" | "." | "/") {
        return None;
    }
    let (machine, folder) = split_label(directory);
    let room = MAX_FOLDER_CHARS.saturating_sub(machine.chars().count());
    Some(format!("{machine}{}", shortened_to(room, folder)))
}

fn shortened_to(room: usize, directory: &str) -> String {
    let fits = |short: &str| short.chars().count() <= room;
    let short = paths::shortened(directory, fits);
    // A last segment such as `src` says little by itself, so then the path's start is kept too.
    if short.starts_with('…') && short.matches(['/', '\\']).count() == 1 {
        for (index, _) in directory.rmatch_indices(['/', '\\']) {
            let with_start = format!("{}{short}", &directory[..=index]);
            if index > 1 && fits(&with_start) {
                return with_start;
            }
        }
    }
    short
}
