//! The data that passes between tooltrail's processes: asks, answers, commands and presence.
//!
//! This crate is internal to tooltrail and changes without notice.
//!
//! Invariant: it has plain data only. It knows no agent's format, and nothing about how a message
//! is carried.

mod answer;
mod ask;
mod command;
mod field;
mod key;
mod message;
mod presence;

pub use answer::{Answer, Reply, Surface};
pub use ask::{ApprovalOption, Ask, AskContent, AskKind, AskStage, Question, QuestionOption};
pub use command::{Capabilities, Command, Refusal};
pub use field::{FieldRules, TextFormat};
pub use key::{Principal, SessionKey};
pub use message::{ToAgent, ToSurface, VERSION};
pub use presence::{Activity, Presence};

/// A time, in milliseconds since the Unix epoch.
pub type Millis = i64;
