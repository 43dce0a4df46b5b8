//! Tells the chat when a prompt that it has sent waits for a busy agent.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::masking::masked;
use crate::messages;
use crate::outbound::message::Priority;
use crate::session_writer::SessionWriter;

/// Even an idle agent's prompt is queued for a moment, and that is not worth a message.
const SHORTEST_WAIT_TOLD: Duration = Duration::from_secs(1);
/// A prompt that has not shown up in the queue by then was read at once, or was refused.
const WATCH_FOR: Duration = Duration::from_secs(20);
const MAX_WATCHED: usize = 100;

/// The prompts from the chat of which it is not known yet whether they wait. Oldest first.
#[derive(Default)]
pub struct FollowUps(VecDeque<FollowUp>);

struct FollowUp {
    text: String,
    sent_at: Instant,
}

impl FollowUps {
    pub fn add(&mut self, text: &str, now: Instant) {
        self.0.push_back(FollowUp { text: text.trim().to_owned(), sent_at: now });
        if self.0.len() > MAX_WATCHED {
            self.0.pop_front();
        }
    }

    /// `queued_prompts` are those that the agent has not read yet.
    pub fn acknowledge(
        &mut self,
        queued_prompts: &[String],
        writer: &SessionWriter<'_>,
        now: Instant,
    ) {
        for follow_up in std::mem::take(&mut self.0) {
            let waited = now.duration_since(follow_up.sent_at);
            let is_queued = queued_prompts.iter().any(|queued| queued.trim() == follow_up.text);
            if is_queued && waited >= SHORTEST_WAIT_TOLD {
                let text = messages::queued(&masked(&follow_up.text), writer.chat.words);
                writer.send(text, Priority::Response);
            } else if waited < WATCH_FOR {
                self.0.push_back(follow_up);
            }
        }
    }
}
