//! Fits lines to a width. Cuts fall between graphemes, so wide characters and emoji stay whole.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::line::Line;
use crate::theme::{DIM, PLAIN};

/// Marks that must not start a line of Chinese.
const CLOSING_PUNCTUATION: &str = "，。、；：？！）」』》”";

/// Where a line may be broken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BreakAt {
    Words,
    Anywhere,
}

impl Line {
    /// Breaks prose at spaces and between wide characters, or anywhere in a word that is too long.
    pub fn wrap(self, width: usize) -> Vec<Self> {
        self.break_up(width, BreakAt::Words)
    }

    /// Breaks code at the width itself, and keeps every space.
    pub(crate) fn wrap_anywhere(self, width: usize) -> Vec<Self> {
        self.break_up(width, BreakAt::Anywhere)
    }

    fn break_up(self, width: usize, break_at: BreakAt) -> Vec<Self> {
        if self.fits(width) {
            return vec![self];
        }
        let mut lines = Vec::new();
        let mut rest = self.text();
        while !rest.is_empty() {
            let start = self.text().len() - rest.len();
            let (mut row, mut after) = rest.split_at(fitting_bytes(rest, width, break_at));
            if break_at == BreakAt::Words {
                row = row.trim_end_matches(' ');
                after = after.trim_start_matches(' ');
            }
            lines.push(self.part(start..start + row.len()));
            rest = after;
        }
        lines
    }

    /// Cuts the end off, and marks the cut with `…`.
    pub fn clip(self, width: usize) -> Self {
        if self.fits(width) {
            return self;
        }
        // In two columns, a wide character would leave no room for the mark.
        let kept =
            if width > 2 { fitting_bytes(self.text(), width - 1, BreakAt::Anywhere) } else { 0 };
        let mut clipped = self.part(0..kept).with("…", DIM);
        clipped.tags = self.tags;
        clipped
    }

    /// Cuts the start off, since a path's end says most.
    pub fn clip_start(self, width: usize) -> Self {
        if self.fits(width) {
            return self;
        }
        let mut line = Self::new("…", DIM);
        let mut used = line.width();
        let mut start = self.text().len();
        for (index, grapheme) in self.text().grapheme_indices(true).rev() {
            used += grapheme.width();
            if used > width {
                break;
            }
            start = index;
        }
        line.append_part(&self, start..self.text().len());
        line
    }

    /// This line followed by `tail`. If the two are too wide, this line is cut first.
    pub fn before(self, tail: &Self, width: usize) -> Self {
        let mut line = self.clip(width.saturating_sub(tail.width()));
        line.append(tail);
        line.clip(width)
    }

    fn part(&self, range: std::ops::Range<usize>) -> Self {
        let mut line = Self::default();
        line.append_part(self, range);
        line
    }
}

/// How many bytes of `text` go on a line. It is at least one grapheme.
fn fitting_bytes(text: &str, width: usize, break_at: BreakAt) -> usize {
    // The byte past the width may be a space to break at, and the next may start a combining mark.
    let start = &text.as_bytes()[..text.len().min(width.saturating_add(2))];
    if start.is_ascii() {
        fitting_ascii_bytes(text, width, break_at)
    } else {
        fitting_unicode_bytes(text, width, break_at)
    }
}

/// The fast case, in which each byte takes one column.
fn fitting_ascii_bytes(text: &str, width: usize, break_at: BreakAt) -> usize {
    if text.len() <= width {
        return text.len();
    }
    if break_at == BreakAt::Words
        && let Some(space) = text[..=width].rfind(' ')
        && !text[..space].trim().is_empty()
    {
        return space;
    }
    width.max(1)
}

fn fitting_unicode_bytes(text: &str, width: usize, break_at: BreakAt) -> usize {
    let mut used = 0;
    let mut last_break = None;
    let mut is_after_wide = false;
    let mut is_past_indent = false;
    for (index, grapheme) in text.grapheme_indices(true) {
        let columns = grapheme.width();
        let is_wide = columns > 1;
        if break_at == BreakAt::Words && is_past_indent {
            let is_beside_wide = is_wide || is_after_wide;
            if grapheme == " " || (is_beside_wide && !CLOSING_PUNCTUATION.contains(grapheme)) {
                last_break = Some(index);
            }
        }
        used += columns;
        if used > width && index > 0 {
            return last_break.unwrap_or(index);
        }
        is_after_wide = is_wide;
        is_past_indent |= grapheme != " ";
    }
    text.len()
}

/// Puts `marker` before the first line, and as many spaces before each other that is not empty.
pub fn hang(marker: &Line, mut lines: Vec<Line>) -> Vec<Line> {
    let spaces = Line::new(&" ".repeat(marker.width()), PLAIN);
    for (index, line) in lines.iter_mut().enumerate() {
        if index == 0 {
            *line = prefix(marker, line);
        } else if !line.is_empty() {
            *line = prefix(&spaces, line);
        }
    }
    lines
}

/// Indents the lines by two columns.
pub fn indent(lines: Vec<Line>) -> Vec<Line> {
    hang(&Line::new("  ", PLAIN), lines)
}

/// Puts a rule down the left of the lines.
pub fn bar(lines: Vec<Line>) -> Vec<Line> {
    let rule = Line::new("│ ", DIM);
    lines.iter().map(|line| prefix(&rule, line)).collect()
}

/// The result keeps the tags of `line`.
fn prefix(start: &Line, line: &Line) -> Line {
    let mut whole = start.clone();
    whole.append(line);
    whole.tags.clone_from(&line.tags);
    whole
}

/// Wraps each line of plain text.
pub fn prose(text: &str, style: anstyle::Style, width: usize) -> Vec<Line> {
    text.lines().flat_map(|line| Line::new(line, style).wrap(width)).collect()
}
