//! Adds up responses, and remembers what the sum leaves out.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::counting::PricedRecord;
use super::prices::CostSource;
use crate::event::Tokens;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub tokens: Tokens,
    /// The part of the tokens' `cache_write` that was kept for an hour.
    pub cache_write_1h: u64,
    pub responses: u64,
    /// The dollars of the responses whose cost is known. It is `None` if there are no such responses.
    pub cost: Option<f64>,
    /// Some of the cost was worked out from prices.
    pub is_estimate: bool,
    /// Some of those prices were the table's, and not the user's own.
    pub has_table_prices: bool,
    /// The models whose responses have no cost, since their price is not known.
    pub unpriced: BTreeSet<String>,
    /// The agent has not recorded the input of some responses.
    pub lacks_input: bool,
    /// Some responses were of a faster tier of service, and are counted at the standard price.
    pub lacks_premium: bool,
}

impl Totals {
    pub fn of<'a, Source: 'a>(
        records: impl IntoIterator<Item = &'a PricedRecord<'a, Source>>,
    ) -> Self {
        let mut totals = Self::default();
        for record in records {
            totals.add(record);
        }
        totals
    }

    pub fn add<Source>(&mut self, priced: &PricedRecord<'_, Source>) {
        let record = priced.record;
        self.tokens = self.tokens.combine(record.tokens, u64::saturating_add);
        self.cache_write_1h = self.cache_write_1h.saturating_add(record.billing.cache_write_1h);
        self.responses += 1;
        self.lacks_input |= record.billing.lacks_input;
        if let Some(cost) = priced.cost {
            *self.cost.get_or_insert(0.0) += cost.dollars;
            self.is_estimate |= cost.source != CostSource::Agent;
            self.has_table_prices |= cost.source == CostSource::Table;
            self.lacks_premium |= cost.lacks_premium;
        } else if !self.unpriced.contains(priced.model) {
            self.unpriced.insert(priced.model.to_owned());
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.tokens = self.tokens.combine(other.tokens, u64::saturating_add);
        self.cache_write_1h = self.cache_write_1h.saturating_add(other.cache_write_1h);
        self.responses = self.responses.saturating_add(other.responses);
        self.lacks_input |= other.lacks_input;
        self.lacks_premium |= other.lacks_premium;
        self.is_estimate |= other.is_estimate;
        self.has_table_prices |= other.has_table_prices;
        self.unpriced.extend(other.unpriced.iter().cloned());
        if let Some(cost) = other.cost {
            *self.cost.get_or_insert(0.0) += cost;
        }
    }

    /// True if more was spent than `cost` says.
    pub fn is_partial(&self) -> bool {
        self.lacks_input || self.lacks_premium || !self.unpriced.is_empty()
    }

    /// True if none of its input has been recorded, though there was some.
    pub fn is_input_unknown(&self) -> bool {
        self.lacks_input && self.tokens.input_total() == 0
    }

    /// Sorts the costliest first. Where costs are equal or unknown, the tokens decide.
    pub fn costliest_first(&self, other: &Self) -> Ordering {
        let tokens =
            |totals: &Self| totals.tokens.input_total().saturating_add(totals.tokens.output);
        let by_cost = other.cost.unwrap_or(0.0).total_cmp(&self.cost.unwrap_or(0.0));
        by_cost.then(tokens(other).cmp(&tokens(self)))
    }

    /// Its cost as a part of the cost of `whole`, from 0 to 1.
    pub fn share_of(&self, whole: &Self) -> Option<f64> {
        Some(self.cost? / whole.cost.filter(|&cost| cost > 0.0)?)
    }
}
