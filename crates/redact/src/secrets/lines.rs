//! The lines of a file, without what a diff, `grep` or an agent's Read tool puts before them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::scan::{pattern, run_end};

/// A line's number, alone or after its file's name.
pub const LINE_NUMBER: &str = r"(?: *\d+(?:(?u:→)|[\t:|-])|[\w./-]+\.\w+[:-]\d+[:-])";

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{LINE_NUMBER}")));

pub struct Line {
    /// The width of the spaces, the diff's sign and the list's dash before the content.
    pub indent: usize,
    /// It has no space at either end.
    pub content: Range<usize>,
    pub end: usize,
}

impl Line {
    pub fn at(text: &[u8], start: usize) -> Self {
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |index| start + index);
        let start = start + NUMBERED.find(&text[start..end]).map_or(0, |number| number.end());
        let sign = usize::from(matches!(text[start..end].first(), Some(b'+' | b'-')));
        let mut content = run_end(text, start + sign..end, |byte| !byte.is_ascii_whitespace());
        if text[content..end].starts_with(b"- ") {
            content += "- ".len();
        }
        let length = text[content..end].trim_ascii_end().len();
        Self { indent: content - start, content: content..content + length, end }
    }

    pub fn next(&self, text: &[u8]) -> Option<Self> {
        (self.end < text.len()).then(|| Self::at(text, self.end + 1))
    }
}

/// The lines from the one that starts at `start` to the end of the text.
pub fn lines_from(text: &[u8], start: usize) -> impl Iterator<Item = Line> {
    std::iter::successors(Some(Line::at(text, start)), |line| line.next(text))
}

/// The start of the line that `index` is in, if it is at most `max_bytes` before it.
pub fn line_start(text: &[u8], index: usize, max_bytes: usize) -> Option<usize> {
    let from = index.saturating_sub(max_bytes);
    match memchr::memrchr(b'\n', &text[from..index]) {
        Some(offset) => Some(from + offset + 1),
        None => (from == 0).then_some(0),
    }
}
