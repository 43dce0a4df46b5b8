//! Adds up a file's own tokens.

use rustc_hash::FxHashMap;

use crate::event::Tokens;

#[derive(Default)]
pub struct Tally {
    responses: Vec<Tokens>,
    by_key: FxHashMap<u64, usize>,
    /// The responses before this one are inherited.
    own_from: usize,
    total: Option<Tokens>,
    inherited_total: Tokens,
}

impl Tally {
    pub fn add(&mut self, key: Option<u64>, tokens: Tokens) {
        let next = self.responses.len();
        let index = key.map_or(next, |key| *self.by_key.entry(key).or_insert(next));
        match self.responses.get_mut(index) {
            Some(earlier) => *earlier = tokens,
            None => self.responses.push(tokens),
        }
    }

    pub fn set_total(&mut self, total: Tokens) {
        self.total = Some(total);
    }

    pub fn set_inherited_total(&mut self, total: Tokens) {
        self.inherited_total = total;
    }

    pub fn responses(&self) -> usize {
        self.responses.len()
    }

    /// Leaves out the first `responses`, and the running total as it stands.
    pub fn inherit(&mut self, responses: usize) {
        self.own_from = self.own_from.max(responses);
        self.inherited_total = self.total.unwrap_or_default();
    }

    pub fn own(&self) -> Option<Tokens> {
        if let Some(total) = self.total {
            return Some(total.combine(self.inherited_total, u64::saturating_sub));
        }
        let add = |sum: Tokens, next: &Tokens| sum.combine(*next, u64::saturating_add);
        let sum = self.responses[self.own_from..].iter().fold(Tokens::default(), add);
        (!self.responses.is_empty()).then_some(sum)
    }
}
