//! The keys by which the page asks for parts. They hold numbers alone, never a path.

use std::fmt;

use tooltrail_core::model::session::{CallId, ThreadId};
use tooltrail_core::view::EntryId;

use crate::wire::Ref;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Entry(EntryId),
    Footnote(usize),
    /// The thinking in a thread's block.
    Thinking(ThreadId, usize),
    /// One of a prompt's images.
    Attachment(ThreadId, usize, usize),
    Card(CallId),
    Input(CallId, usize),
    Output(CallId, usize),
    Diff(CallId, usize),
    Image(CallId, usize),
    Changes,
}

impl Key {
    pub fn at(self, rev: u32) -> Ref {
        Ref { key: self.to_string(), rev }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('-');
        let letter = parts.next()?;
        let numbers: Vec<usize> = parts.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some(match (letter, &*numbers) {
            ("e", &[file, index, block, rank]) => Self::Entry(EntryId {
                thread: ThreadId { file, index },
                block,
                rank: rank.try_into().ok()?,
            }),
            ("n", &[index]) => Self::Footnote(index),
            ("t", &[file, index, block]) => Self::Thinking(ThreadId { file, index }, block),
            ("a", &[file, index, block, image]) => {
                Self::Attachment(ThreadId { file, index }, block, image)
            }
            ("c", &[file, index]) => Self::Card(CallId { file, index }),
            ("i", &[file, index, stretch]) => Self::Input(CallId { file, index }, stretch),
            ("o", &[file, index, stretch]) => Self::Output(CallId { file, index }, stretch),
            ("d", &[file, index, change]) => Self::Diff(CallId { file, index }, change),
            ("p", &[file, index, image]) => Self::Image(CallId { file, index }, image),
            ("changes", []) => Self::Changes,
            _ => return None,
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Entry(EntryId { thread: ThreadId { file, index }, block, rank }) => {
                write!(out, "e-{file}-{index}-{block}-{rank}")
            }
            Self::Footnote(index) => write!(out, "n-{index}"),
            Self::Thinking(ThreadId { file, index }, block) => {
                write!(out, "t-{file}-{index}-{block}")
            }
            Self::Attachment(ThreadId { file, index }, block, image) => {
                write!(out, "a-{file}-{index}-{block}-{image}")
            }
            Self::Card(CallId { file, index }) => write!(out, "c-{file}-{index}"),
            Self::Input(CallId { file, index }, stretch) => {
                write!(out, "i-{file}-{index}-{stretch}")
            }
            Self::Output(CallId { file, index }, stretch) => {
                write!(out, "o-{file}-{index}-{stretch}")
            }
            Self::Diff(CallId { file, index }, change) => write!(out, "d-{file}-{index}-{change}"),
            Self::Image(CallId { file, index }, image) => write!(out, "p-{file}-{index}-{image}"),
            Self::Changes => out.write_str("changes"),
        }
    }
}
