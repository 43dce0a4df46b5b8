//! The hits of a search of all sessions, as the page lists them.

use tooltrail_core::search::{Hit, Hits, Snippet};
use tooltrail_core::sidebar::Overview;
use tooltrail_core::view::Location;
use tooltrail_core::words::Words;

use crate::wire::{Match, Results, SessionHits};

pub fn of(hits: &Hits, overview: &Overview<'_>) -> Results {
    let sessions = hits.by_session().map(|session_hits| SessionHits {
        session: overview.row(&session_hits[0].session),
        hits: session_hits.iter().map(|hit| to_match(hit, overview.words)).collect(),
    });
    Results { sessions: sessions.collect(), has_more: hits.has_more }
}

fn to_match(hit: &Hit, words: &Words) -> Match {
    let Snippet { before, found, after } = hit.snippet.clone();
    let label = hit.label(words);
    let unplaced = Match { call: None, at: None, label, failed: hit.failed, before, found, after };
    match &hit.location {
        Location::Call(id) => Match { call: Some(id.clone()), ..unplaced },
        Location::Block { file, thread, block } => {
            Match { at: Some(Location::block_name(file, *thread, *block)), ..unplaced }
        }
    }
}
