//! Text without its escapes, which remembers where each part of it came from.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr, memchr3};
use regex::bytes::Regex;

use crate::scan::pattern;

/// A colour code, or an escape such as a string in source code or HTML has.
static NOISE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\x1b|\\+u001[bB])\[[0-9;]*[A-Za-z]|\\+[nrt"]|&quot;"#));

pub struct Decoded<'a> {
    pub text: Cow<'a, [u8]>,
    replacements: Vec<Replacement>,
}

struct Replacement {
    /// Where the replacement is in the decoded text. It is empty if something was only removed.
    decoded: Range<usize>,
    source_end: usize,
}

impl<'a> Decoded<'a> {
    /// Decodes what is between the quotes of a JSON string.
    pub fn json_string(source: &'a [u8]) -> Self {
        Self::with(source, |from| {
            let start = from + memchr(b'\\', &source[from..])?;
            let (character, length) = json_escape(&source[start..]);
            Some((start..start + length, Some(character)))
        })
    }

    /// Drops colour codes, and decodes the escapes of text that is quoted inside other text.
    pub fn plain(source: &'a [u8]) -> Self {
        if memchr3(b'\\', b'&', 0x1b, source).is_none() {
            return Self { text: Cow::Borrowed(source), replacements: Vec::new() };
        }
        Self::with(source, |from| {
            let found = NOISE.find_at(source, from)?;
            let character = match found.as_bytes() {
                [.., b'\\', _] => Some(json_escape(&source[found.end() - 2..]).0),
                b"&quot;" => Some('"'),
                _ => None,
            };
            Some((found.range(), character))
        })
    }

    /// `next` gives the first range to replace at or after an index, and what takes its place.
    fn with(
        source: &'a [u8],
        next: impl Fn(usize) -> Option<(Range<usize>, Option<char>)>,
    ) -> Self {
        let mut text = Vec::new();
        let mut replacements = Vec::new();
        let mut done = 0;
        while let Some((range, character)) = next(done) {
            text.extend_from_slice(&source[done..range.start]);
            let start = text.len();
            if let Some(character) = character {
                text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
            replacements.push(Replacement { decoded: start..text.len(), source_end: range.end });
            done = range.end;
        }
        if replacements.is_empty() {
            return Self { text: Cow::Borrowed(source), replacements };
        }
        text.extend_from_slice(&source[done..]);
        Self { text: Cow::Owned(text), replacements }
    }

    /// Where a range of whole characters came from. It holds every escape whole or not at all.
    pub fn source_range(&self, range: Range<usize>) -> Range<usize> {
        let all = &self.replacements;
        let before_start = all.partition_point(|each| each.decoded.end <= range.start);
        let before_end = all.partition_point(|each| each.decoded.start < range.end);
        let source_index = |index: usize, count: usize| match all[..count].last() {
            Some(last) => last.source_end + index.saturating_sub(last.decoded.end),
            None => index,
        };
        source_index(range.start, before_start)..source_index(range.end, before_end)
    }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn json_escape(text: &[u8]) -> (char, usize) {
    match text.get(1) {
        Some(b'n') => ('\n', 2),
        Some(b'r') => ('\r', 2),
        Some(b't') => ('\t', 2),
        Some(b'b') => ('\x08', 2),
        Some(b'f') => ('\x0c', 2),
        Some(&byte @ (b'"' | b'\\' | b'/')) => (char::from(byte), 2),
        _ => unicode_escape(text).unwrap_or(('\\', 1)),
    }
}

fn unicode_escape(text: &[u8]) -> Option<(char, usize)> {
    const LENGTH: usize = r"\u0000".len();
    let unit_at = |index: usize| {
        let digits = text.get(index..index + LENGTH)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let units = [unit_at(0)?].into_iter().chain(unit_at(LENGTH));
    match char::decode_utf16(units).next()? {
        Ok(character) => Some((character, LENGTH * character.len_utf16())),
        Err(_) => Some((char::REPLACEMENT_CHARACTER, LENGTH)),
    }
}
