//! What the reader at a screen has unfolded and filled in.

use std::collections::HashMap;

use tooltrail_core::session::{CallId, ThreadId};
use tooltrail_core::view::EntryId;
use tooltrail_core::view::cards::menu::Form;
use tooltrail_core::view::review::Topic;

/// Something that the cursor can stop on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FocusTarget {
    Entry(EntryId),
    /// The footnote with this index.
    Footnote(usize),
    Call(CallId),
    /// The thinking in this block of a thread.
    Thinking(ThreadId, usize),
    /// A step of a browser session, by its call and its index among the session's steps.
    Step(CallId, usize),
    /// A changed file, by its index in a turn's entry, or with `None` in the whole session's list.
    File(Option<EntryId>, usize),
    /// A row of the menu that answers a card's ask, by its index.
    Choice(CallId, usize),
    /// A line of the review that ends a turn, or with no `entry` of the whole session's review. With
    /// a `call`, it is the part of that line which leads to the call.
    Facts {
        entry: Option<EntryId>,
        topic: Topic,
        line: usize,
        call: Option<CallId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// There is nothing to unfold.
    Fixed,
    Closed,
    Open,
    /// Open, with long outputs uncut.
    Whole,
}

#[derive(Clone, Default)]
pub struct ViewState {
    /// Only what the reader has folded or unfolded is in here.
    pub folds: HashMap<FocusTarget, Fold>,
    /// The form of each ask that the reader has begun to answer, by the ask's id.
    pub forms: HashMap<String, Form>,
    /// The width and height of a character cell in pixels, if the screen can draw images.
    pub cell: Option<(usize, usize)>,
}
