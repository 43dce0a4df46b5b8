//! Adds up the tallies of all sessions into the rows that a query asks for.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::civil::Date;

use super::periods::{Period, PeriodKind};
use super::tallies::{SessionTallies, Tally, UsageTallies};
use crate::event::{Millis, Quota};
use crate::formats::Agent;
use crate::other_machine::AbsentMachine;
use crate::sidebar::{SessionSummary, ShortIds};
use crate::usage::Totals;
use crate::view::usage::{LocalTime, UsageGrouping, UsageQuery};
use crate::words::Words;

pub struct UsageReport {
    pub query: UsageQuery,
    pub local: LocalTime,
    pub total: Totals,
    /// Periods are in the order of time, and other rows come costliest first.
    pub rows: Vec<ReportRow>,
    /// How many rows the query's limit has left out.
    pub omitted_rows: usize,
    /// The latest report of each limit of each agent.
    pub quotas: Vec<(Agent, Quota)>,
    pub price_date: Option<String>,
    /// It is false while sessions are still being indexed.
    pub is_complete: bool,
    /// The machines whose sessions are not counted.
    pub absent: Vec<AbsentMachine>,
    /// The totals of each day and each series of the chart.
    pub(super) by_day: BTreeMap<Date, BTreeMap<String, Totals>>,
    /// The days that the query names, where it has a bound.
    pub(super) first_day: Option<Date>,
    pub(super) last_day: Option<Date>,
}

pub struct ReportRow {
    /// A period's key, a session's id, a project's path, a model's name or an agent's key.
    pub key: String,
    pub totals: Totals,
    pub by_model: BTreeMap<String, Totals>,
    /// The session that it stands for, if it is grouped by session.
    pub session: Option<Arc<SessionSummary>>,
    /// As much of its session's id as a command needs. It is empty if there is no session to open.
    pub(super) short_id: String,
    pub(super) is_listed: bool,
    /// It stands for what its session copied from an earlier one that is not there.
    is_inherited: bool,
    pub(super) period: Option<Period>,
}

/// What a row stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RowKey<'a> {
    Period(Period),
    Name(&'a str),
    /// What the session with this id copied from an earlier one that is not there.
    InheritedBy(&'a str),
}

impl UsageReport {
    /// `period` is the query's, which the tallies have been made for.
    pub fn of(
        tallies: &UsageTallies,
        query: &UsageQuery,
        period: &RangeInclusive<Millis>,
        local: LocalTime,
    ) -> Self {
        let bound =
            |text: &str, time: Millis| (!text.trim().is_empty()).then(|| local.civil(time).date());
        let mut report = Self {
            query: query.clone(),
            total: Totals::default(),
            rows: Vec::new(),
            omitted_rows: 0,
            quotas: tallies.quotas.clone(),
            price_date: tallies.price_date.clone(),
            is_complete: tallies.is_complete,
            absent: tallies.absent.clone(),
            by_day: BTreeMap::new(),
            first_day: bound(&query.since, *period.start()),
            last_day: bound(&query.until, (*period.end()).min(local.now)),
            local,
        };
        report.add_up(tallies);
        report.sort_and_limit();
        if query.by == UsageGrouping::Session {
            let ids = ShortIds::among(tallies.sessions.iter().map(|each| each.session.id.as_str()));
            for row in report.rows.iter_mut().filter(|row| row.is_listed) {
                row.short_id = ids.of(&row.key);
            }
        }
        report
    }

    pub fn into_totals_by_key(self) -> HashMap<String, Totals> {
        self.rows.into_iter().map(|row| (row.key, row.totals)).collect()
    }

    /// False if asking again may give more.
    pub fn is_final(&self) -> bool {
        self.is_complete && !self.absent.iter().any(AbsentMachine::is_awaited)
    }

    fn add_up(&mut self, tallies: &UsageTallies) {
        let UsageQuery { by, ref project, ref model, .. } = self.query;
        let has_model = model_filter(model, tallies);
        let mut rows: BTreeMap<RowKey<'_>, ReportRow> = BTreeMap::new();
        for source in &tallies.sessions {
            let session = &*source.session;
            if !project.is_empty() && *project != session.workspace {
                continue;
            }
            for tally in source.tallies.iter().filter(|tally| has_model(&tally.model)) {
                let key = match PeriodKind::of(by) {
                    Some(kind) => RowKey::Period(Period::around(tally.day, kind)),
                    None if by == UsageGrouping::Session && tally.is_inherited => {
                        RowKey::InheritedBy(&session.id)
                    }
                    None => RowKey::Name(name_of(session, tally, by)),
                };
                let row = rows.entry(key).or_insert_with(|| ReportRow::new(key, source, by));
                let of_model = row.by_model.entry(tally.model.clone()).or_default();
                let series = name_of(session, tally, series_grouping(by)).to_owned();
                let of_series =
                    self.by_day.entry(tally.day).or_default().entry(series).or_default();
                for totals in [&mut self.total, &mut row.totals, of_model, of_series] {
                    totals.join(&tally.totals);
                }
            }
        }
        self.rows = rows.into_values().collect();
    }

    fn sort_and_limit(&mut self) {
        let limit = self.query.limit.unwrap_or(usize::MAX).min(self.rows.len());
        self.omitted_rows = self.rows.len() - limit;
        if PeriodKind::of(self.query.by).is_some() {
            self.rows.drain(..self.omitted_rows);
        } else {
            self.rows.sort_by(|a, b| a.totals.costliest_first(&b.totals));
            self.rows.truncate(limit);
        }
    }
}

impl ReportRow {
    /// Returns `None` unless it is grouped by session.
    pub fn title(&self, words: &Words) -> Option<String> {
        let title = self.session.as_ref()?.transcript.title_in(words);
        Some(if self.is_inherited {
            words.named("usage.inherited", &title)
        } else if self.is_listed {
            title
        } else {
            words.named("usage.orphan", &title)
        })
    }

    fn new(key: RowKey<'_>, source: &SessionTallies, by: UsageGrouping) -> Self {
        let is_inherited = matches!(key, RowKey::InheritedBy(_));
        let (key, period) = match key {
            RowKey::Period(period) => (period.key(), Some(period)),
            RowKey::Name(name) => (name.to_owned(), None),
            RowKey::InheritedBy(id) => (format!("{id}:inherited"), None),
        };
        Self {
            short_id: String::new(),
            key,
            totals: Totals::default(),
            by_model: BTreeMap::new(),
            session: (by == UsageGrouping::Session).then(|| source.session.clone()),
            is_listed: source.is_listed && !is_inherited,
            is_inherited,
            period,
        }
    }
}

/// What the parts of the chart's bars stand for.
pub(super) fn series_grouping(by: UsageGrouping) -> UsageGrouping {
    if matches!(by, UsageGrouping::Project | UsageGrouping::Agent | UsageGrouping::Person) {
        by
    } else {
        UsageGrouping::Model
    }
}

/// A period has no name, so it gives the model's.
fn name_of<'a>(session: &'a SessionSummary, tally: &'a Tally, by: UsageGrouping) -> &'a str {
    match by {
        UsageGrouping::Session => &session.id,
        UsageGrouping::Project => &session.workspace,
        UsageGrouping::Person => session.owner.as_deref().unwrap_or_default(),
        UsageGrouping::Agent => session.transcript.agent.key(),
        UsageGrouping::Model | UsageGrouping::Day | UsageGrouping::Week | UsageGrouping::Month => {
            &tally.model
        }
    }
}

/// `wanted` is a model's whole name or, if no model has that name, a part of the names.
fn model_filter(wanted: &str, tallies: &UsageTallies) -> impl Fn(&str) -> bool + use<> {
    let wanted = wanted.trim().to_lowercase();
    let is_whole_name =
        !wanted.is_empty() && tallies.models.iter().any(|name| name.eq_ignore_ascii_case(&wanted));
    move |name| {
        if is_whole_name {
            name.eq_ignore_ascii_case(&wanted)
        } else {
            name.to_lowercase().contains(&wanted)
        }
    }
}
