//! Indexes a JSON text in one pass of `serde_json`.
//!
//! Strings are checked but not decoded. Most of a transcript's bytes are tool
//! output that nobody opens, so skipping over them is what makes reading fast.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Deeper values stay raw text. `serde_json` itself stops at 128.
const MAX_DEPTH: u32 = 120;

/// Where a value is in the text. A container's children follow it, keys and values in turn.
pub struct Node {
    start: u32,
    end: u32,
    next: u32,
}

impl Node {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The index of the first node after this one's children.
    pub fn next(&self) -> usize {
        self.next as usize
    }
}

pub fn build(text: &str) -> Option<Vec<Node>> {
    u32::try_from(text.len()).ok()?;
    let nodes = Vec::with_capacity((text.len() / 4).min(160));
    let mut builder = Builder { text: text.as_bytes(), nodes, at: 0, depth: 0 };
    let mut parser = serde_json::Deserializer::from_str(text);
    builder.deserialize(&mut parser).ok()?;
    parser.end().ok()?;
    Some(builder.nodes)
}

struct Builder<'a> {
    text: &'a [u8],
    nodes: Vec<Node>,
    /// The end of the last token. The parser does not tell its position, so this shadows it.
    at: usize,
    depth: u32,
}

impl Builder<'_> {
    fn next_token(&mut self) -> Option<u8> {
        loop {
            match self.text.get(self.at) {
                Some(b' ' | b'\t' | b'\r' | b'\n' | b':' | b',') => self.at += 1,
                byte => return byte.copied(),
            }
        }
    }

    fn leaf(&mut self, raw: &RawValue) {
        let start = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.at = start + raw.get().len();
        let next = self.nodes.len() as u32 + 1;
        self.nodes.push(Node { start: start as u32, end: self.at as u32, next });
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        if !matches!(self.next_token(), Some(b'{' | b'[')) || self.depth == MAX_DEPTH {
            self.leaf(<&RawValue>::deserialize(parser)?);
            return Ok(());
        }
        let (index, start) = (self.nodes.len(), self.at as u32);
        self.nodes.push(Node { start, end: 0, next: 0 });
        self.at += 1;
        self.depth += 1;
        parser.deserialize_any(&mut *self)?;
        self.depth -= 1;
        self.next_token();
        self.at += 1;
        self.nodes[index] = Node { start, end: self.at as u32, next: self.nodes.len() as u32 };
        Ok(())
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<&RawValue>()? {
            self.leaf(key);
            entries.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
