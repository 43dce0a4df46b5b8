//! Finds which shell commands only read, list or search.
//!
//! Invariant: a write never passes for a read. People skip a group that
//! says "Read 3 files", so anything in doubt stays a command.

mod acts;
mod flags;
pub mod lex;
pub(crate) mod programs;
mod text;

pub use acts::{ExitOne, Traits, read};
pub(crate) use text::wrapped_script;
pub use text::{command_text, program_names, quoted};
