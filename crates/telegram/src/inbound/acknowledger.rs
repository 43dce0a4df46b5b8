//! Acknowledges taps. Until a tap is acknowledged, Telegram shows its button as busy.
//!
//! These requests do not count towards the chat's pace, so they do not wait in the outbox.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};

use serde_json::{Value, json};
use tooltrail_core::text::cut_to;
use tooltrail_runtime::{Logged as _, Signal, Task};

use crate::chat::Chat;

const MAX_QUEUED: usize = 128;
/// Telegram refuses a longer notice.
const MAX_NOTICE_CHARS: usize = 200;

#[derive(Clone)]
pub struct Acknowledger {
    requests: SyncSender<Value>,
}

impl Acknowledger {
    /// The task ends once every clone of the acknowledger has been dropped. A request cannot be
    /// interrupted, so dropping the task does not wait for it.
    pub fn start(chat: Arc<Chat>) -> (Self, Task) {
        let (requests, queued) = mpsc::sync_channel(MAX_QUEUED);
        let task = Task::supervise("telegram taps", Signal::default(), move |signal| {
            while let Ok(request) = queued.recv()
                && !signal.is_stopped()
            {
                if let Err(error) = chat.api.call("answerCallbackQuery", &request) {
                    chat.config.report_trouble(format!("a press was not acknowledged: {error}"));
                }
            }
        });
        (Self { requests }, task.without_joining())
    }

    /// Telegram shows `notice` for a moment, to the person who tapped.
    pub fn acknowledge(&self, tap_id: &str, notice: Option<String>) {
        let mut request = json!({"callback_query_id": tap_id});
        if let Some(notice) = notice {
            request["text"] = json!(cut_to(&notice, MAX_NOTICE_CHARS));
        }
        self.requests.try_send(request).or_warn("acknowledge a tap in Telegram");
    }
}
