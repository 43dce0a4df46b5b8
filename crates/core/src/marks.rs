//! Finds the words that changed inside a diff's changed lines.

use std::ops::Range;

use similar::DiffTag;

use crate::diff::{self, DiffLine, Sign};

/// A longer line is data or minified code, in which marks do not help.
const MAX_MARKED_LINE_BYTES: usize = 500;
/// How many removed lines an added line is compared with.
const MAX_CANDIDATES: usize = 4;
/// Two lines that share less of their text are different lines, and get no marks.
const MIN_SIMILARITY_PERCENT: usize = 50;

/// Byte ranges in one line.
type Marks = Vec<Range<usize>>;

/// For each line of the hunk, the byte ranges to mark. An added line is paired with the removed
/// line that is most like it. A line with no such partner is new, which its colour already shows.
pub fn changed_words(hunk: &[DiffLine]) -> Vec<Marks> {
    let mut marks = vec![Marks::new(); hunk.len()];
    // The latest run of removed lines, from the first one that can still be paired.
    let mut unpaired = 0..0;
    for (index, line) in hunk.iter().enumerate() {
        match line.sign {
            Sign::Same => unpaired = 0..0,
            Sign::Removed if unpaired.end == index => unpaired.end += 1,
            Sign::Removed => unpaired = index..index + 1,
            Sign::Added => {
                if let Some((removed, comparison)) = most_similar(hunk, unpaired.clone(), line) {
                    marks[removed] = comparison.old_marks;
                    marks[index] = comparison.new_marks;
                    unpaired.start = removed + 1;
                }
            }
        }
    }
    marks
}

/// The index of the removed line that is most like `added`. The earliest one wins a tie.
fn most_similar(
    hunk: &[DiffLine],
    removed: Range<usize>,
    added: &DiffLine,
) -> Option<(usize, Comparison)> {
    let mut best: Option<(usize, Comparison)> = None;
    for index in removed.take(MAX_CANDIDATES) {
        let Some(comparison) = compare(&hunk[index].text, &added.text) else { continue };
        if best.as_ref().is_none_or(|(_, best)| comparison.percent > best.percent) {
            best = Some((index, comparison));
        }
    }
    best
}

struct Comparison {
    /// How much of the two lines is the same.
    percent: usize,
    old_marks: Marks,
    new_marks: Marks,
}

/// Returns `None` if the lines are too long or too different to be marked.
fn compare(old: &str, new: &str) -> Option<Comparison> {
    if old.len().max(new.len()) > MAX_MARKED_LINE_BYTES {
        return None;
    }
    let old = Words::of(old);
    let new = Words::of(new);
    let mut old_marks = Marks::new();
    let mut new_marks = Marks::new();
    let mut same_bytes = 0;
    for op in diff::shortest_edit(&old.texts, &new.texts) {
        if op.tag() == DiffTag::Equal {
            same_bytes += byte_count(&old.texts[op.old_range()]);
            same_bytes += byte_count(&new.texts[op.new_range()]);
        } else {
            old_marks.extend(old.span(op.old_range()));
            new_marks.extend(new.span(op.new_range()));
        }
    }
    let all_bytes = byte_count(&old.texts) + byte_count(&new.texts);
    let percent = (100 * same_bytes).checked_div(all_bytes)?;
    if percent < MIN_SIMILARITY_PERCENT {
        return None;
    }
    Some(Comparison { percent, old_marks, new_marks })
}

fn byte_count(words: &[&str]) -> usize {
    words.iter().map(|word| word.len()).sum()
}

/// The words of a line. Each character that is neither a space nor part of an ASCII identifier is
/// a word by itself.
#[derive(Default)]
struct Words<'a> {
    texts: Vec<&'a str>,
    /// Where each word starts in the line.
    starts: Vec<usize>,
}

impl<'a> Words<'a> {
    fn of(line: &'a str) -> Self {
        let is_in_identifier = |next: char| next.is_ascii_alphanumeric() || next == '_';
        let mut words = Self::default();
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = if is_in_identifier(first) {
                rest.find(|next| !is_in_identifier(next)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            words.starts.push(line.len() - rest.len());
            words.texts.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
        words
    }

    /// The bytes of the line that a run of words covers. Returns `None` if the run is empty.
    fn span(&self, run: Range<usize>) -> Option<Range<usize>> {
        if run.is_empty() {
            return None;
        }
        let last = run.end - 1;
        Some(self.starts[run.start]..self.starts[last] + self.texts[last].len())
    }
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(diff: &str, expected: &[&str]) {
        let hunk = &crate::diff::hunks(&format!("@@\n{diff}"))[0];
        let marks = hunk.iter().zip(super::changed_words(hunk));
        let marked: Vec<&str> = marks
            .flat_map(|(line, marks)| marks.into_iter().map(|mark| &line.text[mark]))
            .collect();
        assert_eq!(marked, expected);
    }

    #[test]
    fn only_changed_words_are_marked() {
        check(
            " a\n-return gross * rate;\n+return round(gross * 应用 rate);",
            &["round(", "应用", ")"],
        );
    }

    #[test]
    fn a_line_is_compared_with_the_one_most_like_it() {
        check(
            "-gone for good\n-let total = old;\n+let total = brand new;\n+another line",
            &["old", "brand new"],
        );
    }

    #[test]
    fn a_rewritten_line_has_no_marks() {
        check("-one thing entirely;\n+something else;", &[]);
    }
}
