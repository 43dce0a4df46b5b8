//! Reads the workspace's source, so that tests can check its structure.
//!
//! The rules are in `tests/layers.rs`. Nothing depends on this crate.

mod imports;
mod module;
mod package;

pub use imports::{circles, circles_between_folders};
pub use module::Module;
pub use package::Package;
