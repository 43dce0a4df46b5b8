//! Holds what the user wrote long ago, until they say whether it still stands.
//!
//! Telegram keeps a message for a day while no bridge runs. By then the agent may have moved on.

use std::collections::VecDeque;

use tooltrail_runtime::{clock, random_id};

use super::destination::Destination;
use crate::asks::parse_button_data;
use crate::chat::Chat;
use crate::markup::Text;
use crate::masking::masked;
use crate::messages;
use crate::outbound::message::{Button, OutgoingMessage, Priority};

const STALE_AFTER_MILLIS: u64 = 10 * 60 * 1000;
/// Past this many, the buttons of the oldest stop working.
const MAX_HELD: usize = 200;
const SEND_BUTTON: usize = 0;
const DISCARD_BUTTON: usize = 1;

/// Text that the user has written, and where it is to go.
pub struct Typed {
    pub text: String,
    pub topic: Option<i64>,
    pub destination: Destination,
}

/// Oldest first.
#[derive(Default)]
pub struct StaleMessages(VecDeque<Held>);

struct Held {
    typed: Typed,
    /// The message that asks whether to send it.
    question: OutgoingMessage,
}

pub enum Choice {
    Send(Typed),
    Discard,
}

/// The age of a message with this date, in milliseconds. Returns `None` unless that makes it stale.
pub fn stale_age(date: Option<i64>) -> Option<u64> {
    let age = clock::now().saturating_sub(date?.saturating_mul(1000));
    u64::try_from(age).ok().filter(|&age| age > STALE_AFTER_MILLIS)
}

impl StaleMessages {
    pub fn hold(&mut self, typed: Typed, age_millis: u64, chat: &Chat) {
        let words = chat.words;
        let key = random_id();
        let button = |label_key, index| Button {
            label: words.say(label_key),
            data: format!("{key}:{index}"),
        };
        let age = words.long_duration(age_millis).unwrap_or_default();
        let question = OutgoingMessage {
            button_rows: vec![vec![
                button("chat.send", SEND_BUTTON),
                button("chat.discard", DISCARD_BUTTON),
            ]],
            key: Some(key),
            topic: typed.topic,
            text: messages::stale(&age, &masked(&typed.text), words),
            priority: Priority::Response,
            ..Default::default()
        };
        chat.outbox.send(question.clone());
        self.0.push_back(Held { typed, question });
        if self.0.len() > MAX_HELD {
            self.0.pop_front();
        }
    }

    /// Returns `None` unless `button_data` is that of a button about a message that is still held.
    pub fn tap(&mut self, button_data: &str, chat: &Chat) -> Option<Choice> {
        let (key, button) = parse_button_data(button_data)?;
        let index = self.0.iter().position(|held| held.question.key.as_deref() == Some(key))?;
        let Held { typed, mut question } = self.0.remove(index)?;
        let (choice, words_key) = if button == SEND_BUTTON {
            (Choice::Send(typed), "chat.confirmed")
        } else {
            (Choice::Discard, "chat.discarded")
        };
        question.text.push_line(&Text::italic(&chat.words.say(words_key)));
        question.button_rows.clear();
        chat.outbox.edit(question);
        Some(choice)
    }
}
