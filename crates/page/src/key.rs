//! The keys by which the page asks for parts. They hold only numbers, and never a path.

use std::fmt;

use tooltrail_core::session::{CallId, ThreadId};
use tooltrail_core::view::EntryId;

use crate::wire::Ref;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Entry(EntryId),
    /// The footnote with this index.
    Footnote(usize),
    /// The review of the whole session.
    Review,
    Thinking {
        thread: ThreadId,
        block: usize,
    },
    /// One of a prompt's images.
    Attachment {
        thread: ThreadId,
        block: usize,
        index: usize,
    },
    Card(CallId),
    /// A long input or output is sent in several chunks.
    Input {
        call: CallId,
        chunk: usize,
    },
    Output {
        call: CallId,
        chunk: usize,
    },
    /// The diff of one of a call's changes.
    Diff {
        call: CallId,
        index: usize,
    },
    /// One of the images in a call's result.
    Image {
        call: CallId,
        index: usize,
    },
    /// The list of all the files that the session has changed.
    Changes,
    /// Each of those files' net diff. It has the revision of the list.
    Net,
}

impl Key {
    /// A reference to this revision of the key's part.
    pub fn at(self, rev: u32) -> Ref {
        Ref { key: self.to_string(), rev }
    }

    /// Reads what `Display` writes: a letter for the kind of part, and then numbers.
    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split('-');
        let letter = fields.next()?;
        let numbers: Vec<usize> =
            fields.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let thread_id = |file: usize, index: usize| ThreadId { file, index };
        let call_id = |file: usize, index: usize| CallId { file, index };
        Some(match (letter, numbers.as_slice()) {
            ("e", &[file, thread, block, rank]) => {
                let rank = rank.try_into().ok()?;
                Self::Entry(EntryId { thread: thread_id(file, thread), block, rank })
            }
            ("n", &[index]) => Self::Footnote(index),
            ("review", []) => Self::Review,
            ("t", &[file, thread, block]) => {
                Self::Thinking { thread: thread_id(file, thread), block }
            }
            ("a", &[file, thread, block, index]) => {
                Self::Attachment { thread: thread_id(file, thread), block, index }
            }
            ("c", &[file, call]) => Self::Card(call_id(file, call)),
            ("i", &[file, call, chunk]) => Self::Input { call: call_id(file, call), chunk },
            ("o", &[file, call, chunk]) => Self::Output { call: call_id(file, call), chunk },
            ("d", &[file, call, index]) => Self::Diff { call: call_id(file, call), index },
            ("p", &[file, call, index]) => Self::Image { call: call_id(file, call), index },
            ("changes", []) => Self::Changes,
            ("net", []) => Self::Net,
            _ => return None,
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Entry(EntryId { thread, block, rank }) => {
                write!(out, "e-{}-{}-{block}-{rank}", thread.file, thread.index)
            }
            Self::Footnote(index) => write!(out, "n-{index}"),
            Self::Review => out.write_str("review"),
            Self::Thinking { thread, block } => {
                write!(out, "t-{}-{}-{block}", thread.file, thread.index)
            }
            Self::Attachment { thread, block, index } => {
                write!(out, "a-{}-{}-{block}-{index}", thread.file, thread.index)
            }
            Self::Card(call) => write!(out, "c-{}-{}", call.file, call.index),
            Self::Input { call, chunk } => write!(out, "i-{}-{}-{chunk}", call.file, call.index),
            Self::Output { call, chunk } => write!(out, "o-{}-{}-{chunk}", call.file, call.index),
            Self::Diff { call, index } => write!(out, "d-{}-{}-{index}", call.file, call.index),
            Self::Image { call, index } => write!(out, "p-{}-{}-{index}", call.file, call.index),
            Self::Changes => out.write_str("changes"),
            Self::Net => out.write_str("net"),
        }
    }
}
