//! A session's usage, in the words and tables that a surface draws.

use serde::{Deserialize, Serialize};

use super::context::ContextChart;
use super::labels::{self, cost_cell, cost_label};
use super::local_time::LocalTime;
use super::quota::QuotaLine;
use super::session_usage::{SessionUsage, TurnUsage};
use super::table::{UsageColumn, UsageLink, UsageRow, UsageTable};
use crate::text;
use crate::usage::Totals;
use crate::view::viewer::Viewer;
use crate::words::Words;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SessionUsageView {
    /// The cost with its sub-agents', or words that say that it is not known.
    pub cost: String,
    /// Its tokens, and how much of the cost was the sub-agents'.
    pub summary: String,
    pub quotas: Vec<QuotaLine>,
    pub time_title: String,
    /// It is empty if the transcript has no times.
    pub time: Vec<TimeShare>,
    pub context: Option<ContextChart>,
    /// The turns, the sub-agents, the largest outputs and the models. None is empty.
    pub tables: Vec<UsageTable>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TimeShare {
    pub kind: TimeKind,
    pub label: String,
    pub duration: String,
    /// Its part of the session's time, from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TimeKind {
    Model,
    Tools,
    Waiting,
}

impl Viewer<'_> {
    /// Each table has at most `max_rows`, which are the costliest.
    pub fn session_usage_view(
        &self,
        usage: &SessionUsage,
        local: &LocalTime,
        max_rows: usize,
    ) -> SessionUsageView {
        let words = self.words;
        let mut tables = vec![
            turns_table(usage, words),
            sub_agents_table(usage, words),
            outputs_table(usage, words),
            models_table(usage, words),
        ];
        tables.retain(|table| !table.rows.is_empty());
        for table in &mut tables {
            table.shorten(max_rows, words);
        }
        let mut quotas = Vec::new();
        if let Some(agent) = self.agent() {
            for quota in &usage.quotas {
                quotas.extend(QuotaLine::all(agent, quota, local, words));
            }
        }
        let mut notes = labels::notes(&usage.total, self.prices.date(), words);
        if self.has_stopped_at_limit() {
            notes.insert(0, words.say("usage.stopped-at-limit"));
        }
        SessionUsageView {
            cost: cost_label(&usage.total, words).unwrap_or_else(|| words.say("cost.none")),
            summary: summary(usage, words),
            quotas,
            time_title: words.say("usage-time.title"),
            time: time_shares(usage, words),
            context: self.context_chart(),
            tables,
            notes,
        }
    }
}

fn summary(usage: &SessionUsage, words: &Words) -> String {
    if usage.total.responses == 0 {
        return words.say("usage.empty-session");
    }
    let tokens = labels::tokens_label(usage.total.tokens, words);
    match cost_label(&usage.of_sub_agents, words) {
        Some(cost) => format!("{} · {tokens}", words.named("usage.of-sub-agents", &cost)),
        None => tokens,
    }
}

fn time_shares(usage: &SessionUsage, words: &Words) -> Vec<TimeShare> {
    let working = usage.working_time;
    let waiting = usage.waiting_millis.unwrap_or(0);
    let parts = [
        (TimeKind::Model, "usage-time.model", working.all - working.in_tools),
        (TimeKind::Tools, "usage-time.tools", working.in_tools),
        (TimeKind::Waiting, "usage-time.waiting", waiting),
    ];
    let mut shares = Vec::new();
    for (kind, key, millis) in parts {
        if let Some(duration) = words.long_duration(millis) {
            let share = millis as f64 / working.all.saturating_add(waiting) as f64;
            shares.push(TimeShare { kind, label: words.say(key), duration, share });
        }
    }
    shares
}

fn all_tokens(totals: &Totals) -> String {
    text::short_count(totals.tokens.input_total().saturating_add(totals.tokens.output))
}

fn turns_table(usage: &SessionUsage, words: &Words) -> UsageTable {
    let columns = vec![
        UsageColumn::number("turn", words),
        UsageColumn::text(words.say("usage-column.prompt")),
        UsageColumn::number("time", words),
        UsageColumn::number("context", words).optional(),
        UsageColumn::number("tokens", words).optional(),
        UsageColumn::number("cost", words),
    ];
    let mut table = UsageTable::new(words.say("usage-table.turns"), columns);
    let mut turns: Vec<&TurnUsage> = usage.turns.iter().collect();
    turns.sort_by(|a, b| a.totals.costliest_first(&b.totals));
    for turn in turns {
        let prompt = turn.prompt.clone().filter(|prompt| !prompt.is_empty());
        let prompt = prompt.unwrap_or_else(|| words.say("usage.no-prompt"));
        table.rows.push(UsageRow {
            cells: vec![
                turn.number.map(|number| number.to_string()).unwrap_or_default(),
                if turn.is_rewound {
                    format!("{}: {prompt}", words.say("usage.rewound"))
                } else {
                    prompt
                },
                words.long_duration(turn.millis).unwrap_or_default(),
                turn.context.map(text::short_count).unwrap_or_default(),
                all_tokens(&turn.totals),
                cost_cell(&turn.totals, words),
            ],
            share: turn.totals.share_of(&usage.total),
            link: Some(UsageLink::Block(turn.block.clone())),
        });
    }
    table
}

fn sub_agents_table(usage: &SessionUsage, words: &Words) -> UsageTable {
    let columns = vec![
        UsageColumn::text(words.say("usage.sub-agent")),
        UsageColumn::number("time", words),
        UsageColumn::number("tokens", words).optional(),
        UsageColumn::number("cost", words),
    ];
    let mut table = UsageTable::new(words.say("usage-table.sub-agents"), columns);
    for sub_agent in &usage.sub_agents {
        table.rows.push(UsageRow {
            cells: vec![
                sub_agent.name.clone().unwrap_or_else(|| words.say("usage.sub-agent")),
                words.long_duration(sub_agent.millis).unwrap_or_default(),
                all_tokens(&sub_agent.totals),
                cost_cell(&sub_agent.totals, words),
            ],
            share: sub_agent.totals.share_of(&usage.total),
            link: sub_agent.call.clone().map(UsageLink::Call),
        });
    }
    table
}

fn outputs_table(usage: &SessionUsage, words: &Words) -> UsageTable {
    let columns = vec![
        UsageColumn::text(words.say("usage-column.call")),
        UsageColumn::number("tokens", words),
        UsageColumn::number("rereads", words).optional(),
        UsageColumn::number("cost", words),
    ];
    let mut table = UsageTable::new(words.say("usage-table.outputs"), columns);
    for output in &usage.outputs {
        let totals = Totals { cost: output.cost, is_estimate: true, ..Totals::default() };
        table.rows.push(UsageRow {
            cells: vec![
                output.title.clone(),
                words.named("usage.about", &text::short_count(output.tokens)),
                words.counted("usage-table.times", output.reads),
                cost_cell(&totals, words),
            ],
            // The rows are in the order of size, which bars of cost would seem to contradict.
            share: None,
            link: Some(UsageLink::Call(output.call.clone())),
        });
    }
    table
}

fn models_table(usage: &SessionUsage, words: &Words) -> UsageTable {
    let first = vec![UsageColumn::text(words.say("usage-by.model"))];
    let mut table = UsageTable::of_totals(words.say("usage-table.models"), first, words);
    for (model, totals) in &usage.models {
        table.rows.push(UsageRow {
            cells: UsageTable::cells_of_totals(vec![model.clone()], totals, words),
            share: totals.share_of(&usage.total),
            link: None,
        });
    }
    table
}
