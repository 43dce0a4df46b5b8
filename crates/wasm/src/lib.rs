//! The core, and the page's data, for JavaScript.
//!
//! This crate is internal to tooltrail and changes without notice. `web/src/embed` is its other half.

mod asks;
mod element;
#[cfg(target_family = "wasm")]
mod exports;
mod host;

pub use host::Host;
