//! The hits of a search of all sessions, as the page lists them.

use tooltrail_core::search::{Hit, Hits, Snippet};
use tooltrail_core::sidebar::Overview;
use tooltrail_core::view::Location;
use tooltrail_core::words::Words;

use crate::wire::{Match, Results, SessionHits, SnippetPiece};

pub fn of(hits: &Hits, overview: &Overview<'_>) -> Results {
    let sessions = hits.by_session().map(|session_hits| SessionHits {
        session: overview.row(&session_hits[0].session),
        hits: session_hits.iter().map(|hit| to_match(hit, overview.words)).collect(),
        more: match hits.left_out(session_hits) {
            0 => None,
            count => Some(overview.words.counted("lookup.more", count)),
        },
    });
    Results {
        sessions: sessions.collect(),
        has_more: hits.has_more,
        notes: hits.absent.iter().map(|machine| machine.left_out_note(overview.words)).collect(),
        awaits_machine: hits.awaits_machine(),
    }
}

fn to_match(hit: &Hit, words: &Words) -> Match {
    let Snippet { before, found, after, .. } = hit.snippet.clone();
    let pieces = hit.snippet.pieces_after().into_iter();
    let unplaced = Match {
        call: None,
        at: None,
        label: hit.label(words),
        failed: hit.failed,
        before,
        found,
        after,
        pieces_after: pieces
            .map(|(text, is_match)| SnippetPiece { text: text.to_owned(), is_match })
            .collect(),
        highlights: hit.highlights.clone(),
    };
    match &hit.location {
        None => unplaced,
        Some(Location::Call(id)) => Match { call: Some(id.clone()), ..unplaced },
        Some(Location::Block { file, thread, block }) => {
            Match { at: Some(Location::block_name(file, *thread, *block)), ..unplaced }
        }
    }
}
