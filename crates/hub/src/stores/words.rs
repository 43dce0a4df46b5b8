//! The form in which text is given to the database's index of trigrams.
//!
//! A block is indexed by its distinct words. Whatever text contains a query also has, for each word of
//! the query, a word that contains it. So the database finds every block that may match, and the same
//! matcher as on one machine then decides.
//!
//! A character that is not ASCII is spelled in ASCII. Two Chinese characters then have trigrams, and
//! the database's locale plays no part.

use std::collections::HashSet;
use std::fmt::Write as _;

use tooltrail_store::fold_case;

/// A shorter word has no trigram, and so could not narrow a search.
const SHORTEST_WORD: usize = 3;

#[derive(Default)]
pub struct WordSet {
    seen: HashSet<String>,
    /// The words, with a space after each.
    pub text: String,
}

impl WordSet {
    pub fn add(&mut self, text: &str) {
        for_each_word(text, |word| {
            if !self.seen.contains(word) {
                self.seen.insert(word.to_owned());
                self.text.push_str(word);
                self.text.push(' ');
            }
        });
    }
}

/// The patterns for `LIKE` that the words of a block must all match. A word has no `%` or `_`.
pub fn patterns(texts: &[&str]) -> Vec<String> {
    let mut patterns = Vec::new();
    for text in texts {
        for_each_word(text, |word| patterns.push(format!("%{word}%")));
    }
    patterns
}

fn for_each_word(text: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    for letter in text.chars().map(fold_case).chain([' ']) {
        if letter.is_ascii_alphanumeric() {
            word.push(letter.to_ascii_lowercase());
        } else if !letter.is_ascii() {
            write!(word, "{:x}q", u32::from(letter)).expect("a string takes any text");
        } else {
            if word.len() >= SHORTEST_WORD {
                visit(&word);
            }
            word.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_passes_every_text_that_contains_it_in_any_case() {
        let mut words = WordSet::default();
        words.add("fn round_to(ΣΊΣΥΦΟΣ) → 修复购物车 100% \u{212A}elvin");
        let passes = |query: &str| {
            patterns(&[query]).iter().all(|it| words.text.contains(it.trim_matches('%')))
        };
        for query in ["OUND_TO(σίσυφος", "购物", "0% kelv", "%", ""] {
            assert!(passes(query), "{query}");
        }
        for query in ["rounds", "物购", "σίσυφοι"] {
            assert!(!passes(query), "{query}");
        }
    }
}
