//! The part of the rows that is on screen, and the cursor in it.

use tooltrail_terminal::Line;
use tooltrail_terminal::folds::{FocusTarget, Heading};

use super::rows::Rows;
use crate::keys::Direction;

/// This many lines are kept in view beyond the cursor.
const MARGIN: usize = 2;

/// One line of one row.
#[derive(Clone, Copy, Default)]
pub struct LinePosition {
    pub row: usize,
    pub line: usize,
}

pub struct VisibleLine {
    pub position: LinePosition,
    pub line: Line,
}

/// What the cursor is on.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub row: usize,
    pub heading: Heading,
}

#[derive(Default)]
pub struct Viewport {
    top: LinePosition,
    /// True if it stays at the end as the session grows.
    pub is_following: bool,
    pub cursor: Option<FocusTarget>,
    pub height: usize,
}

impl VisibleLine {
    /// It is `None` unless the cursor can stop on the line.
    pub fn heading(&self) -> Option<Heading> {
        self.line.tags.stop
    }

    pub fn target(&self) -> Option<FocusTarget> {
        self.heading().map(|heading| heading.stop)
    }
}

impl Viewport {
    pub fn at_end() -> Self {
        Self { is_following: true, ..Self::default() }
    }

    /// If the lines from its top on do not fill it, it first moves up until they do.
    pub fn visible_lines(&mut self, rows: &mut Rows) -> Vec<VisibleLine> {
        if !self.is_following {
            let lines = lines_from(rows, self.top, self.height);
            if lines.len() == self.height {
                return lines;
            }
        }
        let end = LinePosition { row: rows.count(), line: 0 };
        self.top = position_above(rows, end, self.height);
        lines_from(rows, self.top, self.height)
    }

    pub fn scroll(&mut self, rows: &mut Rows, direction: Direction, count: usize) {
        // This brings `top` up to date.
        self.visible_lines(rows);
        match direction {
            Direction::Backward => {
                self.top = position_above(rows, self.top, count);
                self.is_following = false;
            }
            Direction::Forward => {
                // One more line is asked for, to find out whether the end is reached.
                let ahead = lines_from(rows, self.top, count + self.height + 1);
                self.is_following = ahead.len() <= count + self.height;
                if let Some(new_top) = ahead.get(count) {
                    self.top = new_top.position;
                }
            }
        }
    }

    /// Puts a line a quarter of the way down.
    pub fn jump_to(&mut self, rows: &mut Rows, position: LinePosition) {
        self.top = position_above(rows, position, self.height / 4);
        self.is_following = false;
    }

    /// Returns `None` if the cursor is not on screen.
    pub fn visible_cursor(&mut self, rows: &mut Rows) -> Option<Cursor> {
        let target = self.cursor?;
        let lines = self.visible_lines(rows);
        let line = lines.iter().find(|line| line.target() == Some(target))?;
        Some(Cursor { row: line.position.row, heading: line.heading()? })
    }

    /// Moves the cursor to the next target. If that is far off, it only scrolls a little towards it,
    /// so that no text is passed unseen.
    pub fn step(&mut self, rows: &mut Rows, direction: Direction) {
        for _ in 0..=MARGIN {
            if let Some((y, target)) = self.next_visible_target(rows, direction) {
                self.cursor = Some(target);
                return self.keep_margin_beyond(rows, y, direction);
            }
            self.scroll(rows, direction, 1);
        }
    }

    /// The target after the cursor, and its line on screen. If the cursor is not on screen, it is the
    /// first target in that direction.
    fn next_visible_target(
        &mut self,
        rows: &mut Rows,
        direction: Direction,
    ) -> Option<(usize, FocusTarget)> {
        let lines = self.visible_lines(rows);
        let mut targets: Vec<(usize, FocusTarget)> =
            lines.iter().enumerate().filter_map(|(y, line)| Some((y, line.target()?))).collect();
        if direction == Direction::Backward {
            targets.reverse();
        }
        let current = targets.iter().position(|&(_, target)| Some(target) == self.cursor);
        targets.get(current.map_or(0, |current| current + 1)).copied()
    }

    fn keep_margin_beyond(&mut self, rows: &mut Rows, y: usize, direction: Direction) {
        if direction == Direction::Backward {
            self.is_following = false;
        }
        let lines_beyond = match direction {
            Direction::Forward => self.height - 1 - y,
            Direction::Backward => y,
        };
        if lines_beyond < MARGIN {
            self.scroll(rows, direction, MARGIN - lines_beyond);
        }
    }
}

/// The position that is `count` lines above `from`, or else the start.
fn position_above(rows: &mut Rows, from: LinePosition, mut count: usize) -> LinePosition {
    let LinePosition { mut row, mut line } = from;
    while count > line && row > 0 {
        count -= line;
        row -= 1;
        line = rows.lines(row).len();
    }
    LinePosition { row, line: line.saturating_sub(count) }
}

/// At most `count` lines, starting at `from`.
fn lines_from(rows: &mut Rows, from: LinePosition, count: usize) -> Vec<VisibleLine> {
    let mut found = Vec::new();
    for row in from.row..rows.count() {
        let skipped = if row == from.row { from.line } else { 0 };
        let room = count - found.len();
        for (index, line) in rows.lines(row).iter().enumerate().skip(skipped).take(room) {
            let position = LinePosition { row, line: index };
            found.push(VisibleLine { position, line: line.clone() });
        }
        if found.len() == count {
            break;
        }
    }
    found
}
