//! Shows that a block of text cannot contain a word, without unpacking the block.
//!
//! A filter has one bit for each hash of a trigram, which is three bytes in a row with case folded.
//!
//! Invariant: a filter never rules out a block in which a search that ignores case would match.

use std::borrow::Cow;

const TEXT_BYTES_PER_FILTER_BYTE: usize = 48;
const FILTER_SIZES: std::ops::RangeInclusive<usize> = 64..=64 << 10;

/// The hashes of a word's trigrams. A word of under three bytes has none, and passes every filter.
#[derive(Default)]
pub struct Trigrams(Vec<u32>);

impl Trigrams {
    pub fn of(word: &str) -> Self {
        let mut trigrams = Vec::new();
        for_each_trigram(word, |hash| trigrams.push(hash));
        Self(trigrams)
    }

    pub fn may_be_in(&self, filter: &[u8]) -> bool {
        let mask = filter.len() * 8 - 1;
        self.0
            .iter()
            .map(|&hash| hash as usize & mask)
            .all(|bit| filter[bit / 8] & (1 << (bit % 8)) != 0)
    }
}

/// Builds the filter of one block.
pub struct FilterBuilder {
    /// One byte for each bit of the filter, because a byte is quicker to set.
    seen: Vec<u8>,
}

impl FilterBuilder {
    /// A builder for about `length` bytes of text.
    pub fn new(length: usize) -> Self {
        Self { seen: vec![0; bit_count(length)] }
    }

    /// Makes it a builder for about `length` bytes. All that it let pass still passes.
    pub fn resize(&mut self, length: usize) {
        let wanted = bit_count(length);
        while self.seen.len() < wanted {
            self.seen.extend_from_within(..);
        }
        while self.seen.len() > wanted {
            let half = self.seen.len() / 2;
            let (low, high) = self.seen.split_at_mut(half);
            for (kept, dropped) in low.iter_mut().zip(high) {
                *kept |= *dropped;
            }
            self.seen.truncate(half);
        }
    }

    pub fn add(&mut self, text: &str) {
        let seen = &mut self.seen[..];
        let mask = seen.len() - 1;
        for_each_trigram(text, |hash| seen[hash as usize & mask] = 1);
    }

    pub fn finish(self) -> Vec<u8> {
        self.seen
            .chunks(8)
            .map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit))
            .collect()
    }
}

/// The size of the filter for about `length` bytes of text. It is a power of two.
fn bit_count(length: usize) -> usize {
    let size = (length / TEXT_BYTES_PER_FILTER_BYTE).next_power_of_two();
    size.clamp(*FILTER_SIZES.start(), *FILTER_SIZES.end()) * 8
}

fn for_each_trigram(text: &str, mut visit: impl FnMut(u32)) {
    let folded = folded(text);
    let bytes = folded.as_bytes();
    // One bit tells the cases of an ASCII letter apart. Dropping it from other bytes only lets more pass.
    let mut hash =
        |packed: u32| visit((packed & 0x00FF_FFFF | 0x0020_2020).wrapping_mul(0x9E37_79B1) >> 13);
    // Four bytes are loaded at once, and one is dropped.
    for &four in bytes.array_windows() {
        hash(u32::from_le_bytes(four));
    }
    if let Some(&[a, b, c]) = bytes.last_chunk() {
        hash(u32::from_le_bytes([a, b, c, 0]));
    }
}

/// The text with each character put through [`fold`]. It is copied only if that changes it.
fn folded(text: &str) -> Cow<'_, str> {
    let mut changed = String::new();
    // All of the text before this place is in `changed`.
    let mut copied = 0;
    let mut start = 0;
    while start < text.len() {
        let end = text.ceil_char_boundary(start + 64);
        let run = &text[start..end];
        if !run.is_ascii() {
            for (at, letter) in run.char_indices().filter(|(_, letter)| !letter.is_ascii()) {
                let folded = fold(letter);
                if folded != letter {
                    changed.push_str(&text[copied..start + at]);
                    changed.push(folded);
                    copied = start + at + letter.len_utf8();
                }
            }
        }
        start = end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(changed + &text[copied..]) }
}

/// Maps characters that are equal when case is ignored to one of them. ASCII is left as it is.
pub fn fold(letter: char) -> char {
    // Punctuation, box drawing, symbols, Chinese, Japanese and Hangul have no case.
    if matches!(letter, '\0'..='\x7f' | '\u{2000}'..='\u{206F}' | '\u{2500}'..='\u{2BFF}' | '\u{3000}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}')
    {
        return letter;
    }
    letter.to_lowercase().flat_map(char::to_uppercase).next().unwrap_or(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_that_match_when_case_is_ignored_pass_each_others_filters() {
        let is_cased = |letter: &char| {
            !letter.to_lowercase().eq([*letter]) || !letter.to_uppercase().eq([*letter])
        };
        let cased: String = ('\0'..=char::MAX).filter(is_cased).collect();
        let mut pairs = 0;
        for letter in cased.chars() {
            let trigrams = Trigrams::of(&format!("ab{letter}yz"));
            for same in regex::Regex::new(&format!("(?i){letter}")).unwrap().find_iter(&cased) {
                let mut builder = FilterBuilder::new(4000);
                builder.add(&format!("(AB{}YZ)", same.as_str()));
                assert!(trigrams.may_be_in(&builder.finish()), "{letter} and {}", same.as_str());
                pairs += 1;
            }
        }
        assert!(pairs > 5000);
    }

    #[test]
    fn a_word_passes_whatever_size_the_filter_is_given_later() {
        for length in [0, 4000, 96_000, 9_000_000] {
            let mut builder = FilterBuilder::new(96_000);
            builder.add("the total is Größer");
            builder.resize(length);
            let filter = builder.finish();
            assert!(Trigrams::of("größer").may_be_in(&filter), "{length}");
            assert!(!Trigrams::of("coupon").may_be_in(&filter), "{length}");
        }
    }

    #[test]
    fn a_word_that_is_not_there_is_ruled_out() {
        let mut builder = FilterBuilder::new(4000);
        builder.add("the total is rounded 两次");
        let filter = builder.finish();
        assert_eq!(
            ["Rounded", "两次", "zz", "coupon", "一次"]
                .map(|word| Trigrams::of(word).may_be_in(&filter)),
            [true, true, true, false, false]
        );
    }
}
