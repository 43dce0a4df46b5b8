//! Adds up a file's own tokens.

use rustc_hash::FxHashMap;

use crate::event::Tokens;

/// An agent gives either the tokens of each response, or a running total.
#[derive(Default)]
pub struct UsageCounter {
    responses: Vec<Tokens>,
    /// The index of each response that has a key.
    indexes_by_key: FxHashMap<u64, usize>,
    /// The responses before this one are inherited.
    first_own_response: usize,
    total: Option<Tokens>,
    inherited_total: Tokens,
}

impl UsageCounter {
    /// Adds a response's tokens, or replaces those of the earlier one with the same `key`.
    pub fn add_response(&mut self, key: Option<u64>, tokens: Tokens) {
        let next = self.responses.len();
        let index = match key {
            Some(key) => *self.indexes_by_key.entry(key).or_insert(next),
            None => next,
        };
        if index == next {
            self.responses.push(tokens);
        } else {
            self.responses[index] = tokens;
        }
    }

    pub fn set_total(&mut self, total: Tokens) {
        self.total = Some(total);
    }

    pub fn set_inherited_total(&mut self, total: Tokens) {
        self.inherited_total = total;
    }

    pub fn response_count(&self) -> usize {
        self.responses.len()
    }

    /// Marks the first `response_count` responses, and the running total so far, as inherited.
    pub fn inherit(&mut self, response_count: usize) {
        self.first_own_response = self.first_own_response.max(response_count);
        self.inherited_total = self.total.unwrap_or_default();
    }

    /// The tokens that were not inherited. Returns `None` if the file gives no figures.
    pub fn own(&self) -> Option<Tokens> {
        if let Some(total) = self.total {
            return Some(total.combine(self.inherited_total, u64::saturating_sub));
        }
        if self.responses.is_empty() {
            return None;
        }
        let mut sum = Tokens::default();
        for &tokens in &self.responses[self.first_own_response..] {
            sum = sum.combine(tokens, u64::saturating_add);
        }
        Some(sum)
    }
}
