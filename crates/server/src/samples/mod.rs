//! The two sessions that every server has. Each runs on a backend of its own, in memory.

mod demo;
mod gallery;

pub use demo::{DEMO, Demo};
pub use gallery::{GALLERY, Gallery};
