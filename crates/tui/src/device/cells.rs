//! A screenful of cells, and the escape codes that turn one into the next.
//!
//! ratatui's own writer is not used. It sends codes even when nothing has changed, and it sends the
//! sixteen basic colours in a form that a terminal with only those does not know.

use std::fmt;

use ratatui::buffer::Buffer;

use super::styles::ansi_style;
use crate::frame::Position;

/// The terminal shows all that comes between these two at once.
const BEGIN_UPDATE: &str = "\x1b[?2026h";
const END_UPDATE: &str = "\x1b[?2026l";
const HIDE_CURSOR: &str = "\x1b[?25l";
const SHOW_CURSOR: &str = "\x1b[?25h";
const CLEAR_SCREEN: &str = "\x1b[2J";
/// Terminals disagree on the width of a symbol with more bytes than this, such as an emoji.
const MAX_BYTES_OF_SIMPLE_SYMBOL: usize = 3;

#[derive(Default, PartialEq)]
pub struct Cells {
    pub buffer: Buffer,
    pub cursor: Option<Position>,
}

impl Cells {
    /// What to send to a terminal that shows `shown`, so that it shows these cells.
    pub fn changes_from(&self, shown: &Self) -> String {
        fmt::from_fn(|out| self.write_changes(out, shown)).to_string()
    }

    fn write_changes(&self, out: &mut fmt::Formatter<'_>, shown: &Self) -> fmt::Result {
        write!(out, "{BEGIN_UPDATE}{HIDE_CURSOR}")?;
        if shown.buffer.area == self.buffer.area {
            write_changed_cells(out, &shown.buffer, &self.buffer)?;
        } else {
            out.write_str(CLEAR_SCREEN)?;
            write_changed_cells(out, &Buffer::empty(self.buffer.area), &self.buffer)?;
        }
        if let Some(cursor) = self.cursor {
            move_cursor(out, cursor)?;
            out.write_str(SHOW_CURSOR)?;
        }
        out.write_str(END_UPDATE)
    }
}

fn write_changed_cells(out: &mut fmt::Formatter<'_>, old: &Buffer, new: &Buffer) -> fmt::Result {
    let mut style = anstyle::Style::new();
    let mut known_cursor = None;
    for (x, y, cell) in old.diff_iter(new) {
        let position = Position { x: x.into(), y: y.into() };
        if known_cursor != Some(position) {
            move_cursor(out, position)?;
        }
        let next_style = ansi_style(cell);
        if next_style != style {
            write!(out, "{}{next_style}", style.render_reset())?;
            style = next_style;
        }
        out.write_str(cell.symbol())?;
        let is_simple = cell.symbol().len() <= MAX_BYTES_OF_SIMPLE_SYMBOL;
        known_cursor = is_simple.then_some(Position { x: position.x + 1, ..position });
    }
    write!(out, "{}", style.render_reset())
}

fn move_cursor(out: &mut fmt::Formatter<'_>, to: Position) -> fmt::Result {
    write!(out, "\x1b[{};{}H", to.y + 1, to.x + 1)
}
