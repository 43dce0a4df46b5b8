//! A parsed text, and the values in it.

use std::borrow::Cow;

use serde_json::Value;

use super::escapes::{unescape, without_cut_escape};
use super::tape::{Node, Tape};

/// A position in one of a session's files.
#[derive(Clone, Copy, Debug)]
pub struct FilePosition {
    pub file: u32,
    pub offset: u64,
}

/// One or more parsed records. It holds positions in the text and copies nothing.
pub struct Document<'a> {
    text: &'a str,
    nodes: Vec<Node>,
    /// Where the text starts, if a file holds exactly these bytes.
    position: Option<FilePosition>,
}

static EMPTY_DOCUMENT: Document<'static> = Document { text: "", nodes: Vec::new(), position: None };

impl<'a> Document<'a> {
    /// Parses `text`. If it is not JSON, the root is missing.
    pub fn parse(text: &'a str) -> Self {
        let mut tape = Tape::for_one_value();
        tape.add(text, 0);
        Self::from_tape(text, tape, None)
    }

    /// Parses a value that has been found valid before, so that a string needs no scan.
    pub(crate) fn parse_again(text: &'a str) -> Self {
        if text.starts_with('"') {
            return Self::from_tape(text, Tape::of_one_string(text), None);
        }
        Self::parse(text)
    }

    /// A text that has been parsed into `tape`. With a `position`, its values can be read again
    /// from the file, so their bodies are handles.
    pub(crate) fn from_tape(text: &'a str, tape: Tape, position: Option<FilePosition>) -> Self {
        Self { text, nodes: tape.into_nodes(), position }
    }

    pub fn root(&self) -> Json<'_> {
        self.value(0)
    }

    /// The value whose node has this index on the tape.
    pub(crate) fn value(&self, index: usize) -> Json<'_> {
        Json { document: self, index }
    }
}

/// One value of a [`Document`], or the lack of one.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Json<'a> {
    pub fn missing() -> Self {
        EMPTY_DOCUMENT.root()
    }

    fn node(self) -> Option<&'a Node> {
        self.document.nodes.get(self.index)
    }

    /// The value as written; empty if it is missing.
    pub fn raw(self) -> &'a str {
        self.node().map_or("", |node| &self.document.text[node.range()])
    }

    /// Where the value is, if it can be read again from a file.
    pub(crate) fn position(self) -> Option<FilePosition> {
        let FilePosition { file, offset } = self.document.position?;
        Some(FilePosition { file, offset: offset + self.node()?.range().start as u64 })
    }

    /// The first byte, which shows the value's type. A missing value has that of `null`.
    fn first_byte(self) -> u8 {
        self.node().map_or(b'n', |node| self.document.text.as_bytes()[node.range().start])
    }

    /// Whether the value is present, even as `null`.
    pub fn is_present(self) -> bool {
        self.node().is_some()
    }

    /// Whether the value is present and not `null`.
    pub fn exists(self) -> bool {
        self.first_byte() != b'n'
    }

    /// Whether the value is written as `null`.
    pub fn is_null(self) -> bool {
        self.raw() == "null"
    }

    pub fn is_object(self) -> bool {
        self.first_byte() == b'{'
    }

    pub fn is_array(self) -> bool {
        self.first_byte() == b'['
    }

    pub fn is_string(self) -> bool {
        self.first_byte() == b'"'
    }

    pub fn is_true(self) -> bool {
        self.first_byte() == b't'
    }

    pub fn is_false(self) -> bool {
        self.first_byte() == b'f'
    }

    /// The number, also if it is written as `"2"` or `2.0`.
    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        let text = if self.is_string() { self.raw_str() } else { self.raw() };
        text.strip_suffix(".0").unwrap_or(text).parse().ok()
    }

    /// A count; zero if it is missing.
    pub fn count(self) -> u64 {
        self.number().unwrap_or(0)
    }

    /// A string's content with its escapes left in. It suits tags and keys, which have none.
    pub fn raw_str(self) -> &'a str {
        let raw = self.raw();
        if raw.starts_with('"') { &raw[1..raw.len() - 1] } else { "" }
    }

    pub fn str(self) -> Option<Cow<'a, str>> {
        if self.is_string() { Some(unescape(self.raw())) } else { None }
    }

    /// The string; empty for any other value.
    pub fn text(self) -> Cow<'a, str> {
        self.str().unwrap_or_default()
    }

    /// The string, unless it is blank.
    pub fn non_blank(self) -> Option<String> {
        self.str().filter(|text| !text.trim().is_empty()).map(Cow::into_owned)
    }

    /// About the first `bytes` of a string, without decoding the rest.
    pub fn head(self, bytes: usize) -> Cow<'a, str> {
        let content = self.raw_str();
        if content.len() <= bytes {
            return self.text();
        }
        let head = &content[..content.floor_char_boundary(bytes)];
        if !head.contains('\\') {
            return Cow::Borrowed(head);
        }
        let quoted = format!("\"{}\"", without_cut_escape(head));
        Cow::Owned(unescape(&quoted).into_owned())
    }

    /// The values directly inside this one, if it starts with `bracket`.
    fn children(self, bracket: u8) -> impl Iterator<Item = Json<'a>> {
        let document = self.document;
        let end = if self.first_byte() == bracket { document.nodes[self.index].next() } else { 0 };
        let mut index = self.index + 1;
        std::iter::from_fn(move || {
            if index >= end {
                return None;
            }
            let child = Json { document, index };
            index = document.nodes[index].next();
            Some(child)
        })
    }

    /// The items of an array; none for any other value.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        self.children(b'[')
    }

    /// Whether the value is an array that is not empty.
    pub fn has_items(self) -> bool {
        self.items().next().is_some()
    }

    /// Whether the value is an array with an item whose `type` is `kind`.
    pub fn has_item_of(self, kind: &str) -> bool {
        self.items().any(|item| item.kind() == kind)
    }

    /// The items of an array whose `type` is `kind`.
    pub fn items_of(self, kind: &'a str) -> impl Iterator<Item = Json<'a>> {
        self.items().filter(move |item| item.kind() == kind)
    }

    /// An object's keys and values, in order.
    pub fn entries(self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// An object's value under `key`.
    // When this is inlined, the comparison with a literal key needs no call.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn get(self, key: &str) -> Json<'a> {
        if !self.is_object() {
            return Self::missing();
        }
        let nodes = &self.document.nodes;
        let text = self.document.text.as_bytes();
        let end = nodes[self.index].next();
        let mut key_index = self.index + 1;
        while key_index < end {
            let quoted = nodes[key_index].range();
            let value_index = key_index + 1;
            // Many keys have the same length, and one byte tells most of those apart.
            if quoted.len() == key.len() + 2
                && key.bytes().next().is_none_or(|first| text[quoted.start + 1] == first)
                && &text[quoted.start + 1..quoted.end - 1] == key.as_bytes()
            {
                return Json { document: self.document, index: value_index };
            }
            key_index = nodes[value_index].next();
        }
        Self::missing()
    }

    /// The `type` field, by which every agent tags its records.
    pub fn kind(self) -> &'a str {
        self.get("type").raw_str()
    }

    /// This value, or `other` if this one is missing or `null`.
    pub fn or(self, other: Json<'a>) -> Json<'a> {
        if self.exists() { self } else { other }
    }

    /// The value under the first of `keys` that is present and not `null`.
    pub fn first_of(self, keys: &[&str]) -> Json<'a> {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or(Self::missing())
    }

    /// The first of `keys` that holds a string that is not blank.
    pub fn first_non_blank(self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key).non_blank())
    }

    /// A copy that can be changed. Unlike parsing the text again, it takes half of a surrogate pair.
    pub fn to_value(self) -> Value {
        if self.is_object() {
            self.entries().map(|(key, value)| (key.text(), value.to_value())).collect()
        } else if self.is_array() {
            self.items().map(Self::to_value).collect()
        } else if let Some(text) = self.str() {
            Value::from(text)
        } else {
            self.raw().parse().unwrap_or_default()
        }
    }

    /// Calls `read` with this value or, if it is a string that holds an object or array, with that.
    pub fn unwrapped<T>(self, read: impl FnOnce(Json<'_>) -> T) -> T {
        if self.head(16).trim_start().starts_with(['{', '[']) {
            let text = self.text();
            let inner = Document::parse(&text);
            if inner.root().exists() {
                return read(inner.root());
            }
        }
        read(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_values_through_any_spacing() {
        let doc =
            Document::parse(r#" { "a" : [ ] , "b" : [ 1 , { } , { "c" : "x" } ] , "d" : true } "#);
        let items: Vec<_> = doc.root().get("b").items().map(Json::raw).collect();
        assert_eq!(items, ["1", "{ }", r#"{ "c" : "x" }"#]);
        assert_eq!(doc.root().get("a").raw(), "[ ]");
        assert!(doc.root().get("d").is_true());
        assert!(!doc.root().get("d").get("e").exists());
    }

    #[test]
    fn half_a_surrogate_pair_is_one_replacement_character() {
        let doc = Document::parse(r#"["a\ud83db", "\ude00", "\ud83d\ude00", "\ud83d\n"]"#);
        let texts: Vec<_> = doc.root().items().map(Json::text).collect();
        assert_eq!(texts, ["a\u{FFFD}b", "\u{FFFD}", "😀", "\u{FFFD}\n"]);
    }

    #[test]
    fn a_string_reads_as_the_library_reads_it() {
        let pieces =
            ["", "应", r"\n", r"\t", r#"\""#, r"\\", r"\r", r"\/", r"\u001b", &"n".repeat(31)];
        for first in pieces {
            for second in pieces {
                for third in pieces {
                    let quoted = format!("\"{first}{second}{third}\"");
                    let expected: String = serde_json::from_str(&quoted).unwrap();
                    assert_eq!(Document::parse(&quoted).root().str().as_deref(), Some(&*expected));
                }
            }
        }
    }

    #[test]
    fn a_head_is_a_prefix_wherever_it_is_cut() {
        let doc = Document::parse(r#""ab\\\\\n应用\u00e9\"\\x and more""#);
        for bytes in 0..40 {
            assert!(doc.root().text().starts_with(&*doc.root().head(bytes)), "cut at {bytes}");
        }
        assert_eq!(doc.root().head(2), "ab");
    }

    #[test]
    fn a_number_may_be_quoted_or_have_a_point() {
        let doc = Document::parse(r#"[10, "10", 10.0, 10.5, "ten"]"#);
        let numbers: Vec<Option<i32>> = doc.root().items().map(Json::number).collect();
        assert_eq!(numbers, [Some(10), Some(10), Some(10), None, None]);
    }

    #[test]
    fn deep_nesting_is_kept_as_text() {
        let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
        let text = format!(r#"{{"deep":{deep},"after":1}}"#);
        let doc = Document::parse(&text);
        assert_eq!(doc.root().get("deep").raw(), deep);
        assert_eq!(doc.root().get("after").count(), 1);
    }
}
