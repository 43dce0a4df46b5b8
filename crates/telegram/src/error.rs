//! Why the bridge cannot start or go on. The command line adds the next step.

pub type StorageError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Telegram is not set up")]
    NotPaired,
    #[error("another tooltrail is running the Telegram bridge")]
    Running,
    #[error("the bot's token was refused: {0}")]
    Token(String),
    #[error("the bot is blocked, or is no longer in the chat: {0}")]
    Blocked(String),
    #[error("cannot reach Telegram: {0}")]
    Unreachable(String),
    #[error(transparent)]
    Storage(#[from] StorageError),
}
