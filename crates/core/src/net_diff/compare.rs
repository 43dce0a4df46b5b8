//! Compares a file's original text with its current one.

use similar::DiffTag;

use super::Inexact;
use super::text::FileText;
use crate::diff::{self, CONTEXT_LINES, DiffLine, Hunk, Sign};

/// Comparing takes too long if both sides have more lines than this from the first change to the last.
const MAX_COMPARED_LINES: usize = 8000;

/// Known lines that follow one another, in one version of a file.
struct Run<'a> {
    /// The index of the first of them.
    start: usize,
    lines: Vec<&'a str>,
    lacks_newline: bool,
}

/// A line that was never shown was never changed, so each run between two such lines is compared
/// by itself.
pub fn hunks(file: &FileText) -> Result<Vec<Hunk>, Inexact> {
    let mut hunks = Vec::new();
    let mut old_start = 0;
    for (old_lines, new_lines) in file.original.split(Option::is_none).zip(file.known_runs()) {
        let is_last = file.is_end(new_lines.end);
        let old = Run {
            start: old_start,
            lines: old_lines.iter().filter_map(Option::as_deref).collect(),
            lacks_newline: is_last && file.original_lacks_newline,
        };
        let new = Run {
            start: new_lines.start,
            lines: new_lines.filter_map(|index| file.line(index)).collect(),
            lacks_newline: is_last && file.current_lacks_newline,
        };
        old_start += old_lines.len() + 1;
        if old.lines != new.lines || old.lacks_newline != new.lacks_newline {
            hunks.extend(hunks_of_run(&old, &new)?);
        }
    }
    Ok(hunks)
}

fn hunks_of_run(old: &Run<'_>, new: &Run<'_>) -> Result<Vec<Hunk>, Inexact> {
    let old_last = old.unended_line();
    let new_last = new.unended_line();
    let old_lines = old.lines_to_compare(old_last.as_deref());
    let new_lines = new.lines_to_compare(new_last.as_deref());
    if is_too_large(&old_lines, &new_lines) {
        return Err(Inexact::TooLarge);
    }
    let mut hunks = Vec::new();
    for ops in similar::group_diff_ops(diff::shortest_edit(&old_lines, &new_lines), CONTEXT_LINES) {
        let mut hunk = Hunk::new();
        for op in ops {
            if op.tag() == DiffTag::Equal {
                for (old_index, new_index) in op.old_range().zip(op.new_range()) {
                    let numbers = (old.number(old_index), new.number(new_index));
                    hunk.push(diff_line(Sign::Same, numbers, old.lines[old_index]));
                }
                continue;
            }
            for index in op.old_range() {
                hunk.push(diff_line(Sign::Removed, (old.number(index), None), old.lines[index]));
            }
            for index in op.new_range() {
                hunk.push(diff_line(Sign::Added, (None, new.number(index)), new.lines[index]));
            }
        }
        hunks.push(hunk);
    }
    Ok(hunks)
}

fn diff_line(sign: Sign, (old, new): (Option<u32>, Option<u32>), text: &str) -> DiffLine {
    DiffLine { sign, old, new, text: text.to_owned() }
}

fn is_too_large(old: &[&str], new: &[&str]) -> bool {
    let prefix = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let from_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_end.take_while(|(old, new)| old == new).count();
    old.len().min(new.len()) - prefix - suffix > MAX_COMPARED_LINES
}

impl Run<'_> {
    fn number(&self, index: usize) -> Option<u32> {
        u32::try_from(self.start + index + 1).ok()
    }

    /// To git, a last line without a newline differs from the same line with one. This is that line
    /// with a mark that no other line can have.
    fn unended_line(&self) -> Option<String> {
        self.lines.last().filter(|_| self.lacks_newline).map(|line| format!("\n{line}"))
    }

    fn lines_to_compare<'a>(&'a self, unended_line: Option<&'a str>) -> Vec<&'a str> {
        let mut lines = self.lines.clone();
        if let Some(line) = unended_line {
            lines.pop();
            lines.push(line);
        }
        lines
    }
}
