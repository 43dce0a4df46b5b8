//! What a line tells a screen besides its text.

use tooltrail_core::body::Body;
use tooltrail_core::session::CallId;
use tooltrail_core::view::cards::menu::Pick;

use super::state::{FocusTarget, Fold};

#[derive(Clone, Debug, Default)]
pub struct Tags {
    /// It is set if the cursor can stop on the line.
    pub stop: Option<Heading>,
    /// True if the line is the note which says that other lines are left out.
    pub is_clip: bool,
    /// The width of the open card's panel that the line is in. It is 0 outside a panel.
    pub panel: usize,
    /// True if the line has the mark of a running call, which the screen may animate.
    pub pulses: bool,
    /// True if the line says how long a wait has lasted, so that it is out of date after a second.
    pub counts_seconds: bool,
    /// The row of an image that is to be drawn from the line's last column on.
    pub image: Option<Box<Slice>>,
    pub choice: Option<Box<Choice>>,
}

/// The first line of something that the cursor can stop on.
#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub stop: FocusTarget,
    pub fold: Fold,
    /// What toggling it leads to: further open while there is more to show, and then closed.
    pub next: Fold,
}

/// What a row of a menu does, and to which ask.
#[derive(Clone, Debug)]
pub struct Choice {
    pub card: CallId,
    pub index: usize,
    pub ask: String,
    pub pick: Pick,
}

/// One row of an image.
#[derive(Clone, Debug)]
pub struct Slice {
    /// The whole image, in base64.
    pub data: Body,
    /// The whole image's columns and rows.
    pub size: (usize, usize),
    pub row: usize,
}
