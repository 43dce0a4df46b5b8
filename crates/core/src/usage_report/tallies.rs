//! Adds up each session's responses by day and model. A machine does that for its own sessions, and
//! the tallies of several machines are then joined.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::periods::DayFinder;
use crate::event::{Millis, Quota};
use crate::formats::Agent;
use crate::other_machine::AbsentMachine;
use crate::sidebar::SessionSummary;
use crate::usage::{PriceList, PricedRecord, Totals, TranscriptUsage, counted_once};
use crate::view::usage::LocalTime;

/// All that a session's transcripts say of what it used.
pub struct SessionRecords {
    pub session: Arc<SessionSummary>,
    /// It is false for a sub-agent whose session is gone, which counts but cannot be opened.
    pub is_listed: bool,
    pub transcripts: Vec<TranscriptUsage>,
}

impl SessionRecords {
    fn counted_transcripts(&self) -> impl Iterator<Item = &TranscriptUsage> {
        let is_first_hand =
            |usage: &TranscriptUsage| !usage.is_second_record && !usage.records.is_empty();
        let has_first_hand = self.transcripts.iter().any(is_first_hand);
        self.transcripts.iter().filter(move |usage| !(has_first_hand && usage.is_second_record))
    }
}

/// The parts of a query that only the host can apply, since they need its paths or its clock.
pub struct UsageFilter<'a> {
    pub admits: &'a dyn Fn(&SessionSummary) -> bool,
    pub period: RangeInclusive<Millis>,
}

#[derive(Default)]
pub struct UsageTallies {
    /// Every session, even one that the filter leaves no tally.
    pub sessions: Vec<SessionTallies>,
    /// The name of every model that was used, whatever the filter.
    pub models: BTreeSet<String>,
    /// The latest report of each limit of each agent.
    pub quotas: Vec<(Agent, Quota)>,
    pub price_date: Option<String>,
    /// It is false while sessions are still being indexed.
    pub is_complete: bool,
    pub absent: Vec<AbsentMachine>,
}

pub struct SessionTallies {
    pub session: Arc<SessionSummary>,
    pub is_listed: bool,
    pub tallies: Vec<Tally>,
}

/// Some responses of one session, on one day and from one model.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tally {
    pub day: Date,
    pub model: String,
    pub is_inherited: bool,
    pub totals: Totals,
}

/// Its source is the index of its session.
type Record<'a> = PricedRecord<'a, usize>;

impl UsageTallies {
    /// A quota is the user's as a whole, so only `agent` narrows those.
    pub fn of(
        sessions: &[SessionRecords],
        agent: Option<Agent>,
        filter: &UsageFilter<'_>,
        prices: &dyn PriceList,
        local: &LocalTime,
    ) -> Self {
        let mut tallies = Self {
            price_date: prices.date().map(str::to_owned),
            is_complete: true,
            ..Self::default()
        };
        let mut quotas = Vec::new();
        for SessionRecords { session, is_listed, transcripts } in sessions {
            let own_agent = session.transcript.agent;
            if agent.is_none_or(|only| only == own_agent) {
                let own = transcripts.iter().flat_map(|usage| &usage.quotas);
                quotas.extend(own.map(|quota| (own_agent, quota)));
            }
            let (session, is_listed) = (session.clone(), *is_listed);
            tallies.sessions.push(SessionTallies { session, is_listed, tallies: Vec::new() });
        }
        tallies.quotas = latest_quotas(quotas);
        let mut days = DayFinder::new(local);
        for run in counted_records(sessions, prices).chunk_by(is_alike) {
            if !tallies.models.contains(run[0].model) {
                tallies.models.insert(run[0].model.to_owned());
            }
            let owner = &mut tallies.sessions[run[0].source];
            if (filter.admits)(&owner.session) {
                owner.add(run, &filter.period, &mut days);
            }
        }
        tallies
    }

    /// Adds the tallies of another machine. A session that both have is counted once: from the first
    /// for which `is_preferred` is true, or else from these.
    pub fn join(&mut self, other: Self, is_preferred: &dyn Fn(&SessionSummary) -> bool) {
        let positions: HashMap<String, usize> =
            self.sessions.iter().map(|each| each.session.id.clone()).zip(0..).collect();
        for each in other.sessions {
            match positions.get(&each.session.id).map(|&position| &mut self.sessions[position]) {
                None => self.sessions.push(each),
                Some(known) if !is_preferred(&known.session) && is_preferred(&each.session) => {
                    *known = each;
                }
                Some(_) => {}
            }
        }
        let quotas = self.quotas.iter().chain(&other.quotas);
        self.quotas = latest_quotas(quotas.map(|(agent, quota)| (*agent, quota)).collect());
        self.models.extend(other.models);
        // A sum is no more current than the oldest prices in it.
        self.price_date = self.price_date.take().into_iter().chain(other.price_date).min();
        self.is_complete &= other.is_complete;
        self.absent.extend(other.absent);
    }
}

impl SessionTallies {
    /// The records of `run` differ in nothing that they are grouped by, apart from their times.
    fn add(
        &mut self,
        run: &[Record<'_>],
        period: &RangeInclusive<Millis>,
        days: &mut DayFinder<'_>,
    ) {
        let first_new = self.tallies.len();
        for priced in run {
            // A response with no time of its own counts as of its session's last activity.
            let time = priced.record.time.unwrap_or(self.session.updated);
            if !period.contains(&time) {
                continue;
            }
            let day = days.day_of(time);
            match self.tallies[first_new..].last_mut().filter(|last| last.day == day) {
                Some(last) => last.totals.add(priced),
                None => self.tallies.push(Tally {
                    day,
                    model: priced.model.to_owned(),
                    is_inherited: priced.record.is_inherited,
                    totals: Totals::of([priced]),
                }),
            }
        }
    }
}

fn is_alike(a: &Record<'_>, b: &Record<'_>) -> bool {
    a.source == b.source && a.model == b.model && a.record.is_inherited == b.record.is_inherited
}

fn counted_records<'a>(sessions: &'a [SessionRecords], prices: &dyn PriceList) -> Vec<Record<'a>> {
    // Where nothing marks a copy as one, the response is that of the session which started first.
    let mut in_order: Vec<(usize, &SessionRecords)> = sessions.iter().enumerate().collect();
    in_order.sort_by_key(|(_, each)| {
        let session = &each.session;
        (!each.is_listed, session.transcript.started, session.updated, &session.id)
    });
    let transcripts = in_order
        .into_iter()
        .flat_map(|(index, each)| each.counted_transcripts().map(move |usage| (index, usage)));
    counted_once(&Vec::from_iter(transcripts), prices)
}

fn latest_quotas(all: Vec<(Agent, &Quota)>) -> Vec<(Agent, Quota)> {
    let mut latest: BTreeMap<(&str, &str), (Agent, &Quota)> = BTreeMap::new();
    for (agent, quota) in all {
        let known = latest.entry((agent.key(), &quota.name)).or_insert((agent, quota));
        if quota.time > known.1.time {
            known.1 = quota;
        }
    }
    latest.into_values().map(|(agent, quota)| (agent, quota.clone())).collect()
}
