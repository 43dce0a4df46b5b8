//! Draws a Markdown table, wrapping its widest columns until it fits.

use tooltrail_core::markdown::Alignment;

use crate::line::Line;
use crate::theme::{DIM, PLAIN};

const COLUMN_GAP: usize = 2;
/// No column is narrowed to less than this.
const MIN_COLUMN_WIDTH: usize = 6;

pub fn lines(
    header: &[Line],
    rows: &[Vec<Line>],
    alignments: &[Alignment],
    width: usize,
) -> Vec<Line> {
    let columns = alignments.len();
    let room = width.saturating_sub(COLUMN_GAP * columns.saturating_sub(1));
    if room < MIN_COLUMN_WIDTH * columns {
        return stacked(header, rows, width);
    }
    let widest_cell = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column)).chain(header.get(column));
        cells.map(Line::width).max().unwrap_or(0)
    };
    let widths = narrowed((0..columns).map(widest_cell).collect(), room);
    let rule: Vec<Line> = widths.iter().map(|&width| Line::new(&"─".repeat(width), DIM)).collect();

    let mut lines = row_lines(header, &widths, alignments);
    lines.extend(row_lines(&rule, &widths, alignments));
    for row in rows {
        lines.extend(row_lines(row, &widths, alignments));
    }
    lines
}

/// Caps the widths at the greatest limit that lets them all fit in `room`.
fn narrowed(widths: Vec<usize>, room: usize) -> Vec<usize> {
    if widths.iter().sum::<usize>() <= room {
        return widths;
    }
    let fits = |limit: usize| widths.iter().map(|&width| width.min(limit)).sum::<usize>() <= room;
    let mut limit = MIN_COLUMN_WIDTH;
    while fits(limit + 1) {
        limit += 1;
    }
    widths.iter().map(|&width| width.min(limit)).collect()
}

fn row_lines(cells: &[Line], widths: &[usize], alignments: &[Alignment]) -> Vec<Line> {
    let wrapped_cells: Vec<Vec<Line>> =
        cells.iter().zip(widths).map(|(cell, &width)| cell.clone().wrap(width)).collect();
    let height = wrapped_cells.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![Line::default(); height];
    for (index, line) in lines.iter_mut().enumerate() {
        // Spaces are written only when text follows them, so that no line ends in any.
        let mut pending_spaces = 0;
        for ((cell, width), alignment) in wrapped_cells.iter().zip(widths).zip(alignments) {
            let spare = width.saturating_sub(cell.get(index).map_or(0, Line::width));
            let left_padding = match alignment {
                Alignment::Left => 0,
                Alignment::Center => spare / 2,
                Alignment::Right => spare,
            };
            pending_spaces += left_padding;
            if let Some(text) = cell.get(index) {
                line.push(&" ".repeat(pending_spaces), PLAIN);
                line.append(text);
                pending_spaces = 0;
            }
            pending_spaces += spare - left_padding + COLUMN_GAP;
        }
    }
    lines
}

/// With no room for columns, each row becomes a list of `header: cell`.
fn stacked(header: &[Line], rows: &[Vec<Line>], width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for row in rows {
        if !lines.is_empty() {
            lines.push(Line::default());
        }
        for (name, cell) in header.iter().zip(row) {
            let mut line = name.clone().with(": ", DIM);
            line.append(cell);
            lines.extend(line.wrap(width));
        }
    }
    lines
}
