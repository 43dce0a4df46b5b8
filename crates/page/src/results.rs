//! The hits of a search of all sessions, as the page lists them.

use tooltrail_core::search::{Hit, Hits, Snippet};
use tooltrail_core::sidebar::Overview;
use tooltrail_core::view::Location;

use crate::wire::{Match, Results, SessionHits};

pub fn of(found: &Hits, world: &Overview<'_>) -> Results {
    let each = |hit: &Hit| {
        let Snippet { before, found, after } = hit.snippet.clone();
        let (call, at) = match &hit.location {
            Location::Call(id) => (Some(id.clone()), None),
            Location::Block { file, thread, block } => {
                (None, Some(Location::block_name(file, *thread, *block)))
            }
        };
        Match { call, at, label: hit.label(world.words), failed: hit.failed, before, found, after }
    };
    let session = |hits: &[Hit]| SessionHits {
        session: world.row(&hits[0].session),
        hits: hits.iter().map(each).collect(),
    };
    Results { sessions: found.by_session().map(session).collect(), has_more: found.has_more }
}
