//! Sends what is in the outbox, at the pace that Telegram allows, and retries what fails.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tooltrail_runtime::{Signal, Task, Wakeup};

use crate::api::{ApiError, Backoff, SentMessage};
use crate::chat::Chat;
use crate::events::{Event, EventSender};
use crate::outbound::message::{Button, Origin, OutgoingMessage, Priority};
use crate::outbound::outbox::Job;
use crate::restart::restarting_after_panic;
use crate::storage::Route;

/// Telegram allows one message a second, and in a group twenty a minute.
const PAUSE_IN_PRIVATE_CHAT: Duration = Duration::from_millis(1020);
const PAUSE_IN_GROUP: Duration = Duration::from_millis(3050);
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);
const MAX_EDITABLE_MESSAGES: usize = 500;
/// After a topic could not be made or found, no new one is made for this long.
const RETRY_TOPICS_AFTER: Duration = Duration::from_secs(600);

pub struct SendWorker {
    chat: Arc<Chat>,
    events: EventSender,
    signal: Signal,
    /// The messages with a key that have been sent, least recently changed first.
    editable: VecDeque<EditableMessage>,
    last_topic_failure: Option<Instant>,
    /// No request is made before this.
    next_request_at: Instant,
}

struct EditableMessage {
    id: i64,
    /// What it says now.
    content: OutgoingMessage,
}

enum SendError {
    Refused(ApiError),
    /// The bridge was stopped before the request could be made.
    Stopped,
}

impl SendWorker {
    /// A request cannot be interrupted, so dropping the task does not wait for it.
    pub fn start(chat: Arc<Chat>, events: EventSender) -> Task {
        let signal = chat.outbox.signal.clone();
        let mut worker = Self {
            chat: chat.clone(),
            events,
            signal: signal.clone(),
            editable: VecDeque::new(),
            last_topic_failure: None,
            next_request_at: Instant::now(),
        };
        let task = Task::supervise("telegram sender", signal, move |signal| {
            restarting_after_panic("sending to Telegram", &chat.config, signal, || worker.run());
        });
        task.without_joining()
    }

    fn run(&mut self) {
        // A job is taken as late as possible, so that more tool lines can join it meanwhile.
        while self.wait_for_turn() != Wakeup::Stopped {
            let Some(job) = self.chat.outbox.take_next() else {
                self.signal.wait(Duration::MAX);
                continue;
            };
            let outcome = match job {
                Job::Send(message) => self.send(message),
                Job::Edit(message) => self.edit(message),
                Job::ShowTyping(origin) => self.show_typing(&origin),
            };
            if let Err(SendError::Refused(error)) = outcome {
                self.chat.config.report_trouble(format!("a message was not sent: {error}"));
                if let Some(fatal) = error.fatal() {
                    self.events.send(Event::Failed(fatal));
                }
            }
            // The chat's state may need saving, and a full outbox now has room.
            self.events.wake_bridge();
        }
    }

    fn wait_for_turn(&self) -> Wakeup {
        self.signal.sleep(self.next_request_at.saturating_duration_since(Instant::now()))
    }

    fn send(&mut self, message: OutgoingMessage) -> Result<(), SendError> {
        let sessions_topic = message.origin.as_ref().and_then(|origin| self.topic_for(origin));
        let topic = sessions_topic.or(message.topic);
        let sent = match (self.send_to(topic, &message), topic) {
            (Err(SendError::Refused(error)), Some(topic)) if is_about_a_topic(&error) => {
                self.chat.change_state(|state| state.remove_topic(topic));
                self.last_topic_failure = Some(Instant::now());
                self.send_to(None, &message)?
            }
            (outcome, _) => outcome?,
        };

        if let Some(key) = &message.key {
            self.events.send(Event::Delivered { key: key.clone(), message: sent });
        }
        if let Some(origin) = &message.origin {
            let is_ask = message.priority == Priority::Ask;
            let route = Route { session: origin.session.clone(), is_ask };
            self.chat.change_state(|state| state.add_route(sent.id, route));
        }
        if message.key.is_some() {
            self.editable.push_back(EditableMessage { id: sent.id, content: message });
            if self.editable.len() > MAX_EDITABLE_MESSAGES {
                self.editable.pop_front();
            }
        }
        Ok(())
    }

    fn send_to(
        &mut self,
        topic: Option<i64>,
        message: &OutgoingMessage,
    ) -> Result<SentMessage, SendError> {
        let mut request = request_for_topic(topic);
        if !message.priority.makes_a_sound() {
            request["disable_notification"] = json!(true);
        }
        let response = self.call_with_content("sendMessage", request, message)?;
        Ok(SentMessage {
            id: response["message_id"].as_i64().unwrap_or_default(),
            date: response["date"].as_i64().unwrap_or_default(),
        })
    }

    /// Once Telegram has refused an edit, that message is never edited again.
    fn edit(&mut self, message: OutgoingMessage) -> Result<(), SendError> {
        let index = self.editable.iter().position(|sent| sent.content.key == message.key);
        let Some(sent) = index.and_then(|index| self.editable.remove(index)) else {
            return Ok(());
        };
        if sent.content.text != message.text || sent.content.button_rows != message.button_rows {
            let request = json!({"message_id": sent.id});
            match self.call_with_content("editMessageText", request, &message) {
                Ok(_) => {}
                Err(SendError::Refused(error))
                    if error.is_bad_request_about("message is not modified") => {}
                Err(error) => return Err(error),
            }
        }
        self.editable.push_back(EditableMessage { id: sent.id, content: message });
        Ok(())
    }

    fn show_typing(&mut self, origin: &Origin) -> Result<(), SendError> {
        let topic = self.chat.read_state(|state| state.topic_of(&origin.session));
        let mut request = request_for_topic(topic);
        request["action"] = json!("typing");
        self.call("sendChatAction", request)?;
        Ok(())
    }

    /// The session's topic, which is made if it has none yet. `None` is the main chat.
    fn topic_for(&mut self, origin: &Origin) -> Option<i64> {
        if let Some(topic) = self.chat.read_state(|state| state.topic_of(&origin.session)) {
            return Some(topic);
        }
        let has_just_failed =
            self.last_topic_failure.is_some_and(|failed| failed.elapsed() < RETRY_TOPICS_AFTER);
        if has_just_failed || !self.chat.pairing().has_topics {
            return None;
        }
        let topic = self.create_topic(&origin.name);
        match topic {
            Some(topic) => self.chat.change_state(|state| state.add_topic(&origin.session, topic)),
            None => self.last_topic_failure = Some(Instant::now()),
        }
        topic
    }

    fn create_topic(&mut self, name: &str) -> Option<i64> {
        match self.call("createForumTopic", json!({"name": name})) {
            Ok(response) => response["message_thread_id"].as_i64(),
            Err(SendError::Refused(error)) => {
                let trouble = format!("no topic could be made, so the main chat is used: {error}");
                self.chat.config.report_trouble(trouble);
                None
            }
            Err(SendError::Stopped) => None,
        }
    }

    /// Adds the message's text and buttons to `request`. If Telegram refuses the markup, the text is
    /// sent without it.
    fn call_with_content(
        &mut self,
        method: &str,
        mut request: Value,
        message: &OutgoingMessage,
    ) -> Result<Value, SendError> {
        if !message.button_rows.is_empty() {
            request["reply_markup"] = keyboard(&message.button_rows);
        }
        // Telegram would fetch a link in order to show its preview.
        request["link_preview_options"] = json!({"is_disabled": true});

        let mut with_markup = request.clone();
        with_markup["text"] = json!(message.text.markup());
        with_markup["parse_mode"] = json!("MarkdownV2");
        match self.call(method, with_markup) {
            Err(SendError::Refused(error)) if is_about_markup(&error) => {
                request["text"] = json!(message.text.as_str());
                self.call(method, request)
            }
            outcome => outcome,
        }
    }

    /// Makes a request about the chat, until it succeeds or cannot. Nothing else is sent meanwhile.
    fn call(&mut self, method: &str, mut request: Value) -> Result<Value, SendError> {
        let mut backoff = Backoff::default();
        let mut has_reported_trouble = false;
        while self.wait_for_turn() != Wakeup::Stopped {
            let chat_id = self.chat.pairing().chat;
            request["chat_id"] = json!(chat_id);
            let outcome = self.chat.api.call(method, &request);
            let is_group = chat_id < 0;
            let pause = if is_group { PAUSE_IN_GROUP } else { PAUSE_IN_PRIVATE_CHAT };
            self.next_request_at = Instant::now() + pause;

            let error = match outcome {
                Ok(response) => {
                    if has_reported_trouble {
                        self.chat.config.report_recovery();
                    }
                    return Ok(response);
                }
                Err(error) => error,
            };
            if let Some(new_chat_id) = error.migrate_to_chat_id
                && new_chat_id != chat_id
            {
                self.chat.migrate(new_chat_id);
                continue;
            }
            let Some(delay) = backoff.delay_after(&error) else {
                return Err(SendError::Refused(error));
            };
            self.chat.config.report_trouble(format!("a message waits to be sent: {error}"));
            has_reported_trouble = true;
            self.next_request_at = Instant::now() + delay.clamp(pause, LONGEST_PAUSE);
        }
        Err(SendError::Stopped)
    }
}

fn request_for_topic(topic: Option<i64>) -> Value {
    match topic {
        Some(topic) => json!({"message_thread_id": topic}),
        None => json!({}),
    }
}

fn keyboard(button_rows: &[Vec<Button>]) -> Value {
    let to_json = |button: &Button| json!({"text": button.label, "callback_data": button.data});
    let rows: Vec<Value> =
        button_rows.iter().map(|row| row.iter().map(to_json).collect()).collect();
    json!({"inline_keyboard": rows})
}

fn is_about_a_topic(error: &ApiError) -> bool {
    error.is_bad_request_about("thread") || error.is_bad_request_about("topic")
}

fn is_about_markup(error: &ApiError) -> bool {
    error.is_bad_request_about("can't parse entities")
        || error.is_bad_request_about("entities_too_long")
}
