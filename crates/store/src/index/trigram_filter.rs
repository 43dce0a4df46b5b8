//! Shows that a block of text cannot contain a word, without unpacking the block.
//!
//! A filter has one bit for each hash of a trigram, which is three bytes in a row with case folded.
//!
//! Invariant: a filter never rules out a block in which a search that ignores case would match.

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
        let size = (length / TEXT_BYTES_PER_FILTER_BYTE).next_power_of_two();
        Self { seen: vec![0; size.clamp(*FILTER_SIZES.start(), *FILTER_SIZES.end()) * 8] }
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

fn for_each_trigram(text: &str, mut visit: impl FnMut(u32)) {
    let folded: String;
    let bytes = if needs_folding(text) {
        folded = text.chars().map(fold).collect();
        folded.as_bytes()
    } else {
        text.as_bytes()
    };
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

fn needs_folding(text: &str) -> bool {
    let mut start = 0;
    while start < text.len() {
        let end = text.ceil_char_boundary(start + 64);
        let run = &text[start..end];
        if !run.is_ascii() && run.chars().any(|letter| fold(letter) != letter) {
            return true;
        }
        start = end;
    }
    false
}

/// Maps characters that are equal when case is ignored to one of them. ASCII is left as it is.
fn fold(letter: char) -> char {
    // Box drawing, symbols, Chinese, Japanese and Hangul have no case.
    if matches!(letter, '\0'..='\x7f' | '\u{2500}'..='\u{2BFF}' | '\u{3000}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}')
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
