//! An open turn: how long it has taken, and the status line under its first message.
//!
//! Invariant: two times from the wall clock are compared only when a record has just been read, to
//! learn its age. The rest is measured by the monotonic clock, so setting the wall clock during a turn
//! does not change its duration.

use std::time::{Duration, Instant};

use tooltrail_core::event::Millis;
use tooltrail_core::view::CurrentActivity;
use tooltrail_runtime::{clock, random_id};

use crate::markup::Text;
use crate::messages;
use crate::outbound::message::{OutgoingMessage, Priority};
use crate::session_writer::SessionWriter;

const REFRESH_STATUS_EVERY: Duration = Duration::from_secs(2);
/// Telegram shows "typing" for five seconds.
const REFRESH_TYPING_EVERY: Duration = Duration::from_secs(4);

pub struct Turn {
    pub is_started_from_chat: bool,
    /// The text of its first message, without the status line.
    heading: Text,
    first_seen: Instant,
    age_when_first_seen: Duration,
    /// It is `None` while the chat is shown no status line.
    status: Option<StatusLine>,
    typing_shown_at: Option<Instant>,
}

struct StatusLine {
    message_key: String,
    /// What it says before the time, such as `💭 thinking…`.
    label: String,
    label_since: Instant,
    written_at: Instant,
}

impl Turn {
    /// `recorded_at` is the time in the turn's first record.
    pub fn new(heading: Text, recorded_at: Option<Millis>, now: Instant) -> Self {
        Self {
            is_started_from_chat: false,
            heading,
            first_seen: now,
            age_when_first_seen: age_of(recorded_at),
            status: None,
            typing_shown_at: None,
        }
    }

    fn elapsed(&self, now: Instant) -> Duration {
        self.age_when_first_seen + now.duration_since(self.first_seen)
    }

    /// How long the turn took, given the time in its last record.
    pub fn duration_until(&self, recorded_end: Option<Millis>, now: Instant) -> Duration {
        self.elapsed(now).saturating_sub(age_of(recorded_end))
    }

    /// Sends the turn's first message or keeps its status line current, if the session is followed.
    pub fn show_status(
        &mut self,
        activity: &CurrentActivity,
        writer: &SessionWriter<'_>,
        now: Instant,
    ) {
        if !writer.is_followed {
            self.remove_status(writer);
            return;
        }
        if matches!(activity, CurrentActivity::Typing) {
            self.show_typing(writer, now);
        }

        let label = messages::activity(activity, writer.chat.words);
        let (message_key, label_since) = match &self.status {
            None => (random_id(), now),
            Some(status) if status.label != label => (status.message_key.clone(), now),
            Some(status) if now.duration_since(status.written_at) < REFRESH_STATUS_EVERY => return,
            Some(status) => (status.message_key.clone(), status.label_since),
        };
        let time = if matches!(activity, CurrentActivity::Waiting) {
            now.duration_since(label_since)
        } else {
            self.elapsed(now)
        };
        let line = Text::new(&format!("{label} {}", messages::minutes_and_seconds(time)));
        let message = self.first_message(&message_key, &line, writer);
        match self.status {
            None => writer.chat.outbox.send(message),
            Some(_) => writer.chat.outbox.edit(message),
        }
        self.status = Some(StatusLine { message_key, label, label_since, written_at: now });
    }

    /// Leaves only the heading in the turn's first message, if that has been sent.
    pub fn remove_status(&mut self, writer: &SessionWriter<'_>) {
        if let Some(status) = self.status.take() {
            let message = self.first_message(&status.message_key, &Text::default(), writer);
            writer.chat.outbox.edit(message);
        }
    }

    fn first_message(&self, key: &str, line: &Text, writer: &SessionWriter<'_>) -> OutgoingMessage {
        let message = writer.message(self.heading.clone().line(line), Priority::Quiet);
        OutgoingMessage { key: Some(key.to_owned()), ..message }
    }

    fn show_typing(&mut self, writer: &SessionWriter<'_>, now: Instant) {
        let is_due = |shown_at| now.duration_since(shown_at) >= REFRESH_TYPING_EVERY;
        if self.typing_shown_at.is_none_or(is_due) {
            self.typing_shown_at = Some(now);
            writer.chat.outbox.show_typing(writer.message(Text::default(), Priority::Quiet));
        }
    }
}

/// How long ago a record was written. One that has no time, or a time in the future, counts as new.
fn age_of(recorded_at: Option<Millis>) -> Duration {
    let Some(recorded_at) = recorded_at else { return Duration::ZERO };
    let millis = clock::now().saturating_sub(recorded_at).max(0);
    Duration::from_millis(millis.unsigned_abs())
}
