//! Decides what a call does, from its tool's name and its input.

mod act;
mod call;
mod cell;
pub mod change;
mod named_paths;
pub mod patch;
pub mod script;
pub mod shell;
pub mod tools;

pub use act::{Act, ActKind};
pub use call::{Classified, PATH_KEYS, PATTERN_KEYS, classify, classify_as};
pub use named_paths::NamedPaths;
