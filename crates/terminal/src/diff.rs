//! Draws diffs, and the counts that go with them.

use tooltrail_core::diff::{Counts, DiffLine, Sign};
use tooltrail_core::view::cards::FileDiff;

use crate::code::CodePainter;
use crate::line::Line;
use crate::theme::{BAD, DIM, GOOD, PLAIN};
use crate::{Options, wrap};

/// `+A −R` after `gap`, or nothing if the counts are not known.
pub fn badge(gap: &str, counts: Option<Counts>) -> Line {
    let Some(Counts { added, removed }) = counts else { return Line::default() };
    Line::new(gap, DIM).with(&format!("+{added} "), GOOD).with(&format!("−{removed}"), BAD)
}

/// `╰─ path +A −R`. The path is shortened before the counts are.
pub fn file_row(path: &str, counts: Option<Counts>, width: usize) -> Line {
    let mut row = Line::new("╰─ ", DIM);
    let badge = badge(" ", counts);
    let room_for_path = width.saturating_sub(row.width() + badge.width());
    row.append(&Line::new(path, DIM).clip_start(room_for_path));
    row.before(&badge, width)
}

pub fn hunks(file: &FileDiff, options: Options) -> Vec<Line> {
    let greatest_number = file.hunks.iter().flatten().filter_map(line_number).max();
    let digits = greatest_number.map_or(0, |number| number.to_string().len());
    let mut painter = CodePainter::new(&file.path, options);
    let mut lines = Vec::new();
    for (index, hunk) in file.hunks.iter().enumerate() {
        if index > 0 {
            lines.push(Line::new(&format!("{:>digits$}", "⋮"), DIM));
        }
        for line in hunk {
            let code = match line.sign {
                Sign::Added => painter.line(&line.text, GOOD),
                // Removed code is not part of the file that the highlighter is following.
                Sign::Removed => Line::new(&line.text, BAD),
                Sign::Same => painter.line(&line.text, DIM),
            };
            let gutter = gutter(line, digits);
            lines.extend(wrap::hang(
                &gutter,
                code.wrap_anywhere(options.inset(gutter.width()).width),
            ));
        }
    }
    lines
}

fn line_number(line: &DiffLine) -> Option<u32> {
    line.new.or(line.old)
}

/// The line's number and its sign. `digits` is 0 in a diff that has no numbers.
fn gutter(line: &DiffLine, digits: usize) -> Line {
    let mut number = String::new();
    if digits > 0 {
        let known = line_number(line).map(|number| number.to_string()).unwrap_or_default();
        number = format!("{known:>digits$} ");
    }
    match line.sign {
        Sign::Added => Line::new(&number, GOOD).with("+ ", GOOD),
        Sign::Removed => Line::new(&number, BAD).with("- ", BAD),
        Sign::Same => Line::new(&number, DIM).with("  ", PLAIN),
    }
}
