//! All that is on screen at one moment, as lines of text.

use tooltrail_terminal::Line;

#[derive(Default)]
pub struct Frame {
    /// They are drawn in this order.
    pub regions: Vec<Region>,
    /// Where the text cursor is, if the user is typing.
    pub cursor: Option<Position>,
}

/// A cell of the screen, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub x: usize,
    pub y: usize,
}

/// A rectangle of the screen, as high as it has lines.
pub struct Region {
    pub top_left: Position,
    pub width: usize,
    pub lines: Vec<Line>,
}

impl Frame {
    /// Lines that are wider than `width` are cut.
    pub fn add(&mut self, top_left: Position, width: usize, lines: Vec<Line>) {
        let lines = lines.into_iter().map(|line| line.clip(width)).collect();
        self.regions.push(Region { top_left, width, lines });
    }
}
