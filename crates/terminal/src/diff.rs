//! Draws diffs, and the counts that go with them.

use tooltrail_core::diff::{Counts, DiffLine, Sign};
use tooltrail_core::view::cards::FileDiff;

use crate::code::Painter;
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
    let (mut row, badge) = (Line::new("╰─ ", DIM), badge(" ", counts));
    row.append(&Line::new(path, DIM).clip_start(width.saturating_sub(row.width() + badge.width())));
    row.before(&badge, width)
}

pub fn hunks(file: &FileDiff, options: Options) -> Vec<Line> {
    let number = |line: &DiffLine| line.new.or(line.old);
    let digits = file
        .hunks
        .iter()
        .flatten()
        .filter_map(number)
        .max()
        .map_or(0, |last| last.to_string().len());
    let mut painter = Painter::new(&file.path, options);
    let mut lines = Vec::new();
    for (index, hunk) in file.hunks.iter().enumerate() {
        if index > 0 {
            lines.push(Line::new(&format!("{:>digits$}", "⋮"), DIM));
        }
        for line in hunk {
            // Removed code is not part of the file that the grammar is following.
            let (sign, style, code) = match line.sign {
                Sign::Added => ("+ ", GOOD, painter.line(&line.text, GOOD)),
                Sign::Removed => ("- ", BAD, Line::new(&line.text, BAD)),
                Sign::Same => ("  ", PLAIN, painter.line(&line.text, DIM)),
            };
            let place = number(line).map(|number| number.to_string()).unwrap_or_default();
            let place = if digits == 0 { place } else { format!("{place:>digits$} ") };
            let gutter = Line::new(&place, if line.sign == Sign::Same { DIM } else { style })
                .with(sign, style);
            lines.extend(wrap::hang(&gutter, code.fold(options.inset(gutter.width()).width)));
        }
    }
    lines
}
