//! What a reader can fold, and what a line tells a screen besides its text.

mod state;
mod tags;

pub use state::{FocusTarget, Fold, ViewState};
pub use tags::{Choice, Heading, Slice, Tags};
