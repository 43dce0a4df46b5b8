//! The prompts that wait for the agent's turn to end.

use std::collections::VecDeque;

/// Further follow-ups are refused while this many prompts wait.
const MAX_FOLLOW_UPS: usize = 64;
/// A reason comes with an answer that has been taken already, so reasons have room of their own.
const MAX_REASONS: usize = 64;

#[derive(Default)]
pub struct PromptQueue {
    /// The reasons for rejections. They go first, since they are about the turn that has just ended.
    reasons: VecDeque<String>,
    follow_ups: VecDeque<String>,
}

impl PromptQueue {
    /// Returns false if there is no room for it.
    pub fn add_follow_up(&mut self, text: &str) -> bool {
        add(&mut self.follow_ups, text, MAX_FOLLOW_UPS)
    }

    /// Returns false if there is no room for it.
    pub fn add_reason(&mut self, text: &str) -> bool {
        add(&mut self.reasons, text, MAX_REASONS)
    }

    pub fn take_next(&mut self) -> Option<String> {
        self.reasons.pop_front().or_else(|| self.follow_ups.pop_front())
    }

    /// The prompts in the order in which they will be sent.
    pub fn to_vec(&self) -> Vec<String> {
        self.reasons.iter().chain(&self.follow_ups).cloned().collect()
    }
}

fn add(queue: &mut VecDeque<String>, text: &str, limit: usize) -> bool {
    let has_room = queue.len() < limit;
    if has_room {
        queue.push_back(text.to_owned());
    }
    has_room
}
