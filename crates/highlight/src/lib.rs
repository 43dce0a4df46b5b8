//! Turns code into classed spans. Each surface gives the classes its own colours.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Highlighting is slow, so callers use it only for what someone will look at.

mod class;
#[cfg(not(target_family = "wasm"))]
mod grammars;
#[cfg(target_family = "wasm")]
mod no_grammars;

pub use class::Class;
#[cfg(not(target_family = "wasm"))]
pub use grammars::Highlighter;
#[cfg(target_family = "wasm")]
pub use no_grammars::Highlighter;
