//! Reads a value, and decides how much of it a mask may cover.
//!
//! Invariant: what a shell could run stays visible. A mask ends at a substitution, and outside
//! quotes it never covers an operator or a word after one that could be a program.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::judge::{Setting, is_secret};
use super::names::Meaning;
use super::shapes::is_random;
use crate::finding::Finding;
use crate::scan::{is_in, pattern, run_end};

/// A value is judged by this much of it, so that one that is no secret costs a bounded time.
const MAX_JUDGED_BYTES: usize = 200;
/// A value this short that ends in dots, such as `sk-ant-...`, is an example. A longer one was cut.
const MAX_ABBREVIATION_BYTES: usize = 16;
const SHELL_OPERATORS: &[u8] = b";&|<>()";
/// Stands for the quotes of a JSON string, which are not in its decoded text.
const JSON_QUOTE: u8 = 0;
const QUOTES: &[u8] = b"\"'`";
/// Programs that stay visible after an operator even in quotes, which could be misleading ones.
const PROGRAMS: &str = "sh bash zsh rm curl wget eval exec sudo reboot shutdown halt poweroff";

/// A string's opening quote, with what wraps or marks it in source code.
static OPENING_QUOTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?:new )?(?i:(?:\w+(?:::|\.))?(?:from|new|of)|some|\[\]byte|bytes|str|string|secret\w*",
        r"|sensitive|password|crypt|md5|sha\d*|hash\w*|btoa)\(|[(\[{][ \t]*){0,2}",
        r#"(?:[rbfuNEL@$]|rb|br|r#+)?(?:"""|'''|["'`])|^\[\["#,
    ))
});
/// What ends a bare value: the next parameter, a closing tag or a substitution.
static BARE_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[;&,](?:amp;)?[A-Za-z_][\w.-]*=|%26\w+%3[Dd]|</|\]\]>|\$[({]"));
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Z_]+=|^[a-z_]+="));
static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$[({]|`"));

pub struct Value {
    pub range: Range<usize>,
    pub quote: Option<u8>,
    /// True if only the start of the value has been read.
    is_cut: bool,
}

impl Value {
    /// The string or the bare word that starts at `start`.
    pub fn at(text: &[u8], start: usize) -> Self {
        let ahead = &text[start..text.len().min(start + MAX_JUDGED_BYTES)];
        match OPENING_QUOTE.find(ahead) {
            Some(opening) => {
                let last = ahead[opening.end() - 1];
                Self::quoted(text, start + opening.end(), if last == b'[' { b']' } else { last })
            }
            None => Self::bare(text, start),
        }
    }

    /// A value whose end is known.
    pub fn exactly(text: &[u8], range: Range<usize>) -> Self {
        let substitution = SUBSTITUTION.find(&text[range.clone()]);
        let end = substitution.map_or(range.end, |found| range.start + found.start());
        Self { range: range.start..end, quote: None, is_cut: false }
    }

    /// A string of the JSON itself. No shell reads it, unless it has a substitution.
    pub fn whole(text: &[u8], range: Range<usize>) -> Self {
        Self { quote: Some(JSON_QUOTE), ..Self::exactly(text, range) }
    }

    pub fn bare(text: &[u8], start: usize) -> Self {
        let limit = start + MAX_JUDGED_BYTES;
        let mut end = run_end(text, start..limit, ends_bare_value);
        if let Some(found) = BARE_END.find(&text[start..end]) {
            end = start + found.start();
        }
        let is_cut = end == limit;
        if end - start <= MAX_ABBREVIATION_BYTES && text[start..end].ends_with(b"...") {
            return Self { range: start..end, quote: None, is_cut };
        }
        let has_opening = |bracket: u8| text[start..end].contains(&bracket);
        let is_trailing = |byte: &&u8| match byte {
            b')' => !has_opening(b'('),
            b']' => !has_opening(b'['),
            b'}' => !has_opening(b'{'),
            _ => b",;.:\\".contains(byte),
        };
        let trailing = text[start..end].iter().rev().take_while(is_trailing).count();
        Self { range: start..end - trailing, quote: None, is_cut }
    }

    fn quoted(text: &[u8], start: usize, quote: u8) -> Self {
        let limit = text.len().min(start + MAX_JUDGED_BYTES);
        let mut end = start;
        loop {
            end = run_end(text, end..limit, |byte| byte == quote || byte == b'\n' || byte == b'\r');
            // A quote inside a word was escaped.
            let is_inside_word = end > start
                && end + 1 < limit
                && text[end] == quote
                && text[end - 1].is_ascii_alphanumeric()
                && text[end + 1].is_ascii_alphanumeric();
            if !is_inside_word {
                break;
            }
            end += 1;
        }
        if let Some(found) = SUBSTITUTION.find(&text[start..end]) {
            end = start + found.start();
        }
        Self { range: start..end, quote: Some(quote), is_cut: end == start + MAX_JUDGED_BYTES }
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Drops what is before `index`, if that is inside the value. Returns true if it is.
    pub fn skip_to(&mut self, index: usize) -> bool {
        let is_inside = self.range.start < index && index <= self.range.end;
        if is_inside {
            self.range.start = index;
        }
        is_inside
    }

    pub fn end_at_any(&mut self, text: &[u8], bytes: &[u8]) {
        let end = run_end(text, self.range.clone(), |byte| bytes.contains(&byte));
        self.is_cut &= end == self.range.end;
        self.range.end = end;
    }

    /// What is to be masked of the value. It is empty if the value is no secret.
    pub fn findings(&self, text: &[u8], meaning: Meaning, setting: Setting) -> Vec<Finding> {
        let mut range = self.range.clone();
        let value = &text[range.clone()];
        let has_operator = value.iter().any(|byte| SHELL_OPERATORS.contains(byte));
        let could_be_command = value.contains(&b' ') && (has_operator || self.quote == Some(b'`'));
        let judged = &value[..value.len().min(MAX_JUDGED_BYTES)];
        if could_be_command || !is_secret(judged, meaning, setting) {
            return Vec::new();
        }
        if self.is_cut {
            range.end = run_end(text, range.end..text.len(), |byte| {
                ends_bare_value(byte) || SHELL_OPERATORS.contains(&byte) || b"$,".contains(&byte)
            });
        }
        if !has_operator || self.is_safely_quoted(text) {
            return vec![Finding::secret(text, range, meaning.kind())];
        }
        Finding::in_pieces(text, pieces_before_command(text, range), meaning.kind())
    }

    /// False if the quote before the value may close a string, as in `echo "password=";reboot;""`.
    fn is_safely_quoted(&self, text: &[u8]) -> bool {
        if self.quote == Some(JSON_QUOTE) {
            return true;
        }
        let Some(quote @ (b'"' | b'\'')) = self.quote else { return false };
        let start = self.range.start;
        let before = text[start.saturating_sub(MAX_JUDGED_BYTES)..start].iter().rev();
        let quotes = before.take_while(|&&byte| byte != b'\n').filter(|&&byte| byte == quote);
        let value = &text[self.range.clone()];
        let pieces: Vec<&[u8]> = value.split(|byte| SHELL_OPERATORS.contains(byte)).collect();
        // A program there would be ended by an operator, or joined to the string that follows.
        let after = text.get(self.range.end + 1);
        let may_end_command = pieces.last().is_some_and(|last| last.is_empty())
            || after.is_some_and(|&byte| byte == quote || byte.is_ascii_alphanumeric());
        let has_program = pieces[1..].iter().any(|piece| {
            is_in(PROGRAMS, piece)
                || (may_end_command && !piece.is_empty() && could_be_program(piece))
        });
        quotes.count() % 2 == 1 && !has_program
    }
}

/// A value may have accented letters, but ends at other text, such as Chinese and its punctuation.
fn ends_bare_value(byte: u8) -> bool {
    byte <= b' ' || QUOTES.contains(&byte) || byte >= 0xe0 || byte == 0xc2
}

/// The pieces between a value's operators, up to the first that could be a program or a file.
fn pieces_before_command(text: &[u8], range: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = range.start;
    while start < range.end {
        let end = run_end(text, start..range.end, |byte| SHELL_OPERATORS.contains(&byte));
        if start < end {
            if start > range.start && could_be_program(&text[start..end]) {
                break;
            }
            pieces.push(start..end);
        }
        start = end + 1;
    }
    pieces
}

fn could_be_program(word: &[u8]) -> bool {
    let is_lower_case =
        word.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-'));
    let is_words = word.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b'-');
    let is_path_or_variable =
        word.contains(&b'/') || ASSIGNMENT.is_match(word) || b"$~.{\\".contains(&word[0]);
    is_lower_case || is_path_or_variable || (is_words && !is_random(word))
}
