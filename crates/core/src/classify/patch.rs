//! Reads the `*** Begin Patch` format into one change per file.

use super::act::{Act, ActKind};
use super::change::{Change, CountsSource, Op};
use crate::diff::Counts;
use crate::json::Json;
use crate::paths;

const ADD_HEADER: &str = "*** Add File:";
const UPDATE_HEADER: &str = "*** Update File:";
const DELETE_HEADER: &str = "*** Delete File:";
const MOVE_HEADER: &str = "*** Move to:";

/// The part of a patch that is about one file.
struct Section<'a> {
    op: Op,
    path: &'a str,
    new_path: Option<&'a str>,
    /// Its lines so far, as a unified diff.
    diff: String,
}

impl<'a> Section<'a> {
    /// The section that `line` starts, if it is a header.
    fn from_header(line: &'a str) -> Option<Self> {
        let headers =
            [(ADD_HEADER, Op::Create), (UPDATE_HEADER, Op::Edit), (DELETE_HEADER, Op::Delete)];
        for (header, op) in headers {
            if let Some(path) = line.strip_prefix(header) {
                // A patch has no line numbers, but a whole file is known to start at 1.
                let hunk_header = if op == Op::Edit { "@@\n" } else { "@@ -1 +1 @@\n" };
                return Some(Self {
                    op,
                    path: path.trim(),
                    new_path: None,
                    diff: hunk_header.to_owned(),
                });
            }
        }
        None
    }

    fn into_change(self, cwd: &str) -> Change {
        let counts = Counts::of_unified(&self.diff);
        // A patch need not list the lines of a file that it deletes.
        let is_size_known = self.op != Op::Delete || counts.removed > 0;
        let change = Change {
            moved_from: None,
            path: if self.path.is_empty() { None } else { Some(paths::join(cwd, self.path)) },
            op: self.op,
            counts_source: CountsSource::Input(is_size_known.then_some(counts)),
            diff: self.diff.into(),
        };
        change.moved_to(self.new_path.map(|path| paths::join(cwd, path)))
    }
}

/// What `patch` does when it is applied in the folder `cwd`. There is always at least one act.
pub fn acts(patch: &str, cwd: &str) -> Vec<Act> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for line in patch.lines() {
        if let Some(section) = Section::from_header(line) {
            sections.push(section);
        } else if let Some(new_path) = line.strip_prefix(MOVE_HEADER)
            && let Some(section) = sections.last_mut()
        {
            section.new_path = Some(new_path.trim());
        } else if !line.starts_with("***")
            && let Some(section) = sections.last_mut()
        {
            section.diff.push_str(line);
            section.diff.push('\n');
        }
    }
    if sections.is_empty() {
        return vec![Act::Use(ActKind::Edit, None)];
    }
    sections.into_iter().map(|section| Act::Change(section.into_change(cwd))).collect()
}

/// What a call of a patch tool does.
pub(super) fn acts_of_input(input: Json<'_>, cwd: &str) -> Vec<Act> {
    // The patch tool of OpenAI's API gives one file's change as an object.
    let operation = input.get("operation");
    if !operation.is_object() {
        return acts(&input.first_of(&["input", "patch", "patchText"]).or(input).text(), cwd);
    }
    let header = match operation.kind() {
        "create_file" => ADD_HEADER,
        "delete_file" => DELETE_HEADER,
        _ => UPDATE_HEADER,
    };
    let path = operation.get("path").text();
    let diff = operation.get("diff").text();
    acts(&format!("{header} {path}\n{diff}"), cwd)
}
