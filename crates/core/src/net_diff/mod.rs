//! Works out each file's diff from before some calls to after them, from the transcript alone.
//!
//! Invariant: a diff is given only if every change fits all that the transcript shows of its file.
//! Otherwise there is a reason, and no diff.

mod compare;
mod edits;
mod reads;
mod replay;
mod text;

pub use replay::{ReplayedFile, replay};

/// Why a file has no exact net diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inexact {
    /// A command changed it, and what that wrote is not known.
    Command,
    /// Lines that were replaced or deleted were never shown.
    UnknownStart,
    /// An edit has no line numbers, and the lines around it were never shown.
    UnknownPlace,
    /// Two calls disagree about what it holds.
    Mismatch,
    TooLarge,
}

impl Inexact {
    /// The message that words it.
    pub fn message(self) -> &'static str {
        match self {
            Self::Command => "no-net-diff.command",
            Self::UnknownStart => "no-net-diff.unknown-start",
            Self::UnknownPlace => "no-net-diff.unknown-place",
            Self::Mismatch => "no-net-diff.mismatch",
            Self::TooLarge => "no-net-diff.too-large",
        }
    }
}
