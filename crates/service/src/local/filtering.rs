//! Chooses sessions by the filters of a search.

use std::collections::HashSet;

use rayon::prelude::*;
use tooltrail_core::search::Query;
use tooltrail_store::{Matcher, Passages, SearchedSession};

use super::parts::Parts;
use super::snapshot::Snapshot;
use crate::error::Error;

pub fn sessions_matching(
    parts: &Parts,
    snapshot: &Snapshot,
    query: &Query,
) -> Result<HashSet<String>, Error> {
    let matcher = Matcher::new(query, parts.machine.home())?;
    let mut matching = HashSet::new();
    let mut undecided = Vec::new();
    for session in snapshot.searched_sessions().filter(|session| matcher.admits(session.summary)) {
        if matcher.passes_by_summary(session.summary) {
            matching.insert(session.summary.id.clone());
        } else {
            undecided.push(session);
        }
    }
    if undecided.is_empty() {
        return Ok(matching);
    }
    let passages = Passages::new(&*parts.store, &*parts.index);
    let has_match = |session: &SearchedSession<'_>| {
        passages.any(session, |passage| {
            let time = passage.time.unwrap_or(session.summary.updated);
            !passage.is_inherited && matcher.passes_filters(passage, time)
        })
    };
    let found = undecided.into_par_iter().filter(has_match);
    matching.par_extend(found.map(|session| session.summary.id.clone()));
    Ok(matching)
}
