//! What an agent does in a browser, or on a desktop, as steps in human words.
//!
//! Invariant: a step comes from the transcript alone, and from nothing later than
//! its own result. A session read live and one read afresh have the same steps.

mod call;
pub mod commands;
mod families;
mod inputs;
pub(crate) mod passwords;
pub mod results;
pub(crate) mod state;
mod verb;

pub use call::{Area, BrowserCall, BrowserStep, DragEnd, ScreenshotKind};
pub use verb::Verb;
