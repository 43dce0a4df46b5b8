//! The line of text that stands for a hit.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text;

const CHARACTERS_BEFORE_MATCH: usize = 40;
const CHARACTERS_OF_MATCH: usize = 200;
const CHARACTERS_AFTER_MATCH: usize = 120;
/// Of a long stretch between two words, this much is kept at each end.
const CHARACTERS_BESIDE_GAP: usize = 14;

/// A match, with some of its line on each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snippet {
    pub before: String,
    pub found: String,
    /// It goes on to the last of the query's words.
    pub after: String,
    /// The bytes of `after` that match too, in order.
    pub marks: Vec<Range<usize>>,
}

impl Snippet {
    /// The snippet for the match at the bytes `found` of `whole`. `later` are the matches of the
    /// query's other words, in order.
    pub fn around(whole: &str, found: Range<usize>, later: &[Range<usize>]) -> Self {
        let before = last_line(&whole[..found.start]).trim_start();
        let kept = last_characters(before, CHARACTERS_BEFORE_MATCH);
        let before = if kept.len() < before.len() { format!("…{kept}") } else { kept.to_owned() };
        let mut after = String::new();
        let mut marks = Vec::new();
        let mut end = found.end;
        for word in later {
            // Words may overlap, as `round` and `rounding` do.
            if word.end <= end {
                continue;
            }
            let start = word.start.max(end);
            after.push_str(&shortened_gap(&whole[end..start]));
            let mark_start = after.len();
            after.push_str(&text::first(&whole[start..word.end], CHARACTERS_OF_MATCH));
            marks.push(mark_start..after.len());
            end = word.end;
        }
        after.push_str(&text::first(first_line(&whole[end..]).trim_end(), CHARACTERS_AFTER_MATCH));
        Self { before, found: text::first(&whole[found], CHARACTERS_OF_MATCH), after, marks }
    }

    pub fn text(&self) -> String {
        format!("{}{}{}", self.before, self.found, self.after)
    }

    /// True if its marks are in order and lie between characters, as those that are made here do.
    pub fn has_valid_marks(&self) -> bool {
        let bounds = self.marks.iter().flat_map(|mark| [mark.start, mark.end]);
        bounds.clone().is_sorted() && bounds.into_iter().all(|at| self.after.is_char_boundary(at))
    }

    /// `after` in pieces, each with whether it is a match.
    pub fn pieces_after(&self) -> Vec<(&str, bool)> {
        let mut pieces = Vec::new();
        let mut end = 0;
        for mark in &self.marks {
            pieces.push((&self.after[end..mark.start], false));
            pieces.push((&self.after[mark.clone()], true));
            end = mark.end;
        }
        pieces.push((&self.after[end..], false));
        pieces
    }
}

/// The text between two words, short enough for both to be seen on one line.
fn shortened_gap(gap: &str) -> String {
    let is_short = gap.chars().nth(2 * CHARACTERS_BESIDE_GAP + " … ".len()).is_none();
    if is_short && !gap.contains('\n') {
        return gap.to_owned();
    }
    let start: String = first_line(gap).chars().take(CHARACTERS_BESIDE_GAP).collect();
    let end = last_characters(last_line(gap), CHARACTERS_BESIDE_GAP);
    format!("{} … {}", start.trim_end(), end.trim_start())
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

fn last_characters(text: &str, count: usize) -> &str {
    match text.char_indices().nth_back(count) {
        Some((at, last_cut)) => &text[at + last_cut.len_utf8()..],
        None => text,
    }
}
