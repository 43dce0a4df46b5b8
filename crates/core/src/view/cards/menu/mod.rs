//! An ask's controls as a list, for a surface that has keys or plain buttons.

mod chat;
mod form;

pub use chat::{TapOutcome, TypedReply};
pub use form::{Form, MenuItem, Pick};
