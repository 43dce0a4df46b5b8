//! Usage as CSV. Columns are only ever added, at the end.
//!
//! Invariant: a spreadsheet takes no text from a transcript for a formula.

use std::io::{self, Write as _};

use anyhow::Result;
use tooltrail_core::Dollars;
use tooltrail_core::usage_report::UsageReport;
use tooltrail_core::view::usage::UsageGrouping;
use tooltrail_core::words::Words;

use crate::output;

const COLUMNS: [&str; 9] = [
    "key",
    "input",
    "cache_read",
    "cache_write",
    "output",
    "cost",
    "estimated",
    "partial",
    "unpriced",
];
const SESSION_COLUMNS: [&str; 3] = ["title", "agent", "cwd"];
/// A cell that starts with one of these is a formula. Some programs take the wide forms too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn print(report: &UsageReport, words: &Words) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut header = COLUMNS.to_vec();
    if report.query.by == UsageGrouping::Session {
        header.extend(SESSION_COLUMNS);
    }
    writer.write_record(header)?;
    for row in &report.rows {
        let (totals, tokens) = (&row.totals, row.totals.tokens);
        let mut cells = vec![as_text(&row.key)];
        for count in [tokens.input, tokens.cache_read, tokens.cache_write] {
            cells.push(if totals.is_input_unknown() { String::new() } else { count.to_string() });
        }
        cells.push(tokens.output.to_string());
        let cost = totals.cost.map(|cost| Dollars::rounded(cost).amount().to_string());
        let unpriced: Vec<&str> = totals.unpriced.iter().map(String::as_str).collect();
        cells.extend([
            cost.unwrap_or_default(),
            totals.is_estimate.to_string(),
            totals.is_partial().to_string(),
            as_text(&unpriced.join(" ")),
        ]);
        if let Some(session) = &row.session {
            let transcript = &session.transcript;
            let folder = &session.folder();
            cells.extend(
                [&row.title(words).unwrap_or_default(), transcript.agent.key(), folder]
                    .map(as_text),
            );
        }
        writer.write_record(cells)?;
    }
    Ok(io::stdout().write_all(&writer.into_inner()?)?)
}

/// The text without control codes, and after an apostrophe if it could pass for a formula.
fn as_text(text: &str) -> String {
    let text = output::visible(text);
    if text.trim_start().starts_with(FORMULA_STARTS) { format!("'{text}") } else { text }
}
