//! Turns views into the data that the page draws, live or in an export.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! A session reaches the page as an outline of rows, and as parts that are
//! loaded by key when they come into view. Markdown, colours and highlighting
//! are resolved here, so the page only ever makes text nodes of agent text.

pub mod assets;
mod cards;
mod code;
#[cfg(not(target_family = "wasm"))]
pub mod export;
#[cfg(not(target_family = "wasm"))]
mod find;
mod key;
mod markdown;
mod outline;
mod pages;
mod parts;
#[cfg(not(target_family = "wasm"))]
pub mod results;
mod revisions;
mod tree;
pub mod wire;

#[cfg(test)]
mod typescript;

use tooltrail_core::body::BodyStore;
use tooltrail_core::view::Viewer;
use tooltrail_core::{Lang, Transcript};

pub use key::Key;
pub use outline::Outline;

/// One session, as the page sees it now.
#[derive(Clone, Copy)]
pub struct Page<'s> {
    viewer: Viewer<'s>,
    store: &'s (dyn BodyStore + Sync),
    highlight: bool,
    /// The time since a running call began means something. In an export it does not.
    ticks: bool,
}

impl<'s> Page<'s> {
    /// For the element, which has no grammars.
    pub fn embedded(transcript: &'s Transcript, lang: Lang) -> Self {
        Self {
            viewer: transcript.viewer(lang),
            store: transcript.store(),
            highlight: false,
            ticks: true,
        }
    }

    pub fn new(viewer: Viewer<'s>, store: &'s (dyn BodyStore + Sync)) -> Self {
        Self { viewer, store, highlight: true, ticks: true }
    }

    /// The session's newest segment.
    pub fn newest(&self) -> Option<wire::Ref> {
        self.viewer.newest().map(|entry| self.entry_reference(&entry))
    }
}
