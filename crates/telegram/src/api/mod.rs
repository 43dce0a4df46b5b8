//! Telegram's Bot API.

mod backoff;
mod client;
mod poller;
mod types;

pub use backoff::Backoff;
pub use client::{Api, ApiError};
pub use poller::UpdatePoller;
pub use types::{Bot, ChatInfo, Message, SentMessage, Tap, Update, User};
