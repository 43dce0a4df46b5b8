//! Where in the chat the user wrote a message, and so which session it is about.

use crate::api::Message;
use crate::storage::ChatState;

pub struct MessageContext {
    pub topic: Option<i64>,
    /// The id of the message that the user chose to reply to.
    pub replied_to: Option<i64>,
    pub is_reply_to_an_ask: bool,
    /// The session of the message that was replied to, or else of the topic.
    pub session: Option<String>,
}

impl MessageContext {
    pub fn of(message: &Message, state: &ChatState) -> Self {
        // Outside a forum, a chain of replies has a thread's id too, but is no topic.
        let is_topic = |id: &i64| message.is_topic_message || state.session_of_topic(*id).is_some();
        let topic = message.message_thread_id.filter(is_topic);

        // Telegram marks any other message in a topic as a reply to the one that starts the topic.
        let starts_topic = |other: &Message| {
            Some(other.message_id) == topic || other.forum_topic_created.is_some()
        };
        let replied_to = match &message.reply_to_message {
            Some(other) if !starts_topic(other) => Some(other.message_id),
            Some(_) | None => None,
        };

        let route = replied_to.and_then(|id| state.route_of(id));
        let is_reply_to_an_ask = route.as_ref().is_some_and(|route| route.is_ask);
        let session = match route {
            Some(route) => Some(route.session),
            None => topic.and_then(|topic| state.session_of_topic(topic)),
        };
        Self { topic, replied_to, is_reply_to_an_ask, session }
    }
}
