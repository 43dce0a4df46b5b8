//! Plain patterns for lines of output. They need no compiling.
//!
//! A pattern matches a whole line, without the blanks around it.
//!
//! | In a pattern | Matches |
//! |---|---|
//! | a space | one or more blanks |
//! | `*` | any text |
//! | `{name}` | any text, which is a test's name |
//! | `{test}` | the same, if it starts with a path and `::`, or has a `›` after its suite |
//! | `{skip}` | any text, and the line counts as one skipped test |
//! | `{n}` | a whole number |
//! | `{+}` | a whole number above 0 |
//! | `{passed}`, `{failed}`, `{skipped}`, `{total}` | a whole number, which is counted |

use memchr::{memchr, memchr_iter, memmem, memrchr};

/// Only the start of a longer line is matched, which bounds the cost of backtracking.
const MAX_LINE_BYTES: usize = 500;
const TRIPLE_BITS: u32 = 14;
const TRIPLE_WORDS: usize = (1 << TRIPLE_BITS) / 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Match<'a> {
    /// Where the line starts in the text.
    pub at: usize,
    pub name: Option<&'a str>,
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
    pub total: Option<u32>,
}

/// A text in which many patterns are looked for. Most are ruled out by how its lines start, or by
/// three bytes in a row that it lacks.
pub struct Lines<'a> {
    pub text: &'a str,
    /// For each first byte of a line, a bit for the second bytes that follow it, modulo 64.
    starts: [u64; 256],
    has_number_at_start: bool,
    /// A bit for the hash of each three bytes in a row.
    triples: [u64; TRIPLE_WORDS],
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines =
            Self { text, starts: [0; 256], has_number_at_start: false, triples: [0; TRIPLE_WORDS] };
        let mut window = 0;
        for &byte in text.as_bytes() {
            window = window << 8 | u32::from(byte);
            let hash = hash_of_triple(window);
            lines.triples[hash / 64] |= 1 << (hash % 64);
        }
        let mut start = 0;
        for end in memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = text[start..end].trim();
            start = end + 1;
            lines.note_start(line);
            if let Some(rest) = without_label(line) {
                lines.note_start(rest);
            }
        }
        lines
    }

    fn note_start(&mut self, line: &str) {
        let Some((&first, rest)) = line.as_bytes().split_first() else { return };
        self.starts[usize::from(first)] |= 1 << (rest.first().unwrap_or(&0) % 64);
        self.has_number_at_start |= first.is_ascii_digit();
    }

    /// False if the text surely lacks some of the pattern's plain text.
    fn may_hold(&self, pattern: &str) -> bool {
        let mut window = 0;
        let mut plain_bytes = 0;
        let mut is_in_field = false;
        for &byte in pattern.as_bytes() {
            if is_in_field || matches!(byte, b' ' | b'*' | b'{') {
                is_in_field = (is_in_field || byte == b'{') && byte != b'}';
                plain_bytes = 0;
                continue;
            }
            window = window << 8 | u32::from(byte);
            plain_bytes += 1;
            let hash = hash_of_triple(window);
            if plain_bytes >= 3 && self.triples[hash / 64] & (1 << (hash % 64)) == 0 {
                return false;
            }
        }
        true
    }

    fn may_start_a_line(&self, pattern: &str) -> bool {
        match *pattern.as_bytes() {
            [] | [b'*', ..] | [b'{', b'n', b'a', ..] | [b'{', b't', b'e', ..] => true,
            [b'{', ..] => self.has_number_at_start,
            [first] | [first, b' ' | b'*' | b'{', ..] => self.starts[usize::from(first)] != 0,
            [first, second, ..] => self.starts[usize::from(first)] & (1 << (second % 64)) != 0,
        }
    }

    /// The same as [`find`].
    pub fn find(&self, patterns: &[&str]) -> Vec<Match<'a>> {
        let likely: Vec<&str> = patterns
            .iter()
            .copied()
            .filter(|it| self.may_start_a_line(it) && self.may_hold(it))
            .collect();
        if likely.is_empty() { Vec::new() } else { find(&likely, self.text) }
    }
}

/// A hash of the last three bytes that were shifted into `window`.
fn hash_of_triple(window: u32) -> usize {
    ((window << 8).wrapping_mul(0x9E37_79B1) >> (u32::BITS - TRIPLE_BITS)) as usize
}

/// The lines of `text` that match, in order. A line that matches two patterns is given twice.
pub fn find<'a>(patterns: &[&str], text: &'a str) -> Vec<Match<'a>> {
    let bytes = text.as_bytes();
    let mut matches = Vec::new();
    for pattern in patterns {
        let finder = memmem::Finder::new(longest_word(pattern));
        let mut from = 0;
        while let Some(offset) = bytes.get(from..).and_then(|rest| finder.find(rest)) {
            let hit = from + offset;
            let start = memrchr(b'\n', &bytes[..hit]).map_or(0, |newline| newline + 1);
            let end = memchr(b'\n', &bytes[hit..]).map_or(bytes.len(), |length| hit + length);
            let line = text[start..end].trim();
            let line = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
            let mut found = Match { at: start, ..Match::default() };
            if matches_rest(pattern, line, &mut found)
                || without_label(line).is_some_and(|line| matches_rest(pattern, line, &mut found))
            {
                matches.push(found);
            }
            from = end + 1;
        }
    }
    matches.sort_by_key(|found| found.at);
    matches
}

/// The longest piece of a pattern that a line must hold as it is written.
fn longest_word(pattern: &str) -> &[u8] {
    let bytes = pattern.as_bytes();
    let mut longest = &bytes[..0];
    let mut start = 0;
    for (index, &byte) in bytes.iter().chain(b" ").enumerate() {
        if matches!(byte, b' ' | b'*' | b'{' | b'}') {
            if byte != b'}' && index - start > longest.len() {
                longest = &bytes[start..index];
            }
            start = index + 1;
        }
    }
    longest
}

/// Takes off the `web:test: ` or `packages/web test: ` that a monorepo's tool puts before a line.
fn without_label(line: &str) -> Option<&str> {
    if !line.starts_with(|first: char| first.is_ascii_lowercase() || first == '@') {
        return None;
    }
    let colon = memchr_iter(b':', line.as_bytes()).find(|&at| line[at..].starts_with(": "))?;
    let (label, rest) = (&line[..colon], &line[colon + 2..]);
    let (package, task) = label.split_once([':', ' '])?;
    let is_task = ["test", "build", "lint", "type", "check"].iter().any(|it| task.starts_with(it));
    let is_package = label.contains(':') || package.contains('/');
    (is_task && is_package && !task.contains(' ')).then(|| rest.trim_start())
}

fn matches_rest<'a>(pattern: &str, line: &'a str, found: &mut Match<'a>) -> bool {
    let literal_length = pattern.bytes().position(|byte| matches!(byte, b' ' | b'*' | b'{'));
    let (literal, pattern) = pattern.split_at(literal_length.unwrap_or(pattern.len()));
    let Some(line) = line.strip_prefix(literal) else { return false };
    if let Some(pattern) = pattern.strip_prefix(' ') {
        let rest = line.trim_start();
        return rest.len() < line.len() && matches_rest(pattern, rest, found);
    }
    if let Some(pattern) = pattern.strip_prefix('*') {
        return skip_until(pattern, line, found).is_some();
    }
    let Some((field, pattern)) = pattern.split_once('}') else {
        return pattern == line;
    };
    if field == "{skip" {
        found.skipped = Some(1);
        return skip_until(pattern, line, found).is_some();
    }
    if field == "{name" || field == "{test" {
        let Some(name) = skip_until(pattern, line, found) else { return false };
        let is_in_file = |(path, _): (&str, &str)| path.contains('.') && !path.contains(' ');
        if field == "{test" && !name.split_once("::").is_some_and(is_in_file) && !name.contains('›')
        {
            return false;
        }
        found.name = Some(name);
        return true;
    }
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let Ok(number) = digits.parse::<u32>() else { return false };
    if (field == "{+" && number == 0) || !matches_rest(pattern, rest, found) {
        return false;
    }
    match field {
        "{passed" => found.passed = Some(number),
        "{failed" => found.failed = Some(number),
        "{skipped" => found.skipped = Some(number),
        "{total" => found.total = Some(number),
        _ => {}
    }
    true
}

/// The shortest start of `line` after which `pattern` matches. It never ends inside a number.
fn skip_until<'a>(pattern: &str, line: &'a str, found: &mut Match<'a>) -> Option<&'a str> {
    let Some(&wanted) = pattern.as_bytes().first() else { return Some(line) };
    let mut is_after_digit = false;
    for (index, byte) in line.bytes().enumerate() {
        let may_start = match wanted {
            b'{' => !(is_after_digit && byte.is_ascii_digit()) && line.is_char_boundary(index),
            b' ' => byte.is_ascii_whitespace(),
            _ => byte == wanted,
        };
        if may_start && matches_rest(pattern, &line[index..], found) {
            return Some(&line[..index]);
        }
        is_after_digit = byte.is_ascii_digit();
    }
    None
}
