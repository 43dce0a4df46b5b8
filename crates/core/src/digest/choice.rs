//! Chooses a digest's sessions, and puts them in order.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::event::Millis;
use crate::review::WorkVerdict;
use crate::sidebar::preferences::Preferences;
use crate::sidebar::{Overview, SessionSummary};
use crate::state::Status;

pub const DEFAULT_PERIOD_MILLIS: Millis = 24 * 3_600_000;
/// How many sessions stand in if none is unread or recent.
const LATEST_COUNT: usize = 5;

/// Which finished sessions a digest is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    /// The unread ones. If there are none, those of the last day, or else the latest few.
    Unread,
    LastDay,
    /// Those that were last active in the period. `label` names it, in the reader's time zone.
    Period {
        period: RangeInclusive<Millis>,
        label: String,
    },
    Latest,
}

pub struct Selection<'s> {
    pub span: Span,
    /// The filters other than time.
    pub admits: &'s dyn Fn(&SessionSummary) -> bool,
    /// The most finished sessions to give. Those that are left out are the least urgent.
    pub limit: usize,
}

pub(super) struct Chosen<'w> {
    /// The span that was asked for, or the one that stands in for it.
    pub span: Span,
    pub waiting: Vec<&'w SessionSummary>,
    /// Failed work is first, then stale work, and within each the newest.
    pub finished: Vec<&'w SessionSummary>,
    pub running: Vec<&'w SessionSummary>,
}

/// Every session that any part of a digest has passes through here.
pub(super) fn choose<'w>(overview: &Overview<'w>, selection: &Selection<'_>) -> Chosen<'w> {
    let mut waiting = Vec::new();
    let mut running = Vec::new();
    let mut at_rest = Vec::new();
    for session in overview.sessions.iter().map(Arc::as_ref) {
        if session.is_out_of_sight() || !(selection.admits)(session) {
            continue;
        }
        match session.transcript.status {
            Some(Status::Blocked) if session.needs_user() => waiting.push(session),
            Some(Status::Running | Status::Blocked) => running.push(session),
            Some(_) | None if session.transcript.has_work => at_rest.push(session),
            Some(_) | None => {}
        }
    }
    // A period that is over says nothing of what goes on now.
    if matches!(&selection.span, Span::Period { period, .. } if *period.end() < overview.now) {
        waiting.clear();
        running.clear();
    }
    waiting.sort_by_key(|session| session.transcript.waiting_since.unwrap_or(session.updated));
    running.sort_by_key(|session| (session.transcript.started, &session.id));

    let mut span = selection.span.clone();
    let mut finished = within(&span, &at_rest, overview);
    if span == Span::Unread {
        for stand_in in [Span::LastDay, Span::Latest] {
            if finished.is_empty() {
                finished = within(&stand_in, &at_rest, overview);
                span = stand_in;
            }
        }
    }
    finished.sort_by_cached_key(|session| (Urgency::of(session), Reverse(session.updated)));
    Chosen { span, waiting, finished, running }
}

fn within<'w>(
    span: &Span,
    newest_first: &[&'w SessionSummary],
    overview: &Overview<'_>,
) -> Vec<&'w SessionSummary> {
    let mut sessions = newest_first.to_vec();
    match span {
        Span::Unread => sessions.retain(|session| overview.preferences.is_unread(session)),
        Span::LastDay => {
            sessions.retain(|session| session.updated >= overview.now - DEFAULT_PERIOD_MILLIS);
        }
        Span::Period { period, .. } => sessions.retain(|session| period.contains(&session.updated)),
        Span::Latest => sessions.truncate(LATEST_COUNT),
    }
    sessions
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Failed,
    Stale,
    Ordinary,
}

impl Urgency {
    fn of(session: &SessionSummary) -> Self {
        if session.transcript.status == Some(Status::Error) {
            return Self::Failed;
        }
        match session.verdict() {
            Some(WorkVerdict::Failed) => Self::Failed,
            Some(WorkVerdict::Stale) => Self::Stale,
            Some(WorkVerdict::Passed | WorkVerdict::Unknown | WorkVerdict::NotRun) | None => {
                Self::Ordinary
            }
        }
    }
}

/// Marks as read every session that had finished by `until`. What has come since stays unread.
pub fn mark_all_read(
    preferences: &mut Preferences,
    sessions: &[Arc<SessionSummary>],
    until: Millis,
) {
    for session in sessions {
        let is_at_work = session.transcript.status.is_some_and(Status::is_open);
        if !is_at_work && session.updated <= until && preferences.is_unread(session) {
            preferences.read.entry(session.id.clone()).or_default().blocks =
                session.transcript.blocks;
        }
    }
}
