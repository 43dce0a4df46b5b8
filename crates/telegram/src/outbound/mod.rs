//! The way to Telegram: a message waits in the outbox until the worker sends it.

pub mod message;
pub mod outbox;
pub mod worker;
