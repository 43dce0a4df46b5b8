//! Asks in the chat: when each is shown, how it is answered, and how it ends.
//!
//! What a tap or a typed reply means is decided by the core's form. This only draws that form.
//!
//! Invariant: a button names one message of one ask, by a key that is never used again. An ask that
//! was not shown whole, because it was masked, cut or refused, can only be declined.

mod buttons;
mod chat_ask;
mod content;
mod ending;
mod session_asks;
mod shown_message;
mod subject;

pub use buttons::parse_button_data;
pub use chat_ask::{ChatAsk, Reaction};
pub use session_asks::SessionAsks;
