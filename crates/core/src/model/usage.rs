//! Adds up a file's own tokens.

use rustc_hash::FxHashMap;

use crate::event::Tokens;

#[derive(Default)]
pub struct UsageCounter {
    responses: Vec<Response>,
    /// The index of each response that has a key.
    indexes_by_key: FxHashMap<u64, usize>,
    /// The responses before this one are inherited.
    first_own_response: usize,
}

struct Response {
    /// An index into its file's threads.
    thread: usize,
    key: Option<u64>,
    tokens: Tokens,
}

impl UsageCounter {
    /// Adds a response's tokens, or replaces those of the earlier one with the same `key`.
    pub fn add_response(&mut self, key: Option<u64>, thread: usize, tokens: Tokens) {
        let next = self.responses.len();
        let index = match key {
            Some(key) => *self.indexes_by_key.entry(key).or_insert(next),
            None => next,
        };
        if index == next {
            self.responses.push(Response { thread, key, tokens });
        } else {
            self.responses[index].tokens = tokens;
        }
    }

    pub fn has_response(&self, key: u64) -> bool {
        self.indexes_by_key.contains_key(&key)
    }

    pub fn response_count(&self) -> usize {
        self.responses.len()
    }

    /// Marks the first `response_count` responses as inherited.
    pub fn inherit(&mut self, response_count: usize) {
        self.first_own_response = self.first_own_response.max(response_count);
    }

    /// The tokens that were not inherited, apart from those of copies. Returns `None` if the file
    /// gives no figures.
    pub fn own(&self, is_copy: impl Fn(usize, u64) -> bool) -> Option<Tokens> {
        if self.responses.is_empty() {
            return None;
        }
        let mut sum = Tokens::default();
        for response in &self.responses[self.first_own_response..] {
            if !response.key.is_some_and(|key| is_copy(response.thread, key)) {
                sum = sum.combine(response.tokens, u64::saturating_add);
            }
        }
        Some(sum)
    }
}
