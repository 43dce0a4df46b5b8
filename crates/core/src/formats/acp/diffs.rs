//! Diffs. Version 1 gives one file's two texts. Version 2 lists files, and may add a patch for them.

use super::content;
use crate::body::Body;
use crate::classify::change::{Change, Op};
use crate::diff::{self, Counts};
use crate::json::Json;

const FILE_HEADER: &str = "diff --git ";

/// The changes in a call's `content`. `deletes` is true if the call's kind says that it deletes.
pub fn changes(content: Json<'_>, deletes: bool) -> Vec<Change> {
    let mut changes = Vec::new();
    for item in content::items_of(content, "diff") {
        if item.get("changes").is_array() {
            changes.extend(listed_changes(item));
        } else {
            changes.push(change_between_texts(item, deletes));
        }
    }
    changes
}

fn change_between_texts(item: Json<'_>, deletes: bool) -> Change {
    let path = item.get("path").non_blank();
    let old = item.get("oldText").text();
    let new = item.get("newText");
    if deletes && new.text().is_empty() {
        return Change::reported_whole(path, Op::Delete, item.get("oldText"));
    }
    if old.is_empty() {
        return Change::reported_whole(path, Op::Create, new);
    }
    let counts = Counts::between(&old, &new.text());
    Change::reported(path, Op::Edit, Some(counts), item.body(unified_diff))
}

fn unified_diff(item: Json<'_>) -> String {
    diff::unified(&item.get("oldText").text(), &item.get("newText").text(), None)
}

fn listed_changes(item: Json<'_>) -> Vec<Change> {
    let patch = item.get("patch");
    let is_readable = matches!(patch.get("format").raw_str(), "git_patch" | "");
    let text = if is_readable { patch.get("text").text() } else { "".into() };
    let sections = sections_of(&text);
    let is_for_one_file = sections.len() == 1 && item.get("changes").items().count() == 1;

    let mut changes = Vec::new();
    for change in item.get("changes").items() {
        let path = change.get("path").text();
        let op = match change.get("operation").raw_str() {
            "add" | "copy" => Op::Create,
            "delete" => Op::Delete,
            _ => Op::Edit,
        };
        let section =
            if is_for_one_file { sections.first().copied() } else { section_for(&path, &sections) };
        let diff = section.map_or(Body::Empty, |section| section.to_owned().into());
        let is_move = change.get("operation").raw_str() == "move";
        changes.push(Change {
            moved_from: change.get("oldPath").non_blank().filter(|_| is_move),
            ..Change::reported(
                change.get("path").non_blank(),
                op,
                section.map(Counts::of_unified),
                diff,
            )
        });
    }
    changes
}

/// Cuts a patch into one part for each file.
fn sections_of(patch: &str) -> Vec<&str> {
    let mut starts = vec![0];
    starts.extend(patch.match_indices(&format!("\n{FILE_HEADER}")).map(|(at, _)| at + 1));
    starts.push(patch.len());
    let sections = starts.windows(2).map(|pair| &patch[pair[0]..pair[1]]);
    sections.filter(|section| !section.trim().is_empty()).collect()
}

/// A patch may name a file from the project's root, so the longest name that `path` ends in counts.
fn section_for<'a>(path: &str, sections: &[&'a str]) -> Option<&'a str> {
    let fits = |name: &&str| {
        path == *name || path.ends_with(&format!("/{}", name.trim_start_matches('/')))
    };
    let fitting =
        sections.iter().filter_map(|&section| Some((file_of(section).filter(fits)?, section)));
    fitting.max_by_key(|(name, _)| name.len()).map(|(_, section)| section)
}

/// The name that a section's file has afterwards, or had if it is deleted.
fn file_of(section: &str) -> Option<&str> {
    let name_after = |start: &str| {
        let mut header = section.lines().take_while(|line| !line.starts_with("@@"));
        let name = header.find_map(|line| line.strip_prefix(start))?.trim_end().trim_matches('"');
        (name != "/dev/null").then_some(name)
    };
    let name = ["+++ ", "--- ", "rename to ", "copy to "].into_iter().find_map(name_after)?;
    Some(name.strip_prefix("b/").or(name.strip_prefix("a/")).unwrap_or(name))
}
