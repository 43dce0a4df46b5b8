//! Searches the decoded strings of JSON text, and says where in that text each finding is.
//!
//! It does not need whole values: a transcript arrives in runs of lines, and may be damaged.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr_iter, memchr3, memmem};
use regex::bytes::Regex;
use serde::de::IgnoredAny;

use crate::decoded::Decoded;
use crate::finding::{Finding, Found};
use crate::scan::{is_in, pattern};

/// JSON that is inside more strings than this is searched as plain text.
const MAX_NESTING: usize = 4;
/// The keys under which a `{"name": …, "value": …}` pair has its two halves.
const NAME_KEYS: &str = "name key parameterkey";
const VALUE_KEYS: &str = "value parametervalue default";
/// The keys of lists whose strings are the words of one command, and not lines.
const COMMAND_KEYS: &str = "args argv cmd command";
/// The name that a value is taken to have if its document says that it is a secret.
const SECRET_DATA_NAME: &[u8] = b"secret";

static SECRET_MANIFEST: LazyLock<Regex> = LazyLock::new(|| pattern(r#""kind": ?"Secret""#));

/// Searches a text. The first argument is the name that the JSON gives it, or is empty.
pub type Search<'a> = &'a dyn Fn(&[u8], &[u8]) -> Vec<Finding>;

pub fn find_in_json(json: &[u8], search: Search<'_>) -> Vec<Finding> {
    Walker::new(json, search, 0).walk()
}

pub fn find_in_text(text: &[u8], search: Search<'_>) -> Vec<Finding> {
    if is_json(text) { find_in_json(text, search) } else { find_in_plain_text(b"", text, search) }
}

fn is_json(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start().first(), Some(b'{' | b'['))
        && serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

fn find_in_plain_text(name: &[u8], text: &[u8], search: Search<'_>) -> Vec<Finding> {
    let plain = Decoded::plain(text);
    let mut findings = Vec::new();
    for Finding { range, mut found } in search(name, &plain.text) {
        for line in lines_of(&plain.text, whole_characters(&plain.text, range)) {
            findings.push(Finding { range: plain.source_range(line), found });
            found = Found::Remainder;
        }
    }
    findings
}

fn whole_characters(text: &[u8], mut range: Range<usize>) -> Range<usize> {
    let is_inside_character = |index: usize| matches!(text.get(index), Some(0x80..=0xbf));
    while range.start > 0 && is_inside_character(range.start) {
        range.start -= 1;
    }
    while is_inside_character(range.end) {
        range.end += 1;
    }
    range
}

/// The parts of a range that are between line breaks.
fn lines_of(text: &[u8], range: Range<usize>) -> Vec<Range<usize>> {
    let breaks = memchr_iter(b'\n', &text[range.clone()]).map(|index| range.start + index);
    let mut lines = Vec::new();
    let mut start = range.start;
    for end in breaks.chain([range.end]) {
        if start < end {
            lines.push(start..end);
        }
        start = end + 1;
    }
    lines
}

/// An object or a list that is open.
#[derive(Default)]
struct Container<'a> {
    is_list: bool,
    /// The key that it is under.
    name: &'a [u8],
    /// The key that was read last in it. A list's items have the list's own key.
    key: &'a [u8],
    /// The string that it has under one of `NAME_KEYS`.
    pair_name: Option<&'a [u8]>,
    /// The string that it has under one of `VALUE_KEYS`, if that came before the name.
    pair_value: Option<JsonString<'a>>,
}

struct JsonString<'a> {
    /// Where it starts in the JSON, after its quote.
    start: usize,
    decoded: Decoded<'a>,
}

struct Walker<'a> {
    json: &'a [u8],
    search: Search<'a>,
    nesting: usize,
    is_secret_manifest: bool,
    has_web_key: bool,
    has_secure_string: bool,
    current: Container<'a>,
    outer: Vec<Container<'a>>,
    /// The strings that were read last in the current list.
    items: Vec<JsonString<'a>>,
    findings: Vec<Finding>,
}

impl<'a> Walker<'a> {
    fn new(json: &'a [u8], search: Search<'a>, nesting: usize) -> Self {
        Self {
            json,
            search,
            nesting,
            is_secret_manifest: SECRET_MANIFEST.is_match(json),
            has_web_key: memmem::find(json, br#""kty""#).is_some(),
            has_secure_string: memmem::find(json, br#""SecureString""#).is_some(),
            current: Container::default(),
            outer: Vec::new(),
            items: Vec::new(),
            findings: Vec::new(),
        }
    }

    fn walk(mut self) -> Vec<Finding> {
        let mut index = 0;
        while let Some(&byte) = self.json.get(index) {
            index += 1;
            match byte {
                b'"' => {
                    let end = string_end(self.json, index);
                    self.read_string(index..end);
                    index = end + 1;
                }
                b'{' | b'[' => self.open(byte == b'['),
                b'}' | b']' => {
                    self.search_items();
                    self.current = self.outer.pop().unwrap_or_default();
                }
                _ => {}
            }
        }
        self.search_items();
        self.findings
    }

    fn open(&mut self, is_list: bool) {
        self.search_items();
        let name = self.current.key;
        let key = if is_list { name } else { b"" };
        let opened = Container { is_list, name, key, ..Container::default() };
        self.outer.push(std::mem::replace(&mut self.current, opened));
    }

    fn read_string(&mut self, range: Range<usize>) {
        let source = &self.json[range.clone()];
        let string = JsonString { start: range.start, decoded: Decoded::json_string(source) };
        let after = self.json.get(range.end + 1..).unwrap_or_default();
        if after.trim_ascii_start().starts_with(b":") {
            self.search_items();
            self.current.key = source;
            self.search_string(b"", &string);
        } else if self.nesting < MAX_NESTING && is_json(&string.decoded.text) {
            for finding in Walker::new(&string.decoded.text, self.search, self.nesting + 1).walk() {
                self.add(&string, finding);
            }
        } else if self.current.is_list {
            self.items.push(string);
        } else {
            self.search_string(self.name_of_value(), &string);
            if is_in(NAME_KEYS, self.current.key) {
                self.current.pair_name = Some(source);
                if let Some(value) = self.current.pair_value.take() {
                    self.search_string(source, &value);
                }
            } else if is_in(VALUE_KEYS, self.current.key) && self.current.pair_name.is_none() {
                self.current.pair_value = Some(string);
            }
        }
    }

    fn name_of_value(&self) -> &'a [u8] {
        let Container { name, key, pair_name, .. } = self.current;
        let is_manifest_data = self.is_secret_manifest && matches!(name, b"data" | b"stringData");
        // These are the private parts of a JSON Web Key.
        let is_key_part = self.has_web_key && is_in("k d p q dp dq qi", key);
        let is_secure_value = self.has_secure_string && key == b"Value";
        if is_manifest_data || is_key_part || is_secure_value {
            SECRET_DATA_NAME
        } else if is_in(VALUE_KEYS, key) {
            pair_name.unwrap_or(name)
        } else {
            key
        }
    }

    fn search_string(&mut self, name: &[u8], string: &JsonString<'_>) {
        for finding in find_in_plain_text(name, &string.decoded.text, self.search) {
            self.add(string, finding);
        }
    }

    /// Searches a list's strings as one text, since they are often the lines of a diff.
    fn search_items(&mut self) {
        let items = std::mem::take(&mut self.items);
        let name = self.current.name;
        let separator = if is_in(COMMAND_KEYS, name) { b' ' } else { b'\n' };
        let mut joined = Vec::new();
        let mut places = Vec::new();
        for item in &items {
            places.push(joined.len()..joined.len() + item.decoded.text.len());
            joined.extend_from_slice(&item.decoded.text);
            joined.push(separator);
        }
        if joined.pop().is_none() {
            return;
        }
        for Finding { range, mut found } in find_in_plain_text(name, &joined, self.search) {
            let first = places.partition_point(|place| place.end <= range.start);
            for (place, item) in places[first..].iter().zip(&items[first..]) {
                if place.start >= range.end {
                    break;
                }
                let start = range.start.max(place.start) - place.start;
                let end = range.end.min(place.end) - place.start;
                if start < end {
                    self.add(item, Finding { range: start..end, found });
                    found = Found::Remainder;
                }
            }
        }
    }

    fn add(&mut self, string: &JsonString<'_>, finding: Finding) {
        let source = string.decoded.source_range(finding.range);
        let range = string.start + source.start..string.start + source.end;
        self.findings.push(Finding { range, found: finding.found });
    }
}

/// The index of a string's closing quote. A string that has none ends with its line.
fn string_end(json: &[u8], mut index: usize) -> usize {
    while let Some(offset) = memchr3(b'"', b'\\', b'\n', &json[index..]) {
        index += offset;
        if json[index] != b'\\' {
            return index;
        }
        index += if matches!(json.get(index + 1), Some(b'"' | b'\\')) { 2 } else { 1 };
    }
    json.len()
}
