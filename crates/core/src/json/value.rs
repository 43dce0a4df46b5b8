//! A forgiving, borrowed view of one JSON record.
//!
//! Invariant: looking something up never fails. Agents change their records
//! from one version to the next, so a missing or mistyped field reads as
//! empty and the rest of the record is still used.

mod partial;
mod tape;

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::Visitor;

use crate::body::{Body, Decode, Place, Record};
pub use partial::closed;
use tape::Node;
pub use tape::Tape;

/// A parsed record. It holds positions in the text and copies nothing.
pub struct Document<'a> {
    text: &'a str,
    nodes: Vec<Node>,
    place: Option<Place>,
}

static ABSENT: Document<'static> = Document { text: "", nodes: Vec::new(), place: None };

impl<'a> Document<'a> {
    /// Parses `text`. If it is not JSON, the root is missing.
    pub fn parse(text: &'a str) -> Self {
        let mut tape = Tape::default();
        tape.add(text, 0);
        Self::stored(text, tape, None)
    }

    /// Parsed lines. If they have a place from which a store can read them again, bodies are handles.
    pub(crate) fn stored(text: &'a str, tape: Tape, place: Option<Place>) -> Self {
        Self { text, nodes: tape.0, place }
    }

    pub fn root(&self) -> Json<'_> {
        self.value(0)
    }

    pub(crate) fn value(&self, at: usize) -> Json<'_> {
        Json { doc: self, at }
    }
}

/// One value of a [`Document`], or the lack of one.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    doc: &'a Document<'a>,
    at: usize,
}

impl<'a> Json<'a> {
    pub fn missing() -> Self {
        ABSENT.root()
    }

    /// The value as written; empty if it is missing.
    pub fn raw(self) -> &'a str {
        self.doc.nodes.get(self.at).map_or("", |node| &self.doc.text[node.range()])
    }

    fn lead(self) -> u8 {
        self.doc
            .nodes
            .get(self.at)
            .map_or(b'n', |node| self.doc.text.as_bytes()[node.range().start])
    }

    /// Whether the value is present and not `null`.
    pub fn exists(self) -> bool {
        self.lead() != b'n'
    }

    /// Whether the value is written as `null`.
    pub fn is_null(self) -> bool {
        self.raw() == "null"
    }

    pub fn is_object(self) -> bool {
        self.lead() == b'{'
    }

    pub fn is_array(self) -> bool {
        self.lead() == b'['
    }

    pub fn is_string(self) -> bool {
        self.lead() == b'"'
    }

    pub fn is_true(self) -> bool {
        self.lead() == b't'
    }

    pub fn is_false(self) -> bool {
        self.lead() == b'f'
    }

    /// The number, also if it is written as `"2"` or `2.0`.
    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        self.raw().trim_matches('"').trim_end_matches(".0").parse().ok()
    }

    /// A count; zero if it is missing.
    pub fn count(self) -> u64 {
        self.number().unwrap_or(0)
    }

    /// A string's content with its escapes left in. It suits tags and keys, which have none.
    pub fn tag(self) -> &'a str {
        let raw = self.raw();
        if raw.starts_with('"') { &raw[1..raw.len() - 1] } else { "" }
    }

    pub fn str(self) -> Option<Cow<'a, str>> {
        self.is_string().then(|| unescape(self.raw()))
    }

    /// The string; empty for any other value.
    pub fn text(self) -> Cow<'a, str> {
        self.str().unwrap_or_default()
    }

    /// The string, unless it is blank.
    pub fn filled(self) -> Option<String> {
        self.str().filter(|text| !text.trim().is_empty()).map(Cow::into_owned)
    }

    /// About the first `bytes` of a string, without decoding the rest.
    pub fn head(self, bytes: usize) -> Cow<'a, str> {
        let content = self.tag();
        if content.len() <= bytes {
            return self.text();
        }
        let head = &content[..content.floor_char_boundary(bytes)];
        // A cut inside an escape is moved back to before it.
        let end = match head.rfind('\\') {
            None => return Cow::Borrowed(head),
            Some(at) if head.len() - at < 6 => head[..at].trim_end_matches('\\').len(),
            Some(_) => head.len(),
        };
        Cow::Owned(unescape(&format!("\"{}\"", &head[..end])).into_owned())
    }

    fn children(self, lead: u8) -> impl Iterator<Item = Json<'a>> {
        let doc = self.doc;
        let end = if self.lead() == lead { doc.nodes[self.at].next() } else { 0 };
        let mut at = self.at + 1;
        std::iter::from_fn(move || {
            let child = (at < end).then_some(Json { doc, at })?;
            at = doc.nodes[at].next();
            Some(child)
        })
    }

    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        self.children(b'[')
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

    // Inlined, the comparison with a literal key needs no call.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn get(self, key: &str) -> Json<'a> {
        if !self.is_object() {
            return Self::missing();
        }
        let (nodes, text) = (&self.doc.nodes, self.doc.text.as_bytes());
        let (mut at, end) = (self.at + 1, nodes[self.at].next());
        while at < end {
            let name = nodes[at].range();
            if name.len() == key.len() + 2 && &text[name.start + 1..name.end - 1] == key.as_bytes()
            {
                return Json { doc: self.doc, at: at + 1 };
            }
            at = nodes[at + 1].next();
        }
        Self::missing()
    }

    /// The `type` field, by which every agent tags its records.
    pub fn kind(self) -> &'a str {
        self.get("type").tag()
    }

    pub fn or(self, other: Json<'a>) -> Json<'a> {
        if self.exists() { self } else { other }
    }

    /// The first of `keys` that is present.
    pub fn any(self, keys: &[&str]) -> Json<'a> {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or(Self::missing())
    }

    /// The first of `keys` that holds a string that is not blank.
    pub fn first_filled(self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key).filled())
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

    /// The store for the bodies that are made of this value.
    pub(crate) fn store(self) -> Record<'a> {
        let start = self.doc.nodes.get(self.at).map_or(0, |node| node.range().start as u64);
        Record(self.doc.place.map_or(0, |place| place.offset) + start, self.raw())
    }

    /// Keeps the value for later, to be turned into text by `decode`.
    pub fn body(self, decode: Decode) -> Body {
        match self.doc.place {
            _ if !self.exists() => Body::Empty,
            Some(line) => {
                Body::stored(line, self.doc.nodes[self.at].range().start, self.raw(), decode)
            }
            None => Body::from(decode(self)),
        }
    }
}

/// `text` if it is JSON, and else a JSON string that holds it.
pub(crate) fn or_quoted(text: &str) -> Cow<'_, str> {
    match Document::parse(text).root().exists() {
        true => Cow::Borrowed(text),
        false => Cow::Owned(serde_json::Value::from(text).to_string()),
    }
}

/// Decodes a quoted string. Half of a surrogate pair, which agents write when they cut an
/// emoji, becomes U+FFFD.
fn unescape(quoted: &str) -> Cow<'_, str> {
    let content = &quoted[1..quoted.len() - 1];
    let Some(first) = memchr::memchr(b'\\', content.as_bytes()) else {
        return Cow::Borrowed(content);
    };
    if let Some(text) = unescape_lines(content, first) {
        return Cow::Owned(text);
    }
    let decoded = serde_json::Deserializer::from_str(quoted).deserialize_bytes(Wtf8);
    // With an escape that JSON does not have, the text is kept as it was written.
    decoded.map_or(Cow::Borrowed(content), Cow::Owned)
}

/// Decodes the escapes that most code and output have alone, in one pass and one allocation.
fn unescape_lines(mut rest: &str, mut escape: usize) -> Option<String> {
    let mut text = String::with_capacity(rest.len());
    loop {
        text.push_str(&rest[..escape]);
        text.push(match rest.as_bytes().get(escape + 1)? {
            b'n' => '\n',
            b't' => '\t',
            b'"' => '"',
            b'\\' => '\\',
            _ => return None,
        });
        rest = &rest[escape + 2..];
        match tape::find(b'\\', rest.as_bytes(), 0) {
            Some(next) => escape = next,
            None => return Some(text + rest),
        }
    }
}

struct Wtf8;

impl Visitor<'_> for Wtf8 {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| {
            // A lone surrogate is three invalid bytes, of which only the first is 0xED.
            let mark = |invalid: &[u8]| if invalid == [0xED] { "\u{FFFD}" } else { "" };
            bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), mark(chunk.invalid())]).collect()
        }))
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
        for (a, b, c) in (0..1000).map(|n| (pieces[n / 100], pieces[n / 10 % 10], pieces[n % 10])) {
            let quoted = format!("\"{a}{b}{c}\"");
            let expected: String = serde_json::from_str(&quoted).unwrap();
            assert_eq!(Document::parse(&quoted).root().str().as_deref(), Some(&*expected));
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
