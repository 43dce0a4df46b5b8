//! The messages that wait to be sent to Telegram.

pub mod message;
pub mod outbox;
pub mod queue;
pub mod saved;
