//! Counts the usage from a file beside the transcript, as the records that it belongs to are read.

use super::Log;
use crate::event::{Billing, Event, Fact, Response};

impl Log {
    /// Takes the usage that belongs to the records so far, of which there are `record_count`. A sum has
    /// no time, and is counted with the first turn.
    pub(crate) fn take_side_usage(&mut self, record_count: usize) {
        while let Some(usage) = self.side_usage.get(self.side_usage_taken).cloned() {
            let is_due = match (usage.records_before, usage.time) {
                (Some(count), _) => count <= record_count,
                (None, Some(time)) => self.facts.updated.is_none_or(|now| time <= now),
                (None, None) => true,
            };
            if !is_due || !self.has_work() {
                return;
            }
            self.side_usage_taken += 1;
            if let Some(time) = usage.time.filter(|&time| self.facts.updated < Some(time)) {
                self.apply(Event::Clock(time));
            }
            self.apply(Event::Fact(Fact::Model(&usage.model)));
            if let Some(tokens) = usage.tokens {
                let recorded_cost = usage.micro_dollars.map(|cost| cost as f64 / 1e6);
                let billing =
                    Billing { recorded_cost, is_sum: usage.time.is_none(), ..Billing::default() };
                self.apply(Event::Usage(Response { tokens, billing, ..Response::default() }));
            }
        }
    }
}
