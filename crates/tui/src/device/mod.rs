//! The real terminal: its keys and signals, its colours and images, and the user's pager.

mod cells;
mod events;
mod images;
pub mod pager;
mod painter;
mod styles;

pub use cells::Cells;
pub use events::{TerminalEvent, TerminalEvents};
pub use painter::Painter;
