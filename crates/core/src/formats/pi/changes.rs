//! The changes to files that a result's `details` report.

use crate::classify::change::{Change, Op};
use crate::diff::{self, Counts};
use crate::json::Json;

pub fn changes(details: Json<'_>) -> Vec<Change> {
    let patch = details.get("patch");
    if patch.is_string() {
        return vec![Change::reported_diff(None, patch)];
    }
    let numbered = details.get("diff");
    if let Some(text) = numbered.str() {
        let counts = text.lines().map(Counts::of_line).sum();
        let diff = numbered.body(unified_from_numbered);
        return vec![Change::reported(None, Op::Edit, Some(counts), diff)];
    }
    details.get("diffs").items().map(cell_change).collect()
}

/// An edit that one of Prime Agent's cells made.
fn cell_change(edit: Json<'_>) -> Change {
    let counts = Counts::between(&edit.get("oldStr").text(), &edit.get("newStr").text());
    Change::reported(edit.get("path").non_blank(), Op::Edit, Some(counts), edit.body(cell_diff))
}

fn cell_diff(edit: Json<'_>) -> String {
    let first_line = edit.get("startLine").number();
    diff::unified(&edit.get("oldStr").text(), &edit.get("newStr").text(), first_line)
}

/// Turns lines such as `+ 12 text` into a unified diff. An added line has its number in the new
/// file, and a removed line has that in the old file. Some versions give wrong numbers to the
/// unchanged lines before a change, so a hunk is placed by its first changed line.
fn unified_from_numbered(numbered: Json<'_>) -> String {
    let numbered = numbered.text();
    let lines: Vec<Option<NumberedLine<'_>>> = numbered.lines().map(NumberedLine::parse).collect();
    let mut diff = String::new();
    // How many more lines have been added than removed so far.
    let mut growth = 0_i64;
    // A line without a number, such as `...`, separates hunks.
    for hunk in lines.split(Option::is_none) {
        let hunk: Vec<&NumberedLine<'_>> = hunk.iter().flatten().collect();
        let position = hunk.iter().position(|line| matches!(line.sign, "+" | "-")).unwrap_or(0);
        let Some(anchor) = hunk.get(position) else { continue };
        let old_number = if anchor.sign == "+" { anchor.number - growth } else { anchor.number };
        let old_start = old_number - position as i64;
        diff.push_str(&format!("@@ -{old_start} +{} @@\n", old_start + growth));
        for line in hunk {
            match line.sign {
                "+" => growth += 1,
                "-" => growth -= 1,
                _ => {}
            }
            diff.extend([line.sign, line.text, "\n"]);
        }
    }
    diff
}

struct NumberedLine<'a> {
    sign: &'a str,
    number: i64,
    text: &'a str,
}

impl<'a> NumberedLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (sign, rest) = line.split_at_checked(1)?;
        let rest = rest.trim_start();
        let (number, text) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self { sign, number: number.parse::<u32>().ok()?.into(), text })
    }
}
