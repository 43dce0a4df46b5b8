//! A report in the words and tables that a surface draws.

use serde::Serialize;

use super::chart::UsageChart;
use super::report::{ReportRow, UsageReport, series_grouping};
use crate::formats::Agent;
use crate::other_machine::folder_name;
use crate::paths;
use crate::view::usage::{
    QuotaLine, UsageColumn, UsageGrouping, UsageLink, UsageQuery, UsageRow, UsageTable, cost_label,
    notes, tokens_label,
};
use crate::words::Words;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UsageView {
    /// The whole cost, or words that say that it is not known.
    pub cost: String,
    /// The tokens, or words that say that nothing was used.
    pub summary: String,
    /// The windows that have not been reset since they were reported.
    pub quotas: Vec<QuotaLine>,
    pub chart: Option<UsageChart>,
    /// It has no rows if nothing was used.
    pub table: UsageTable,
    pub notes: Vec<String>,
    /// It is false while sessions are still being indexed, or another machine is waited for.
    pub is_complete: bool,
}

impl UsageReport {
    /// Paths are shown from the folder `home`.
    pub fn view(&self, home: &str, words: &Words) -> UsageView {
        let mut quotas = Vec::new();
        for (agent, quota) in &self.quotas {
            quotas.extend(QuotaLine::all(*agent, quota, &self.local, words));
        }
        quotas.retain(|line| !line.has_reset);
        let mut notes = notes(&self.total, self.price_date.as_deref(), words);
        if !self.is_complete {
            notes.insert(0, words.say("usage.indexing"));
        }
        notes.splice(0..0, self.absent.iter().map(|machine| machine.left_out_note(words)));
        let series_label = |key: &str| label_of(key, series_grouping(self.query.by), home, words);
        UsageView {
            cost: cost_label(&self.total, words).unwrap_or_else(|| words.say("cost.none")),
            summary: match self.total.responses {
                0 => words.say("usage.empty"),
                _ => tokens_label(self.total.tokens, words),
            },
            quotas,
            chart: self.chart(&series_label, words),
            table: self.table(home, words),
            notes,
            is_complete: self.is_final(),
        }
    }

    fn table(&self, home: &str, words: &Words) -> UsageTable {
        let by = self.query.by;
        let heading = words.say(&format!("usage-by.{}", by.key()));
        let mut first_columns = vec![UsageColumn::text(heading.clone())];
        if by == UsageGrouping::Session {
            first_columns.push(UsageColumn::text(words.say("usage-by.project")).optional());
            first_columns.push(UsageColumn::text(words.say("usage-column.id")).optional());
        }
        let mut total_cells = vec![String::new(); first_columns.len()];
        total_cells[0] = words.say("usage.total");
        let mut table = UsageTable::of_totals(heading, first_columns, words);
        for row in &self.rows {
            let first_cells = match &row.session {
                Some(session) => vec![
                    row.title(words).unwrap_or_default(),
                    folder_name(&session.workspace),
                    row.short_id.clone(),
                ],
                None => vec![label_of(&row.key, by, home, words)],
            };
            table.rows.push(UsageRow {
                cells: UsageTable::cells_of_totals(first_cells, &row.totals, words),
                share: row.totals.share_of(&self.total),
                link: self.link_of(row),
            });
        }
        table.more =
            (self.omitted_rows > 0).then(|| words.counted("usage.more", self.omitted_rows));
        table.total = Some(UsageTable::cells_of_totals(total_cells, &self.total, words));
        table
    }

    /// A session leads to its own usage, and any other row to its sessions.
    fn link_of(&self, row: &ReportRow) -> Option<UsageLink> {
        let sessions = UsageQuery { by: UsageGrouping::Session, ..self.query.clone() };
        let key = row.key.clone();
        let query = match self.query.by {
            UsageGrouping::Session => return row.is_listed.then_some(UsageLink::Session(key)),
            UsageGrouping::Person => return None,
            UsageGrouping::Project if key.is_empty() => return None,
            UsageGrouping::Project => UsageQuery { project: key, ..sessions },
            UsageGrouping::Model => UsageQuery { model: key, ..sessions },
            UsageGrouping::Agent => UsageQuery { agent: Agent::named(&key), ..sessions },
            UsageGrouping::Day | UsageGrouping::Week | UsageGrouping::Month => {
                self.query_of_period(row.period?)
            }
        };
        Some(UsageLink::Query(Box::new(query)))
    }
}

fn label_of(key: &str, by: UsageGrouping, home: &str, words: &Words) -> String {
    match (by, Agent::named(key)) {
        (UsageGrouping::Project | UsageGrouping::Person, _) if key.is_empty() => {
            words.say("cost.unknown")
        }
        (UsageGrouping::Project, _) => paths::from_home(key, home),
        (UsageGrouping::Agent, Some(agent)) => agent.name().to_owned(),
        _ => key.to_owned(),
    }
}
