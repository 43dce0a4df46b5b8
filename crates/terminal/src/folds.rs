//! What a reader can fold, and what a line tells a screen besides its text.

use std::collections::HashMap;

use tooltrail_core::body::Body;
use tooltrail_core::event::{Image, Millis};
use tooltrail_core::model::session::{CallId, ThreadId};
use tooltrail_core::view::EntryId;
use tooltrail_core::view::cards::menu::{Form, Pick};

use crate::line::Line;

/// An image takes at most this many rows.
const IMAGE_ROWS: usize = 16;

/// Something that the cursor can stop on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FocusTarget {
    Entry(EntryId),
    Footnote(usize),
    Call(CallId),
    Thinking(ThreadId, usize),
    /// A page session's step, by its call and its place among the steps.
    Step(CallId, usize),
    /// A changed file, of a turn's card or of the whole session.
    File(Option<EntryId>, usize),
    /// A row of the menu that answers a card's ask.
    Choice(CallId, usize),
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

/// Someone at a screen.
#[derive(Clone, Default)]
pub struct ViewState {
    pub folds: HashMap<FocusTarget, Fold>,
    /// By the ask's id.
    pub forms: HashMap<String, Form>,
    pub now: Millis,
    /// A cell's size in pixels, if the screen can draw images.
    pub cell: Option<(usize, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct Tags {
    pub stop: Option<Heading>,
    /// It says that lines are left out.
    pub is_clip: bool,
    /// It is in a card's panel, which is this many columns wide.
    pub panel: usize,
    /// Its mark stands for a call that is running.
    pub pulses: bool,
    /// An image starts at its last column.
    pub image: Option<Box<Slice>>,
    pub choice: Option<Box<Choice>>,
}

/// What a row of a menu does, and to which ask.
#[derive(Clone, Debug)]
pub struct Choice {
    pub card: CallId,
    pub index: usize,
    pub ask: String,
    pub pick: Pick,
}

#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub stop: FocusTarget,
    pub fold: Fold,
    /// What unfolding it further leads to, and in the end folding it.
    pub next: Fold,
}

/// One row of an image.
#[derive(Clone, Debug)]
pub struct Slice {
    /// Base64.
    pub data: Body,
    /// The whole image's columns and rows.
    pub size: (usize, usize),
    pub row: usize,
}

impl FocusTarget {
    /// Makes the first of `lines` this stop's.
    pub(crate) fn heading(self, fold: Fold, mut lines: Vec<Line>) -> Vec<Line> {
        let is_clipped =
            lines.iter().take_while(|line| line.tags.stop.is_none()).any(|line| line.tags.is_clip);
        let next = match fold {
            Fold::Fixed => Fold::Fixed,
            Fold::Closed => Fold::Open,
            Fold::Open if is_clipped => Fold::Whole,
            Fold::Open | Fold::Whole => Fold::Closed,
        };
        if let Some(first) = lines.first_mut() {
            first.tags.stop = Some(Heading { stop: self, fold, next });
        }
        lines
    }
}

impl ViewState {
    /// The columns and rows that an image takes. It is never enlarged.
    pub(crate) fn room_for(&self, image: &Image, width: usize) -> Option<(usize, usize)> {
        let (cell, pixels) = self
            .cell
            .zip(image.size)
            .filter(|(cell, pixels)| cell.0 * cell.1 > 0 && pixels.0.min(pixels.1) > 0)?;
        let natural = (pixels.0 as f32 / cell.0 as f32, pixels.1 as f32 / cell.1 as f32);
        let scale = (width as f32 / natural.0).min(IMAGE_ROWS as f32 / natural.1).min(1.0);
        Some((((natural.0 * scale) as usize).max(1), ((natural.1 * scale).round() as usize).max(1)))
    }
}
