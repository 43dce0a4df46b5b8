//! Asks another machine about all its sessions.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tooltrail_core::report::ListedCall;
use tooltrail_core::search::{Hit, Hits, Query};
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::usage_report::{SessionTallies, UsageTallies};
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_runtime::{Logged as _, lock};

use super::link::{LONGEST_WAIT, Link, Pending};
use super::list::Translation;
use crate::calls::{CallQuery, VisitCalls};
use crate::error::Error;
use crate::list::SessionList;
use crate::messages::{FoundHits, LangTag, Request, Tallies, Zone};

/// A late answer is kept for whoever asks the same again within this time.
const KEEP_LATE_FOR: Duration = Duration::from_secs(15);
const MAX_LATE: usize = 4;

/// The requests that were not answered in time, oldest first. A machine that is slow, but works, is
/// then heard the next time.
#[derive(Default)]
pub struct LateRequests {
    pending: Mutex<Vec<Late>>,
    /// The last answer to each of the latest requests for usage.
    last_tallies: Mutex<Vec<(String, Tallies)>>,
}

struct Late {
    request: String,
    pending: Pending,
    since: Instant,
}

pub struct Queries<'a> {
    pub link: &'a Link,
    pub late: &'a LateRequests,
    pub patience: Duration,
    pub list: Arc<SessionList>,
    pub translation: Translation,
    /// The user's home folder on this machine.
    pub own_home: &'a str,
}

impl Queries<'_> {
    pub fn search(&self, query: &Query, stop: &AtomicBool) -> Result<Hits, Error> {
        let request =
            Request::Search { query: self.query(query), zone: Zone::named(&query.timezone)? };
        let found: FoundHits = match self.ask(&request, stop) {
            Ok(found) => found,
            Err(error) if error.is_invalid_query() => return Err(error),
            Err(error) => {
                return Ok(Hits { absent: vec![self.link.absence(&error)], ..Hits::default() });
            }
        };
        let sessions: HashMap<&str, &Arc<SessionSummary>> =
            self.list.sessions.iter().map(|session| (session.id.as_str(), session)).collect();
        let mut hits = Vec::new();
        for hit in found.hits.into_iter().filter(|hit| hit.snippet.has_valid_marks()) {
            let Some(&session) = sessions.get(hit.session.as_str()) else { continue };
            hits.push(Hit {
                session: session.clone(),
                location: hit.location,
                origin: hit.origin,
                tool: hit.tool,
                failed: hit.failed,
                is_sub_agent: hit.is_sub_agent,
                is_exact: hit.is_exact,
                time: self.translation.time(hit.time),
                snippet: hit.snippet,
                highlights: hit.highlights,
            });
        }
        let still_listing = Error::Loading(self.link.name.clone());
        let absent =
            Vec::from_iter((!self.list.is_complete).then(|| self.link.absence(&still_listing)));
        Ok(Hits { hits, has_more: found.has_more, counts: found.counts, absent })
    }

    pub fn sessions_matching(&self, query: &Query) -> Result<HashSet<String>, Error> {
        let zone = Zone::named(&query.timezone)?;
        self.ask(&Request::Matching { query: self.query(query), zone }, &AtomicBool::new(false))
    }

    pub fn calls(&self, query: &CallQuery, visit: &mut VisitCalls<'_>) -> Result<(), Error> {
        let request = Request::Calls {
            query: self.query(&query.filters),
            zone: Zone::named(&query.filters.timezone)?,
            expand: query.expand,
            lang: LangTag::of(query.lang),
        };
        let pending = self.link.begin(&request, Arc::new(|| {}))?;
        let never_stop = AtomicBool::new(false);
        while let Some(calls) = self.link.next_reply(&pending, LONGEST_WAIT, &never_stop)? {
            let mut calls: Result<Vec<ListedCall>, String> = calls;
            for call in calls.iter_mut().flatten() {
                call.row.machine = Some(self.link.name.clone());
                call.started = call.started.map(|time| self.translation.time(time));
            }
            if visit(calls.map_err(|message| self.link.error(message))).is_break() {
                break;
            }
        }
        Ok(())
    }

    pub fn tally_usage(&self, query: &UsageQuery) -> Result<UsageTallies, Error> {
        let for_far_side = UsageQuery {
            agent: query.agent,
            folder: self.folder(&query.folder),
            since: query.since.clone(),
            until: query.until.clone(),
            ..UsageQuery::default()
        };
        let request = Request::Usage { query: for_far_side, zone: Zone::named(&query.timezone)? };
        let mut far: Tallies = match self.ask_for_tallies(&request) {
            Ok(tallies) => tallies,
            Err(error) if error.is_invalid_query() => return Err(error),
            Err(error) => {
                let absent = vec![self.link.absence(&error)];
                return Ok(UsageTallies { is_complete: true, absent, ..UsageTallies::default() });
            }
        };
        let mut sessions = Vec::new();
        for session in &self.list.sessions {
            let tallies = far.listed.remove(&session.id).unwrap_or_default();
            sessions.push(SessionTallies { session: session.clone(), is_listed: true, tallies });
        }
        let quotas = far.known_quotas();
        for (json, tallies) in far.orphans {
            if let Some(session) = self.translation.summary(&json).or_debug("read a sub-agent") {
                sessions.push(SessionTallies {
                    session: Arc::new(session),
                    is_listed: false,
                    tallies,
                });
            }
        }
        Ok(UsageTallies {
            sessions,
            models: far.models,
            quotas,
            price_date: far.price_date,
            is_complete: far.is_complete && self.list.is_complete,
            absent: Vec::new(),
        })
    }

    /// While a slow machine adds up again, its last answer stands, so that a total does not flicker.
    fn ask_for_tallies(&self, request: &Request) -> Result<Tallies, Error> {
        let key = self.key_of(request)?;
        let answer = self.ask::<Tallies>(request, &AtomicBool::new(false));
        let mut last = lock(&self.late.last_tallies);
        let earlier =
            last.iter().position(|(known, _)| *known == key).map(|index| last.remove(index).1);
        let tallies = match (answer, earlier) {
            (Err(Error::Loading(_)), Some(earlier)) => earlier,
            (answer, _) => answer?,
        };
        if last.len() == MAX_LATE {
            last.remove(0);
        }
        last.push((key, tallies.clone()));
        Ok(tallies)
    }

    fn key_of(&self, request: &Request) -> Result<String, Error> {
        serde_json::to_string(request).map_err(|error| self.link.error(error.to_string()))
    }

    fn query(&self, query: &Query) -> Query {
        Query { folder: self.folder(&query.folder), ..query.clone() }
    }

    fn folder(&self, filter: &str) -> String {
        self.translation.machine.folder_filter(filter, self.own_home)
    }

    fn ask<T: DeserializeOwned>(&self, request: &Request, stop: &AtomicBool) -> Result<T, Error> {
        let key = self.key_of(request)?;
        let pending = match self.late.take(&key) {
            Some(pending) => pending,
            None => self.link.begin(request, Arc::new(|| {}))?,
        };
        let reply = self.link.only_reply(&pending, self.patience, stop);
        if matches!(reply, Err(Error::Loading(_))) && !stop.load(Ordering::Relaxed) {
            self.late.keep(key, pending);
        }
        reply
    }
}

impl LateRequests {
    fn take(&self, request: &str) -> Option<Pending> {
        let mut all = lock(&self.pending);
        all.retain(|late| {
            late.since.elapsed() < KEEP_LATE_FOR && late.pending.over.connection.failure().is_none()
        });
        let position = all.iter().position(|late| late.request == request)?;
        Some(all.remove(position).pending)
    }

    fn keep(&self, request: String, pending: Pending) {
        let mut all = lock(&self.pending);
        if all.len() == MAX_LATE {
            all.remove(0);
        }
        all.push(Late { request, pending, since: Instant::now() });
    }
}
