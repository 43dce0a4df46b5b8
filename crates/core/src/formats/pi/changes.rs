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
/// file, and any other line has that in the old file.
fn unified_from_numbered(numbered: Json<'_>) -> String {
    let mut diff = String::new();
    // How many more lines have been added than removed so far.
    let mut growth = 0_i64;
    let mut is_in_hunk = false;
    for line in numbered.text().lines() {
        let (sign, rest) = line.split_at_checked(1).unwrap_or_default();
        let rest = rest.trim_start();
        let (number, text) = rest.split_once(' ').unwrap_or((rest, ""));
        // A line without a number, such as `...`, separates hunks.
        let Ok(number) = number.parse::<u32>().map(i64::from) else {
            is_in_hunk = false;
            continue;
        };
        if !is_in_hunk {
            is_in_hunk = true;
            let old_start = if sign == "+" { number - growth } else { number };
            diff.push_str(&format!("@@ -{old_start} +{} @@\n", old_start + growth));
        }
        match sign {
            "+" => growth += 1,
            "-" => growth -= 1,
            _ => {}
        }
        diff.extend([sign, text, "\n"]);
    }
    diff
}
