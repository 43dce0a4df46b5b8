//! One line of styled text.
//!
//! Invariant: a line holds no control code. [`Line::push`] is the only way in,
//! and it turns each one into a visible symbol, so a transcript cannot move the
//! cursor, set the clipboard or reorder what is on screen.

use std::fmt::Write as _;
use std::ops::Range;

use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::folds::Tags;

const TAB: &str = "    ";

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub tags: Tags,
    text: String,
    /// For each run of one style, the offset in `text` at which it ends, and that style.
    runs: Vec<(usize, Style)>,
}

impl Line {
    pub fn new(text: &str, style: Style) -> Self {
        Self::default().with(text, style)
    }

    pub fn with(mut self, text: &str, style: Style) -> Self {
        self.push(text, style);
        self
    }

    pub fn push(&mut self, text: &str, style: Style) {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.text.push_str(text);
        } else {
            for character in text.chars() {
                self.push_visible(character);
            }
        }
        self.end_run(style);
    }

    fn push_visible(&mut self, character: char) {
        let code = u32::from(character);
        match character {
            '\t' => self.text.push_str(TAB),
            // Unicode's Control Pictures have a symbol for each of these, in the same order.
            '\0'..='\x1f' => self.text.extend(char::from_u32(u32::from('␀') + code)),
            '\x7f' => self.text.push('␡'),
            // The C1 controls, the line and paragraph separators, and what changes the text's direction.
            '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                self.text.push_str(&format!("<U+{code:04X}>"));
            }
            _ => self.text.push(character),
        }
    }

    /// Gives `style` to the text that has been added since the last run ended.
    fn end_run(&mut self, style: Style) {
        let end = self.text.len();
        let styled_so_far = self.runs.last().map_or(0, |&(last_end, _)| last_end);
        if end == styled_so_far {
            return;
        }
        match self.runs.last_mut() {
            Some((last_end, last_style)) if *last_style == style => *last_end = end,
            _ => self.runs.push((end, style)),
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.text.len());
    }

    /// Appends a range of another line's bytes.
    pub(crate) fn append_part(&mut self, other: &Self, range: Range<usize>) {
        let mut start = range.start;
        let first = other.runs.partition_point(|(end, _)| *end <= start);
        for &(end, style) in &other.runs[first..] {
            let end = end.min(range.end);
            if end <= start {
                break;
            }
            self.text.push_str(&other.text[start..end]);
            self.end_run(style);
            start = end;
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each run of one style.
    pub fn spans(&self) -> impl Iterator<Item = (&str, Style)> {
        let starts = std::iter::once(0).chain(self.runs.iter().map(|(end, _)| *end));
        starts.zip(&self.runs).map(|(start, &(end, style))| (&self.text[start..end], style))
    }

    /// The same line, with `style` for each of `ranges`, which are in order.
    pub fn restyled(&self, ranges: impl Iterator<Item = Range<usize>>, style: Style) -> Self {
        let mut line = Self { tags: self.tags.clone(), ..Self::default() };
        let mut end = 0;
        for range in ranges {
            line.append_part(self, end..range.start);
            line.push(&self.text[range.clone()], style);
            end = range.end;
        }
        line.append_part(self, end..self.text.len());
        line
    }

    /// Puts `other` in place of the first `mark`. It does nothing unless they have as many bytes,
    /// since the runs would otherwise be out of place.
    pub fn swap_mark(&mut self, mark: &str, other: &'static str) {
        if mark.len() == other.len()
            && let Some(start) = self.text.find(mark)
        {
            self.text.replace_range(start..start + mark.len(), other);
        }
    }

    /// With spaces at its end, to fill `width`.
    pub fn padded(self, width: usize) -> Self {
        let gap = width.saturating_sub(self.width());
        self.with(&" ".repeat(gap), Style::new())
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn width(&self) -> usize {
        if self.text.is_ascii() {
            self.text.len()
        } else {
            self.text.graphemes(true).map(UnicodeWidthStr::width).sum()
        }
    }

    /// True if it is no wider than `width`. No character takes more columns than bytes, so a short
    /// line need not be measured.
    pub(crate) fn fits(&self, width: usize) -> bool {
        self.text.len() <= width || self.width() <= width
    }

    /// Writes the line and a newline, with its styles if `styled`.
    pub fn write(&self, out: &mut String, styled: bool) {
        if styled {
            for (text, style) in self.spans() {
                write!(out, "{style}{text}{style:#}").expect("writing to a string cannot fail");
            }
        } else {
            out.push_str(self.text.trim_end());
        }
        out.push('\n');
    }
}
