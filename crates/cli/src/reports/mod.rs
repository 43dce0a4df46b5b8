//! The JSON of the commands over many sessions. That of one session is in the core's `report`.
//!
//! Invariant: fields are only ever added. The comments on them are published, in the JSON Schema.

pub mod archive;
pub mod calls;
pub mod hits;
pub mod machines;
pub mod schema;
pub mod sessions;
pub mod status;
mod time;
pub mod usage;
