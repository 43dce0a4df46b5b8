//! Highlights a diff's lines, and marks the words that changed in them.

use std::ops::Range;

use tooltrail_core::diff::{Hunk, Sign};
use tooltrail_core::marks;
use tooltrail_highlight::{Class, Highlighter};

use crate::code::{CodeBuilder, MAX_HIGHLIGHTED_LINES, syntax_class};
use crate::wire::{Code, DiffLine};

/// `language` is `None` where highlighting is off.
pub fn hunks(hunks: &[Hunk], language: Option<&str>) -> Vec<Vec<DiffLine>> {
    let mut lines_before = 0;
    let mut drawn = Vec::new();
    for hunk in hunks {
        drawn.push(hunk_lines(hunk, language, MAX_HIGHLIGHTED_LINES.saturating_sub(lines_before)));
        lines_before += hunk.len();
    }
    drawn
}

/// Only the first `highlighted_lines` are highlighted.
fn hunk_lines(hunk: &Hunk, language: Option<&str>, highlighted_lines: usize) -> Vec<DiffLine> {
    // A highlighter carries state from line to line, so the old and the new file each need their own.
    let has_removals = hunk.iter().any(|line| line.sign == Sign::Removed);
    let mut old_file = if has_removals { language.and_then(Highlighter::new) } else { None };
    let mut new_file = language.and_then(Highlighter::new);
    let mut lines = Vec::new();
    for (index, (line, changed_words)) in hunk.iter().zip(marks::changed_words(hunk)).enumerate() {
        if index == highlighted_lines {
            old_file = None;
            new_file = None;
        }
        let spans = match line.sign {
            Sign::Removed => highlight(&mut old_file, &line.text),
            Sign::Added => highlight(&mut new_file, &line.text),
            Sign::Same => {
                // The line is in both files, so both highlighters must see it.
                if let Some(old_file) = &mut old_file {
                    old_file.line(&line.text);
                }
                highlight(&mut new_file, &line.text)
            }
        };
        let code = with_marks(&spans, &changed_words);
        lines.push(DiffLine { sign: line.sign, old: line.old, new: line.new, code });
    }
    lines
}

fn highlight<'a>(highlighter: &mut Option<Highlighter>, line: &'a str) -> Vec<(Class, &'a str)> {
    match highlighter {
        Some(highlighter) => highlighter.line(line),
        None => vec![(Class::Plain, line)],
    }
}

/// Cuts the spans at the edges of `marks`, which are ranges of the line's bytes, and adds the class
/// `mark` to what is inside those.
fn with_marks(spans: &[(Class, &str)], marks: &[Range<usize>]) -> Code {
    let mut code = CodeBuilder::default();
    let mut offset = 0;
    for &(class, span) in spans {
        let mut rest = span;
        while !rest.is_empty() {
            let next_mark = marks.iter().find(|mark| mark.end > offset);
            let is_marked = next_mark.is_some_and(|mark| mark.start <= offset);
            let length = match next_mark {
                Some(mark) if is_marked => rest.len().min(mark.end - offset),
                Some(mark) => rest.len().min(mark.start - offset),
                None => rest.len(),
            };
            if is_marked {
                code.push(&rest[..length], format!("{} mark", syntax_class(class)).trim_start());
            } else {
                code.push(&rest[..length], syntax_class(class));
            }
            rest = &rest[length..];
            offset += length;
        }
    }
    code.finish()
}
