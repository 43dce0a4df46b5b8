//! Makes the requests for one job of the outbox, at the pace that Telegram allows.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tooltrail_runtime::Wakeup;

use crate::api::{ApiError, SentMessage};
use crate::chat::Chat;
use crate::events::{Event, EventSender};
use crate::markup::{MAX_UNITS, Text};
use crate::outbound::message::{Button, Origin, OutgoingMessage, Priority};
use crate::outbound::queue::{Action, Job};
use crate::storage::Route;

/// Telegram allows one message a second, and in a group twenty a minute.
const PAUSE_IN_PRIVATE_CHAT: Duration = Duration::from_millis(1020);
const PAUSE_IN_GROUP: Duration = Duration::from_millis(3050);
const MAX_EDITABLE_MESSAGES: usize = 500;
/// After a topic could not be made or found, no new one is made for this long.
const RETRY_TOPICS_AFTER: Duration = Duration::from_secs(600);
/// A message that has been refused this often is sent without its styles, in case they are the cause.
const REFUSALS_BEFORE_UNSTYLED: u32 = 3;

pub struct Requester {
    chat: Arc<Chat>,
    events: EventSender,
    /// The messages with a key that have been sent, least recently changed first.
    editable: VecDeque<EditableMessage>,
    last_topic_failure: Option<Instant>,
    /// No request is made before this.
    next_request_at: Instant,
    /// It is set whenever Telegram accepts a request.
    pub has_succeeded: bool,
}

struct EditableMessage {
    id: i64,
    /// What it says now.
    content: OutgoingMessage,
}

pub enum SendError {
    Refused(ApiError),
    /// The bridge was stopped before the request could be made.
    Stopped,
}

impl Requester {
    pub fn new(chat: Arc<Chat>, events: EventSender) -> Self {
        Self {
            chat,
            events,
            editable: VecDeque::new(),
            last_topic_failure: None,
            next_request_at: Instant::now(),
            has_succeeded: false,
        }
    }

    pub fn carry_out(&mut self, job: &Job) -> Result<(), SendError> {
        match job.action {
            Action::Send => self.send(job),
            Action::Edit => self.edit(job),
            Action::ShowTyping => self.show_typing(job.message.origin.as_ref()),
        }
    }

    /// No request is made for at least this long.
    pub fn pause(&mut self, delay: Duration) {
        self.next_request_at = self.next_request_at.max(Instant::now() + delay);
    }

    /// Later edits of the message are passed over.
    pub fn stop_editing(&mut self, message: &OutgoingMessage) {
        self.editable.retain(|sent| sent.content.key != message.key);
    }

    pub fn wait_for_turn(&self) -> Wakeup {
        self.chat
            .outbox
            .signal
            .sleep(self.next_request_at.saturating_duration_since(Instant::now()))
    }

    fn send(&mut self, job: &Job) -> Result<(), SendError> {
        let message = &job.message;
        let sessions_topic = match &message.origin {
            Some(origin) => self.topic_for(origin)?,
            None => None,
        };
        let topic = sessions_topic.or(message.topic);
        let sent = match (self.send_to(topic, job), topic) {
            (Err(SendError::Refused(error)), Some(topic)) if is_about_a_topic(&error) => {
                self.chat.change_state(|state| state.remove_topic(topic));
                self.last_topic_failure = Some(Instant::now());
                self.send_to(None, job)?
            }
            (outcome, _) => outcome?,
        };

        if let Some(key) = &message.key {
            self.events.send(Event::Delivered { key: key.clone(), message: sent });
        }
        if let Some(origin) = &message.origin {
            let is_ask = matches!(message.priority, Priority::Ask | Priority::EndedAsk);
            let route = Route { session: origin.session.clone(), is_ask };
            self.chat.change_state(|state| state.add_route(sent.id, route));
        }
        if message.key.is_some() {
            self.editable.push_back(EditableMessage { id: sent.id, content: message.clone() });
            if self.editable.len() > MAX_EDITABLE_MESSAGES {
                self.editable.pop_front();
            }
        }
        Ok(())
    }

    fn send_to(&mut self, topic: Option<i64>, job: &Job) -> Result<SentMessage, SendError> {
        let mut request = request_for_topic(topic);
        if !job.message.priority.makes_a_sound() {
            request["disable_notification"] = json!(true);
        }
        let response = self.call_with_content("sendMessage", request, job)?;
        Ok(SentMessage {
            id: response["message_id"].as_i64().unwrap_or_default(),
            date: response["date"].as_i64().unwrap_or_default(),
        })
    }

    fn edit(&mut self, job: &Job) -> Result<(), SendError> {
        let message = &job.message;
        let Some(index) = self.editable.iter().position(|sent| sent.content.key == message.key)
        else {
            return Ok(());
        };
        let EditableMessage { id, content } = &self.editable[index];
        let id = *id;
        if content.text != message.text || content.button_rows != message.button_rows {
            match self.call_with_content("editMessageText", json!({"message_id": id}), job) {
                Ok(_) => {}
                Err(SendError::Refused(error))
                    if error.is_bad_request_about("message is not modified") => {}
                Err(error) => return Err(error),
            }
        }
        self.editable.remove(index);
        self.editable.push_back(EditableMessage { id, content: message.clone() });
        Ok(())
    }

    fn show_typing(&mut self, origin: Option<&Origin>) -> Result<(), SendError> {
        let topic = self.chat.read_state(|state| state.topic_of(&origin?.session));
        let mut request = request_for_topic(topic);
        request["action"] = json!("typing");
        self.call("sendChatAction", request)?;
        Ok(())
    }

    /// The session's topic, which is made if it has none yet. `None` is the main chat.
    fn topic_for(&mut self, origin: &Origin) -> Result<Option<i64>, SendError> {
        if let Some(topic) = self.chat.read_state(|state| state.topic_of(&origin.session)) {
            return Ok(Some(topic));
        }
        let has_just_failed =
            self.last_topic_failure.is_some_and(|failed| failed.elapsed() < RETRY_TOPICS_AFTER);
        if has_just_failed || !self.chat.pairing().has_topics {
            return Ok(None);
        }
        let topic = self.create_topic(&origin.name)?;
        match topic {
            Some(topic) => self.chat.change_state(|state| state.add_topic(&origin.session, topic)),
            None => self.last_topic_failure = Some(Instant::now()),
        }
        Ok(topic)
    }

    fn create_topic(&mut self, name: &str) -> Result<Option<i64>, SendError> {
        match self.call("createForumTopic", json!({"name": name})) {
            Ok(response) => Ok(response["message_thread_id"].as_i64()),
            Err(SendError::Refused(error)) if matches!(error.code, Some(400 | 403)) => {
                let trouble = format!("no topic could be made, so the main chat is used: {error}");
                self.chat.config.report_trouble(trouble);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Adds the message's text and buttons to `request`. If Telegram refuses the markup, the text is
    /// sent without it.
    fn call_with_content(
        &mut self,
        method: &str,
        mut request: Value,
        job: &Job,
    ) -> Result<Value, SendError> {
        let message = &job.message;
        if !message.button_rows.is_empty() {
            request["reply_markup"] = keyboard(&message.button_rows);
        }
        // Telegram would fetch a link in order to show its preview.
        request["link_preview_options"] = json!({"is_disabled": true});

        if job.refusals < REFUSALS_BEFORE_UNSTYLED {
            let mut with_markup = request.clone();
            with_markup["text"] = json!(message.text.markup());
            with_markup["parse_mode"] = json!("MarkdownV2");
            match self.call(method, with_markup) {
                Err(SendError::Refused(error)) if is_about_markup(&error) => {}
                outcome => return outcome,
            }
        }
        request["text"] = json!(without_markup(&message.text));
        self.call(method, request)
    }

    /// Makes a request about the chat, and makes it again only if the chat turns out to have a new id.
    fn call(&mut self, method: &str, mut request: Value) -> Result<Value, SendError> {
        while self.wait_for_turn() != Wakeup::Stopped {
            let chat_id = self.chat.pairing().chat;
            request["chat_id"] = json!(chat_id);
            let outcome = self.chat.api.call(method, &request);
            let is_group = chat_id < 0;
            let pause = if is_group { PAUSE_IN_GROUP } else { PAUSE_IN_PRIVATE_CHAT };
            self.next_request_at = Instant::now() + pause;

            let error = match outcome {
                Ok(response) => {
                    self.has_succeeded = true;
                    return Ok(response);
                }
                Err(error) => error,
            };
            match error.migrate_to_chat_id {
                Some(new_chat_id) if new_chat_id != chat_id => self.chat.migrate(new_chat_id),
                Some(_) | None => return Err(SendError::Refused(error)),
            }
        }
        Err(SendError::Stopped)
    }
}

/// The targets of links are written out, if there is room for them.
fn without_markup(text: &Text) -> String {
    let unstyled = text.unstyled();
    let fitting = if unstyled.units() <= MAX_UNITS { &unstyled } else { text };
    fitting.as_str().to_owned()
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
