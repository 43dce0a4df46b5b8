//! The transcript's pane.
//!
//! A session is a list of *rows*, most of which are entries. A row is laid out as *lines* only when
//! the viewport needs them, so opening a long session costs little.

mod folding;
mod forms;
mod header;
mod highlighter;
mod jumping;
mod menus;
mod paced_watch;
mod pane;
mod places;
mod row;
mod rows;
mod texts;
mod viewport;

pub use folding::FoldChange;
pub use forms::FormInput;
pub use header::{HEADER_HEIGHT, header_lines};
pub use highlighter::Highlighter;
pub use jumping::JumpResult;
pub use pane::{Content, TranscriptPane};
