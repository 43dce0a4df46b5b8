//! The messages of Codex's app-server protocol, as far as the driver uses them.
//!
//! Codex adds fields and values often. Unknown fields are ignored, each enum that is read has a
//! case for unknown values, and a field is required only if the driver can do nothing without it.

pub mod calls;
pub mod events;
pub mod items;
pub mod requests;
