//! Finds what a session copied from an earlier one, where its format leaves no mark on a fork.

use rayon::prelude::*;
use tooltrail_core::feed::Feed;
use tooltrail_core::model::log::Log;

use crate::transcripts::{SessionStore, TranscriptId, probe};

/// Marks the turns that the transcript `id` shares with the earlier sessions beside it.
pub fn mark_inherited(store: &dyn SessionStore, id: &TranscriptId, feed: &mut Feed) {
    let has_unmarked_forks =
        feed.agent().is_ok_and(|agent| agent.format().listing.has_unmarked_forks);
    if has_unmarked_forks
        && feed.log.facts.parent.is_none()
        && feed.log.first_record_key().is_some()
    {
        for earlier in ancestors(store, id, &feed.log) {
            feed.log.inherit_from(&earlier);
        }
    }
}

/// The earlier sessions that start with the same record.
fn ancestors(store: &dyn SessionStore, id: &TranscriptId, log: &Log) -> Vec<Log> {
    let own_start = (log.facts.started, store.created(id));
    let is_ancestor = |other: &TranscriptId| {
        let Some(head) = probe(store, other, |head| head.first_record_key().is_some()) else {
            return false;
        };
        // A copy of the whole transcript has the same session id, and is not a fork.
        head.first_record_key() == log.first_record_key()
            && head.facts.id != log.facts.id
            && (head.facts.started, store.created(other)) < own_start
    };
    let mut others = store.neighbours(id);
    others.retain(|other| store.names(other).stem != store.names(id).stem);
    others
        .into_par_iter()
        .filter(is_ancestor)
        .filter_map(|other| probe(store, &other, |_| false))
        .collect()
}
