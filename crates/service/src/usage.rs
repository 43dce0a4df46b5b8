//! Reads the times in a query for usage.

use tooltrail_core::view::usage::{LocalTime, UsageQuery};
use tooltrail_runtime::clock;
use tooltrail_store::{SessionFilter, time_zone};

use crate::error::Error;

/// The present moment, in the zone with this name, or in this computer's if the name is empty.
pub fn local_time(zone: &str) -> Result<LocalTime, Error> {
    Ok(LocalTime { now: clock::now(), zone: time_zone(zone)? })
}

/// Fails if one of the query's dates or its time zone is not valid. `home` is what `~` stands for.
pub fn usage_filter(query: &UsageQuery, home: &str) -> Result<SessionFilter, Error> {
    let filter = SessionFilter::new(query.agent, &query.folder, home);
    Ok(filter.between(&query.since, &query.until, &time_zone(&query.timezone)?)?)
}
