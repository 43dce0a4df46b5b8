//! Draws a Markdown table, wrapping its widest columns until it fits.

use pulldown_cmark::Alignment;

use crate::line::Line;
use crate::theme::{DIM, PLAIN};

const GAP: &str = "  ";
const MIN_COLUMN: usize = 6;

/// The first row is the header.
pub fn lines(rows: &[Vec<Line>], alignments: &[Alignment], width: usize) -> Vec<Line> {
    let widest = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(Line::width).max().unwrap_or(0)
    };
    let mut widths: Vec<usize> = (0..alignments.len()).map(widest).collect();
    let room = width.saturating_sub(GAP.len() * widths.len().saturating_sub(1));
    if room < MIN_COLUMN * widths.len() {
        return stacked(rows, width);
    }
    let total = |limit: usize| widths.iter().map(|&width| width.min(limit)).sum::<usize>();
    if total(usize::MAX) > room {
        let limit = (MIN_COLUMN..=room)
            .take_while(|&limit| total(limit) <= room)
            .last()
            .unwrap_or(MIN_COLUMN);
        widths.iter_mut().for_each(|width| *width = limit.min(*width));
    }
    let rule: Vec<Line> = widths.iter().map(|&width| Line::new(&"─".repeat(width), DIM)).collect();
    let (header, body) = rows.split_at(rows.len().min(1));
    header
        .iter()
        .chain([&rule])
        .chain(body)
        .flat_map(|cells| row(cells, &widths, alignments))
        .collect()
}

fn row(cells: &[Line], widths: &[usize], alignments: &[Alignment]) -> Vec<Line> {
    let cells: Vec<Vec<Line>> =
        cells.iter().zip(widths).map(|(cell, &width)| cell.clone().wrap(width)).collect();
    let mut lines = vec![Line::default(); cells.iter().map(Vec::len).max().unwrap_or(0)];
    for (index, line) in lines.iter_mut().enumerate() {
        let mut owed = 0;
        for ((cell, width), alignment) in cells.iter().zip(widths).zip(alignments) {
            let spare = width.saturating_sub(cell.get(index).map_or(0, Line::width));
            let before = match alignment {
                Alignment::Right => spare,
                Alignment::Center => spare / 2,
                Alignment::Left | Alignment::None => 0,
            };
            owed += before;
            if let Some(text) = cell.get(index) {
                line.push(&" ".repeat(std::mem::take(&mut owed)), PLAIN);
                line.append(text);
            }
            owed += spare - before + GAP.len();
        }
    }
    lines
}

/// With no room for columns, each row becomes a list of `header: cell`.
fn stacked(rows: &[Vec<Line>], width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for row in rows.iter().skip(1) {
        lines.extend((!lines.is_empty()).then(Line::default));
        for (name, cell) in rows[0].iter().zip(row) {
            let mut line = name.clone().with(": ", DIM);
            line.append(cell);
            lines.extend(line.wrap(width));
        }
    }
    lines
}
