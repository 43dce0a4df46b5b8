//! The part of the rows that is on screen, and the cursor in it.

use tooltrail_terminal::Line;
use tooltrail_terminal::folds::{FocusTarget, Heading};

use super::rows::Rows;

/// The lines that are kept in view around the cursor.
const MARGIN: usize = 2;

/// A row, and a line of it.
pub type At = (usize, usize);

#[derive(Clone, Default)]
pub struct Port {
    top: At,
    /// It keeps to the end.
    pub is_following: bool,
    pub cursor: Option<FocusTarget>,
    pub height: usize,
}

impl Port {
    pub fn at_end() -> Self {
        Self { is_following: true, ..Self::default() }
    }

    /// The place `count` lines up from `at`, or the start.
    fn above(rows: &mut Rows, (mut row, mut line): At, mut count: usize) -> At {
        while count > line && row > 0 {
            count -= line;
            row -= 1;
            line = rows.lines(row).len();
        }
        (row, line.saturating_sub(count))
    }

    fn from(rows: &mut Rows, (first, skipped): At, count: usize) -> Vec<(At, Line)> {
        let mut found = Vec::new();
        for row in first..rows.all.len() {
            let (lines, room) = (rows.lines(row), count - found.len());
            let wanted =
                lines.iter().enumerate().skip(if row == first { skipped } else { 0 }).take(room);
            found.extend(wanted.map(|(index, line)| ((row, index), line.clone())));
            if found.len() == count {
                break;
            }
        }
        found
    }

    pub fn visible(&mut self, rows: &mut Rows) -> Vec<(At, Line)> {
        let lines =
            if self.is_following { Vec::new() } else { Self::from(rows, self.top, self.height) };
        if lines.len() == self.height {
            return lines;
        }
        self.top = Self::above(rows, (rows.all.len(), 0), self.height);
        Self::from(rows, self.top, self.height)
    }

    pub fn scroll(&mut self, rows: &mut Rows, lines: isize) {
        self.visible(rows);
        if lines < 0 {
            self.top = Self::above(rows, self.top, lines.unsigned_abs());
            return self.is_following = false;
        }
        let ahead = Self::from(rows, self.top, lines as usize + self.height + 1);
        self.is_following = ahead.len() <= lines as usize + self.height;
        self.top = ahead.get(lines as usize).map_or(self.top, |(at, _)| *at);
    }

    /// Puts a line a quarter of the way down.
    pub fn jump(&mut self, rows: &mut Rows, at: At) {
        (self.top, self.is_following) = (Self::above(rows, at, self.height / 4), false);
    }

    /// The cursor's row and heading, if that is on screen.
    pub fn heading(&mut self, rows: &mut Rows) -> Option<(usize, Heading)> {
        let cursor = self.cursor?;
        self.visible(rows).into_iter().find_map(|((row, _), line)| {
            Some((row, line.tags.stop.filter(|heading| heading.stop == cursor)?))
        })
    }

    /// Moves the cursor to the next stop. One that is far off is scrolled towards, so no text is passed unseen.
    pub fn step(&mut self, rows: &mut Rows, step: isize) {
        for _ in 0..=MARGIN {
            let visible = self.visible(rows);
            let mut stops: Vec<(usize, FocusTarget)> = visible
                .iter()
                .enumerate()
                .filter_map(|(y, (_, line))| Some((y, line.tags.stop?.stop)))
                .collect();
            if step < 0 {
                stops.reverse();
            }
            let next = stops
                .iter()
                .position(|(_, stop)| Some(*stop) == self.cursor)
                .map_or(0, |place| place + 1);
            let Some(&(y, stop)) = stops.get(next) else {
                self.scroll(rows, step);
                continue;
            };
            self.cursor = Some(stop);
            let room = if step < 0 { y } else { self.height - 1 - y };
            self.is_following &= step > 0;
            if room < MARGIN {
                self.scroll(rows, step * (MARGIN - room) as isize);
            }
            return;
        }
    }
}
