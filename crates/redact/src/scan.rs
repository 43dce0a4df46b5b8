//! What the searches for secrets and for home folders share. Both look in the bytes of JSON text.

use std::ops::Range;

use regex::bytes::Regex;

/// Compiles one of our own patterns. Classes such as `\w` match only ASCII, which is much faster.
pub fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("a valid pattern")
}

/// The range of the first group in each match.
pub fn first_groups<'a>(
    pattern: &'a Regex,
    text: &'a [u8],
) -> impl Iterator<Item = Range<usize>> + 'a {
    pattern.captures_iter(text).filter_map(|captures| Some(captures.get(1)?.range()))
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
