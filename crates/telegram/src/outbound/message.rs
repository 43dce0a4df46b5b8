//! A message that is to be sent, or the new content of one that has been.

use serde::{Deserialize, Serialize};
use tooltrail_core::other_machine::folder_name;

use crate::markup::Text;
use crate::masking::masked;
use crate::messages;

const MAX_TOPIC_NAME_CHARS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OutgoingMessage {
    /// Only a message with a key can be edited later.
    pub key: Option<String>,
    /// The parts of one ask, or of one reply, have the same group.
    pub group: Option<String>,
    pub origin: Option<Origin>,
    /// The topic to send it to, unless it has an origin with a topic of its own.
    pub topic: Option<i64>,
    pub text: Text,
    pub button_rows: Vec<Vec<Button>>,
    pub priority: Priority,
}

/// The session that a message is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub session: String,
    /// The name that the session has in the chat, such as `shop · Fix the totals`.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Button {
    pub label: String,
    /// Telegram sends this back when the button is tapped.
    pub data: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    /// This many lines about tool calls. They are left out if the outbox backs up.
    ToolLines(usize),
    /// A note that this many such lines were left out.
    LeftOutNote(usize),
    /// The first message of a turn. It is always sent, but makes no sound.
    Quiet,
    #[default]
    Normal,
    /// It responds to something that the user has just done.
    Response,
    /// An ask that no longer waits.
    EndedAsk,
    /// An agent waits for it.
    Ask,
}

impl Origin {
    pub fn new(session: &str, workspace: &str, title: &str) -> Self {
        let name = masked(&format!("{} · {title}", folder_name(workspace)));
        Self { session: session.to_owned(), name: messages::one_line(&name, MAX_TOPIC_NAME_CHARS) }
    }
}

impl Priority {
    pub fn makes_a_sound(self) -> bool {
        match self {
            Self::Normal | Self::Response | Self::Ask => true,
            Self::ToolLines(_) | Self::LeftOutNote(_) | Self::Quiet | Self::EndedAsk => false,
        }
    }
}
