//! Answers questions about all sessions. An answer names a listed session only by its id.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use tooltrail_core::search::{Hits, Query};
use tooltrail_core::usage_report::SessionTallies;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_link::ReplySender;

use super::list::encoded;
use crate::backend::Backend;
use crate::calls::CallQuery;
use crate::messages::{Fault, FoundHit, FoundHits, Outcome, Tallies};

pub fn search(backend: &dyn Backend, query: &Query, stop: &AtomicBool) -> Result<FoundHits, Fault> {
    let Hits { hits, has_more, counts, .. } = backend.search(query, stop)?;
    let hits = hits.into_iter().map(|hit| FoundHit {
        session: hit.session.id.clone(),
        location: hit.location,
        origin: hit.origin,
        tool: hit.tool,
        failed: hit.failed,
        is_sub_agent: hit.is_sub_agent,
        is_exact: hit.is_exact,
        time: hit.time,
        snippet: hit.snippet,
        highlights: hit.highlights,
    });
    Ok(FoundHits { hits: hits.collect(), has_more, counts })
}

pub fn calls(backend: &dyn Backend, query: &CallQuery, replies: &ReplySender) -> Outcome {
    let mut sent = Ok(());
    backend.calls(query, &mut |calls| {
        if !calls.as_ref().is_ok_and(Vec::is_empty) {
            sent = replies.send(&calls.map_err(|error| error.to_string()));
        }
        if sent.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(sent?)
}

pub fn tallies(backend: &dyn Backend, query: &UsageQuery) -> Result<Tallies, Fault> {
    let own = backend.tally_usage(query)?;
    let quotas = own.quotas.into_iter().map(|(agent, quota)| (agent.key().to_owned(), quota));
    let mut all = Tallies {
        models: own.models,
        quotas: quotas.collect(),
        price_date: own.price_date,
        is_complete: own.is_complete,
        ..Tallies::default()
    };
    for SessionTallies { session, is_listed, tallies } in own.sessions {
        if tallies.is_empty() {
            continue;
        }
        if is_listed {
            all.listed.insert(session.id.clone(), tallies);
        } else {
            all.orphans.push((encoded(&session)?, tallies));
        }
    }
    Ok(all)
}
