//! Finds what looks like a secret and stands near a secret's name, whatever the syntax between them.
//!
//! Since nearness is weak evidence, the value itself must look like nothing else.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::judge::{Setting, is_secret};
use super::names::{Meaning, names_something_else};
use super::shapes::{is_mixed_and_random, is_random};
use crate::finding::Finding;
use crate::scan::{pattern, run_end};

/// How far from the name a secret may start.
const BYTES_BEFORE: usize = 80;
const BYTES_AFTER: usize = 200;
const MAX_WORD_BYTES: usize = 300;
/// How many more lines are read after a line that announces something, as with a colon.
const LINES_AFTER_OPENING: usize = 3;
const MIN_PASSWORD_BYTES: usize = 7;
const MIN_RANDOM_PASSWORD_BYTES: usize = 12;
const MIN_KEY_BYTES: usize = 24;

/// A word that has none of the characters that end a value or that a shell acts on.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w!@#$%^*+/.~-]*[\w!@#%^*+/-]={0,2}"));
/// A word with digits, a mark or both after it, as people make passwords.
static CHOSEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[A-Za-z]{3,}(?:\d{2,4}|\d*[!@#$%^*+][A-Za-z]*\d+|\d+[!@#$%^]+)!?$")
});
/// Ids and digests say what they are in a prefix: `msg_…`, `sha512-…`.
static LABELLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[a-z]{2,}_|sha\d+-|AAAA)"));

/// Searches around the names of one text, which it must be given in order.
#[derive(Default)]
pub struct NearbyFinder {
    /// How far the text has been searched for each meaning. No word is judged twice for one.
    searched: HashMap<Meaning, usize>,
}

impl NearbyFinder {
    pub fn find(&mut self, text: &[u8], name: Range<usize>, meaning: Meaning) -> Vec<Finding> {
        if meaning == Meaning::Pin {
            return Vec::new();
        }
        let index = self.searched.entry(meaning).or_default();
        let start = window_start(text, name.start).max(*index);
        let end = window_end(text, name.end);
        let readable = &text[..text.len().min(end + MAX_WORD_BYTES)];
        let mut findings = Vec::new();
        *index = start;
        while *index < end {
            let Some(word) = WORD.find_at(readable, *index).filter(|word| word.start() < end)
            else {
                *index = end;
                break;
            };
            *index = word.end();
            let is_cut = word.start() == start
                && text[..start].last().is_some_and(u8::is_ascii_alphanumeric);
            // A name can turn up by chance inside base64.
            let holds_name = word.start() < name.end && name.start < word.end();
            if !is_cut && !holds_name && looks_secret(text, word.range(), meaning) {
                findings.push(Finding::secret(text, word.range(), meaning.kind()));
            }
        }
        findings
    }
}

/// The name's own line is read, and the line before if that is the `value` of a pair.
fn window_start(text: &[u8], name_start: usize) -> usize {
    let limit = name_start.saturating_sub(BYTES_BEFORE);
    let mut lines = text[limit..name_start].rsplit(|&byte| byte == b'\n');
    let start = name_start - lines.next().unwrap_or_default().len();
    match lines.next() {
        Some(line) if line.windows("value".len()).any(|word| word == b"value") => {
            start - line.len() - 1
        }
        _ => start,
    }
}

fn window_end(text: &[u8], name_end: usize) -> usize {
    let limit = text.len().min(name_end + BYTES_AFTER);
    let line_end = |start: usize| run_end(text, start..limit, |byte| byte == b'\n');
    let mut end = line_end(name_end);
    if matches!(text[name_end..end].trim_ascii_end().last(), Some(b':' | b'>' | b'[' | b'{' | b'='))
    {
        for _ in 0..LINES_AFTER_OPENING {
            end = line_end(limit.min(end + 1));
        }
    }
    end
}

fn looks_secret(text: &[u8], range: Range<usize>, meaning: Meaning) -> bool {
    let word = &text[range.clone()];
    if word.len() < MIN_PASSWORD_BYTES || LABELLED.is_match(word) {
        return false;
    }
    let is_quoted = matches!(text[..range.start].last(), Some(b'"' | b'\''))
        && matches!(text.get(range.end), Some(b'"' | b'\'' | b'\r' | b'\n'));
    let is_hex = word.iter().all(u8::is_ascii_hexdigit);
    let is_key = word.len() >= MIN_KEY_BYTES
        && (is_mixed_and_random(word) || (is_quoted && is_hex && meaning == Meaning::Key));
    let has_mark = word.iter().any(|byte| b"!@#$%^*".contains(byte));
    let is_chosen = CHOSEN.is_match(word);
    // Without a capital, it could be `react@18`.
    let is_surely_chosen = is_chosen && has_mark && word[0].is_ascii_uppercase();
    let is_generated = word.len() >= MIN_RANDOM_PASSWORD_BYTES
        && (is_mixed_and_random(word) || (has_mark && is_random(word)));
    let is_password = meaning == Meaning::Password && ((is_chosen && is_quoted) || is_generated);
    (is_key || is_password || is_surely_chosen)
        && is_secret(word, Meaning::Password, Setting::Loose)
        && !names_something_else(text, range.start)
}
