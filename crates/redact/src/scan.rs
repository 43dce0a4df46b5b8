//! What the searches for secrets and for home folders share.

use std::ops::Range;

use regex::bytes::Regex;

/// Compiles a pattern that is part of this crate. Classes such as `\w` match only ASCII, which is much faster.
pub fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("a valid pattern")
}

/// The range of each group in each match.
pub fn groups<'a>(pattern: &'a Regex, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    pattern.captures_iter(text).flat_map(|captures| {
        captures.iter().skip(1).flatten().map(|group| group.range()).collect::<Vec<_>>()
    })
}

/// True if a word starts at `index`. The letter of an escape such as `\n` is not part of a word, and
/// neither is the `m` that ends a colour code.
pub fn starts_word(text: &[u8], index: usize) -> bool {
    match &text[..index] {
        [] => true,
        [.., b'\\'] => !is_escaped(text, index),
        [.., b'0'..=b'9' | b'[', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric() || is_escaped(text, index - 1),
    }
}

/// True if an odd number of backslashes comes just before `index`.
fn is_escaped(text: &[u8], index: usize) -> bool {
    let backslashes = text[..index].iter().rev().take_while(|&&byte| byte == b'\\').count();
    backslashes % 2 == 1
}

/// True if `word`, in any case, is one of the words of `list`, which has spaces between them.
pub fn is_in(list: &str, word: &[u8]) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|each| each.eq_ignore_ascii_case(word))
}

/// The index of the first byte in `range` that `ends` accepts, or the end of the range or the text.
pub fn run_end(text: &[u8], range: Range<usize>, ends: impl Fn(u8) -> bool) -> usize {
    let limit = range.end.min(text.len());
    let length = text[range.start..limit].iter().position(|&byte| ends(byte));
    length.map_or(limit, |length| range.start + length)
}
