//! Tells words and names from random characters.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::scan::pattern;

/// For each letter from a to z, the letters that often follow it in English words and in code.
const COMMON_FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehiklortu",
    "abdeiorsuy",
    "abcdefgilmnpqrstvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adeilostuy",
    "abeilmopsuy",
    "acdefgiklnostuvy",
    "abcdfgiklmnoprstuvwx",
    "aehiloprstuy",
    "lu",
    "acdegiklmnorstuvy",
    "acehiklopqstuwy",
    "acehiloprstuy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "eipt",
    "elmnopst",
    "aeo",
];
/// Names have well under this share of unusual pairs of characters, and random text has well over it.
const MIN_UNUSUAL_PERCENT: usize = 45;
const MIN_RANDOM_PAIRS: usize = 4;

static UUID: LazyLock<Regex> =
    LazyLock::new(|| pattern("^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+|[0-9]+"));

pub fn is_uuid(value: &[u8]) -> bool {
    UUID.is_match(value)
}

/// True if many neighbours in the value are ones that words do not have.
pub fn is_random(value: &[u8]) -> bool {
    let mut pairs = 0;
    let mut unusual = 0;
    for pair in value.windows(2) {
        if pair.iter().all(u8::is_ascii_alphanumeric) && !pair.iter().all(u8::is_ascii_digit) {
            pairs += 1;
            unusual += usize::from(!is_common_pair(pair[0], pair[1]));
        }
    }
    pairs >= MIN_RANDOM_PAIRS && unusual * 100 >= pairs * MIN_UNUSUAL_PERCENT
}

fn is_common_pair(first: u8, second: u8) -> bool {
    if first.is_ascii_digit() || (first.is_ascii_lowercase() && second.is_ascii_uppercase()) {
        return false;
    }
    let followers = COMMON_FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')];
    followers.as_bytes().contains(&second.to_ascii_lowercase())
}

/// Shannon's entropy, in bits for each byte.
pub fn entropy(value: &[u8]) -> f64 {
    let mut counts = [0_u32; 256];
    for &byte in value {
        counts[usize::from(byte)] += 1;
    }
    let present = counts.into_iter().filter(|&count| count > 0);
    let shares = present.map(|count| f64::from(count) / value.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}

/// The words and numbers in a name, whatever its style: `APIKey_2` has `API`, `Key` and `2`.
pub fn words(name: &[u8]) -> Vec<&[u8]> {
    let mut words = Vec::new();
    let mut index = 0;
    while let Some(word) = WORD.find_at(name, index) {
        let lends_capital = word.as_bytes().iter().all(u8::is_ascii_uppercase)
            && word.len() > 1
            && name.get(word.end()).is_some_and(u8::is_ascii_lowercase);
        index = word.end() - usize::from(lends_capital);
        words.push(&name[word.start()..index]);
    }
    words
}

pub fn is_number(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_digit)
}

/// True if it is written as environment variables are, with no small letters.
pub fn is_upper_case(name: &[u8]) -> bool {
    name.iter().any(u8::is_ascii_uppercase) && !name.iter().any(u8::is_ascii_lowercase)
}
