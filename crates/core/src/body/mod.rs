//! Handles to the heavy parts of a transcript: inputs, outputs, diffs and images.
//!
//! Invariant: a handle yields the text that was read, or [`Stale`]. It carries
//! a hash of its bytes, so a rewritten file never shows as another call's output.

use std::borrow::Cow;
use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use crate::browser::secrets::Secrets;
use crate::json::{Document, Json};

/// Turns a stored JSON value into the text that it stands for.
pub type Decode = fn(Json<'_>) -> String;

/// A position in one of a session's files.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub file: u32,
    pub offset: u64,
}

/// Gives back bytes that a session was fed. The host supplies it: the core does no I/O.
pub trait BodyStore {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale>;
}

/// The store of a single file held in memory.
impl BodyStore for Vec<u8> {
    fn read(&self, _file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.get(range.start as usize..range.end as usize).map(Cow::Borrowed).ok_or(Stale)
    }
}

/// The store of one record, which starts at this offset of its file.
pub(crate) struct Record<'a>(pub u64, pub &'a str);

impl BodyStore for Record<'_> {
    fn read(&self, _file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let start = range.start.checked_sub(self.0).ok_or(Stale)? as usize;
        self.1
            .as_bytes()
            .get(start..start + (range.end - range.start) as usize)
            .map(Cow::Borrowed)
            .ok_or(Stale)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the transcript changed while it was being read")]
pub struct Stale;

#[derive(Clone, Debug, Default)]
pub enum Body {
    #[default]
    Empty,
    Inline(Arc<str>),
    Stored {
        place: Place,
        len: u32,
        check: u32,
        decode: Decode,
    },
    /// A body that is read with passwords hidden.
    Concealed(Arc<(Body, Secrets)>),
}

impl Body {
    pub(crate) fn stored(line: Place, start: usize, raw: &str, decode: Decode) -> Self {
        let place = Place { file: line.file, offset: line.offset + start as u64 };
        Self::Stored { place, len: raw.len() as u32, check: hash(raw) as u32, decode }
    }

    pub(crate) fn conceal(&mut self, secrets: &Secrets) {
        if !secrets.is_empty() && !self.is_empty() {
            *self = Self::Concealed(Arc::new((self.unconcealed().clone(), secrets.clone())));
        }
    }

    pub fn unconcealed(&self) -> &Self {
        if let Self::Concealed(inner) = self { &inner.0 } else { self }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// Whether it is worth reading: it is there, and is more than `""`, `[]` or `{}`.
    pub fn has_text(&self) -> bool {
        !matches!(self.unconcealed(), Self::Empty | Self::Stored { len: ..=2, .. })
    }

    /// A number that differs when the text does.
    pub fn fingerprint(&self) -> u32 {
        match self {
            Self::Empty => 0,
            Self::Inline(text) => hash(text) as u32,
            Self::Stored { check, .. } => *check,
            Self::Concealed(inner) => inner.0.fingerprint() ^ inner.1.count() as u32,
        }
    }

    pub fn text(&self, store: &dyn BodyStore) -> Result<String, Stale> {
        match self {
            Self::Empty => Ok(String::new()),
            Self::Inline(text) => Ok(text.to_string()),
            Self::Concealed(inner) => {
                let mut text = inner.0.text(store)?;
                inner.1.hide(&mut text);
                Ok(text)
            }
            Self::Stored { place, len, check, decode } => {
                let range = place.offset..place.offset + u64::from(*len);
                let bytes = store.read(place.file as usize, range)?;
                let raw = str::from_utf8(&bytes).ok().filter(|raw| hash(raw) as u32 == *check);
                Ok(decode(Document::parse(raw.ok_or(Stale)?).root()))
            }
        }
    }
}

impl From<String> for Body {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Inline(text.into()) }
    }
}

pub fn hash(text: &str) -> u64 {
    #[cfg(target_pointer_width = "64")]
    let mut hasher = rustc_hash::FxHasher::default();
    // That one has only as many bits as a pointer.
    #[cfg(not(target_pointer_width = "64"))]
    let mut hasher = std::hash::DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

/// Decodes a string as its text, and any other value as JSON.
pub fn plain(value: Json<'_>) -> String {
    value.str().map_or_else(|| value.raw().to_owned(), Cow::into_owned)
}

/// Decodes message content: a string, or blocks whose texts are joined by newlines.
pub fn content(value: Json<'_>) -> String {
    if !value.is_array() {
        return plain(value);
    }
    let texts = value.items().filter_map(|block| block.get("text").or(block).str());
    texts.collect::<Vec<_>>().join("\n")
}
