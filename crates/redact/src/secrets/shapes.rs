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
/// Random text of both cases has a letter of each in about every three bytes, and rarely far fewer.
const MAX_BYTES_FOR_EACH_CASE: usize = 6;

static UUID: LazyLock<Regex> =
    LazyLock::new(|| pattern("^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$"));

pub fn is_uuid(value: &[u8]) -> bool {
    UUID.is_match(value)
}

/// True if many neighbours in the value are ones that words do not have.
pub fn is_random(value: &[u8]) -> bool {
    let mut pairs = 0;
    let mut unusual = 0;
    for run in value.split(|byte| !byte.is_ascii_alphanumeric()) {
        let has_small_letters = run.iter().any(u8::is_ascii_lowercase);
        for pair in run.windows(2).filter(|pair| !is_number(pair)) {
            let is_out_of_case = has_small_letters && pair[1].is_ascii_uppercase();
            pairs += 1;
            unusual += usize::from(is_out_of_case || !is_common_pair(pair[0], pair[1]));
        }
    }
    pairs >= MIN_RANDOM_PAIRS && unusual * 100 >= pairs * MIN_UNUSUAL_PERCENT
}

fn is_common_pair(first: u8, second: u8) -> bool {
    if first.is_ascii_digit() {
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
    for run in name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        for index in 1..run.len() {
            let (previous, byte) = (run[index - 1], run[index]);
            let is_before_small_letter = run.get(index + 1).is_some_and(u8::is_ascii_lowercase);
            let is_first_capital = byte.is_ascii_uppercase()
                && (previous.is_ascii_lowercase() || is_before_small_letter);
            if is_first_capital || previous.is_ascii_digit() != byte.is_ascii_digit() {
                words.push(&run[start..index]);
                start = index;
            }
        }
        words.push(&run[start..]);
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

/// True for random text with both small and capital letters, which no word, path or hex digest has.
pub fn is_mixed_and_random(value: &[u8]) -> bool {
    let capitals = value.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let small_letters = value.iter().filter(|byte| byte.is_ascii_lowercase()).count();
    capitals.min(small_letters) * MAX_BYTES_FOR_EACH_CASE >= value.len()
        && !value.contains(&b'.')
        && is_random(value)
}
