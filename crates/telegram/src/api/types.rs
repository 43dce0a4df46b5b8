//! The parts of the Bot API's objects that the bridge reads. The fields have the API's own names.

use std::collections::HashMap;

use serde::Deserialize;

/// The fields of a message that hold something other than text that a person has sent.
const ATTACHMENT_FIELDS: [&str; 11] = [
    "photo",
    "document",
    "video",
    "animation",
    "audio",
    "voice",
    "video_note",
    "sticker",
    "contact",
    "location",
    "poll",
];

pub enum Update {
    Message(Message),
    Tap(Tap),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub message_id: i64,
    /// In seconds since the Unix epoch, by Telegram's clock.
    pub date: Option<i64>,
    pub chat: ChatInfo,
    pub from: Option<User>,
    /// The group or channel in whose name it was sent, if not in a person's.
    pub sender_chat: Option<ChatInfo>,
    pub text: Option<String>,
    /// The text that came with a picture or a file.
    pub caption: Option<String>,
    /// The id of its topic, or outside a forum, of the chain of replies that it is in.
    pub message_thread_id: Option<i64>,
    pub is_topic_message: bool,
    pub reply_to_message: Option<Box<Message>>,
    /// It is present in the message that Telegram adds at the start of a topic.
    pub forum_topic_created: Option<serde::de::IgnoredAny>,
    /// It is present in the message that says that a group has become a supergroup.
    pub migrate_to_chat_id: Option<i64>,
    #[serde(flatten)]
    other_fields: HashMap<String, serde::de::IgnoredAny>,
}

/// A tap on a button, which the API calls a callback query.
#[derive(Deserialize)]
pub struct Tap {
    pub id: String,
    pub from: User,
    /// The message that has the button.
    pub message: Option<Box<Message>>,
    /// What the bridge put in the button.
    #[serde(default)]
    pub data: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChatInfo {
    pub id: i64,
    #[serde(rename = "type")]
    kind: String,
    pub is_forum: bool,
}

#[derive(Deserialize)]
pub struct User {
    pub id: i64,
    username: Option<String>,
    first_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Bot {
    pub username: String,
    /// True if its private chats can have topics.
    pub has_topics_enabled: bool,
}

/// A message of the bot's that Telegram has accepted.
#[derive(Clone, Copy)]
pub struct SentMessage {
    pub id: i64,
    /// In seconds since the Unix epoch, by Telegram's clock.
    pub date: i64,
}

impl Message {
    pub fn has_attachment(&self) -> bool {
        ATTACHMENT_FIELDS.iter().any(|&field| self.other_fields.contains_key(field))
    }
}

impl ChatInfo {
    pub fn is_private(&self) -> bool {
        self.kind == "private"
    }
}

impl User {
    pub fn display_name(&self) -> String {
        match (&self.username, &self.first_name) {
            (Some(username), _) => format!("@{username}"),
            (None, Some(first_name)) => first_name.clone(),
            (None, None) => self.id.to_string(),
        }
    }
}
