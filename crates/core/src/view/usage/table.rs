//! A table of usage, with its cells in their final words.

use serde::{Deserialize, Serialize};

use super::labels::cost_cell;
use super::query::UsageQuery;
use crate::text;
use crate::usage::Totals;
use crate::words::Words;

const TOKEN_COLUMNS: [&str; 4] = ["input", "cache-write", "cache-read", "output"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UsageTable {
    pub title: String,
    pub columns: Vec<UsageColumn>,
    pub rows: Vec<UsageRow>,
    /// Says how many rows were left out, if any were.
    pub more: Option<String>,
    /// The cells of a last row that adds up all rows, including any that were left out.
    pub total: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UsageColumn {
    pub label: String,
    /// It is aligned to the right, and is never cut.
    pub is_number: bool,
    /// It may be left out where there is little room.
    pub is_optional: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UsageRow {
    /// One for each column.
    pub cells: Vec<String>,
    /// Its part of the whole cost, from 0 to 1, if that is known.
    pub share: Option<f64>,
    pub link: Option<UsageLink>,
}

/// Where a row or a mark leads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", content = "to", rename_all = "snake_case")]
pub enum UsageLink {
    /// A narrower report.
    Query(Box<UsageQuery>),
    /// The usage of the session with this id.
    Session(String),
    /// The call with this id, in the same session.
    Call(String),
    /// A message of the same session, as `Location::block_name` names it.
    Block(String),
}

impl UsageColumn {
    pub fn text(label: String) -> Self {
        Self { label, is_number: false, is_optional: false }
    }

    /// `name` is an attribute of the message `usage-column`.
    pub fn number(name: &str, words: &Words) -> Self {
        let label = words.say(&format!("usage-column.{name}"));
        Self { label, is_number: true, is_optional: false }
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

impl UsageTable {
    pub fn new(title: String, columns: Vec<UsageColumn>) -> Self {
        Self { title, columns, rows: Vec::new(), more: None, total: None }
    }

    /// A table whose `first` columns are followed by each kind of token, and by the cost.
    pub fn of_totals(title: String, mut first: Vec<UsageColumn>, words: &Words) -> Self {
        first.extend(TOKEN_COLUMNS.map(|name| UsageColumn::number(name, words).optional()));
        first.push(UsageColumn::number("cost", words));
        Self::new(title, first)
    }

    /// The cells of a row of such a table.
    pub fn cells_of_totals(mut first: Vec<String>, totals: &Totals, words: &Words) -> Vec<String> {
        let tokens = totals.tokens;
        let is_input_unknown = totals.is_input_unknown();
        for count in [tokens.input, tokens.cache_write, tokens.cache_read] {
            first.push(if is_input_unknown { "?".to_owned() } else { text::short_count(count) });
        }
        first.push(text::short_count(tokens.output));
        first.push(cost_cell(totals, words));
        first
    }

    /// Keeps only the first `count` rows, and says how many more there are.
    pub fn shorten(&mut self, count: usize, words: &Words) {
        if self.rows.len() > count {
            self.more = Some(words.counted("usage.more", self.rows.len() - count));
            self.rows.truncate(count);
        }
    }
}
