//! Tallies the usage of all the hub's sessions. That reads a row for each, so members share the result.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tooltrail_core::usage_report::UsageTallies;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_runtime::lock;
use tooltrail_service::building::{Snapshot, tally_usage};
use tooltrail_service::{Error, Parts};

/// A tally is used for this many times as long as it took to make, so a small hub's is always current.
const KEPT_PER_TIME_TAKEN: u32 = 20;
const MAX_KEPT: usize = 4;

/// Only one tally is made at a time, which bounds the memory that they take.
#[derive(Default)]
pub struct RecentTallies(Mutex<Vec<Recent>>);

struct Recent {
    query: UsageQuery,
    tallies: Arc<UsageTallies>,
    made: Instant,
    took: Duration,
}

impl RecentTallies {
    pub fn of(
        &self,
        parts: &Parts,
        all: &Snapshot,
        query: &UsageQuery,
    ) -> Result<Arc<UsageTallies>, Error> {
        let UsageQuery { agent, folder, since, until, timezone, .. } = query.clone();
        let query = UsageQuery { agent, folder, since, until, timezone, ..UsageQuery::default() };
        let mut recent = lock(&self.0);
        recent.retain(|it| it.made.elapsed() < it.took * KEPT_PER_TIME_TAKEN);
        if let Some(known) = recent.iter().find(|it| it.query == query) {
            return Ok(known.tallies.clone());
        }
        let began = Instant::now();
        let tallies = Arc::new(tally_usage(parts, all, &query)?);
        if recent.len() == MAX_KEPT {
            recent.remove(0);
        }
        recent.push(Recent {
            query,
            tallies: tallies.clone(),
            made: Instant::now(),
            took: began.elapsed(),
        });
        Ok(tallies)
    }
}
