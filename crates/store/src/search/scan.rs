//! Goes through sessions in order, on all cores, and collects their hits.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use tooltrail_core::passage::Passage;
use tooltrail_core::search::Hits;

use super::collector::{Collector, Tally};
use super::matcher::Matcher;
use super::passages::SearchedSession;
use super::text_pattern::Rank;
use crate::index::{Indexer, Lookup, SearchIndex, on_all_cores};
use crate::transcripts::SessionStore;

struct Scan<'a> {
    store: &'a dyn SessionStore,
    index: &'a dyn SearchIndex,
    indexer: Indexer<'a>,
    matcher: &'a Matcher<'a>,
    max_hits_per_session: usize,
    stop: &'a AtomicBool,
}

struct SessionHits<'a> {
    /// The session's place among those that are searched.
    position: usize,
    id: &'a str,
    exact: Tally,
    scattered: Tally,
}

/// The hits in `sessions`: those with an exact hit in their order, and then the others. It gives up
/// early if `stop` is set.
pub fn search<'a>(
    store: &dyn SessionStore,
    index: &dyn SearchIndex,
    sessions: impl Iterator<Item = SearchedSession<'a>>,
    matcher: &Matcher<'_>,
    stop: &AtomicBool,
) -> Hits {
    let sessions: Vec<_> = sessions.filter(|session| matcher.admits(session.summary)).collect();
    let limit = matcher.query.limit.unwrap_or(usize::MAX);
    let scan = Scan {
        store,
        index,
        indexer: Indexer::new(store),
        matcher,
        max_hits_per_session: matcher.query.each.unwrap_or(usize::MAX).min(limit.saturating_add(1)),
        stop,
    };
    let lookup = index.lookup(&matcher.text.required_texts(Rank::Scattered));
    let exact_lookup = OnceLock::new();
    // Sessions are begun in order and each is finished, so the first hits are the same however the
    // threads run.
    let next = AtomicUsize::new(0);
    let count = AtomicUsize::new(0);
    let exact_count = AtomicUsize::new(0);
    let found = on_all_cores(sessions.len(), || {
        let mut found = Vec::new();
        while exact_count.load(Ordering::Relaxed) <= limit && !stop.load(Ordering::Relaxed) {
            // It is read before a session is taken, so that it counts only earlier sessions.
            let is_full = count.load(Ordering::SeqCst) > limit;
            let position = next.fetch_add(1, Ordering::SeqCst);
            let Some(session) = sessions.get(position) else { break };
            // Only an exact hit can still be listed, and the filters rule out far more blocks for that.
            if is_full {
                let exact_lookup = exact_lookup
                    .get_or_init(|| index.lookup(&matcher.text.required_texts(Rank::Exact)));
                let (exact, _) = scan.session(session, &**exact_lookup);
                if exact.count == 0 {
                    continue;
                }
            }
            let (exact, scattered) = scan.session(session, &*lookup);
            exact_count.fetch_add(exact.first_hits.len(), Ordering::Relaxed);
            count.fetch_add(exact.first_hits.len() + scattered.first_hits.len(), Ordering::SeqCst);
            found.push(SessionHits { position, id: &session.summary.id, exact, scattered });
        }
        found
    });
    ranked(found.into_iter().flatten().collect(), limit)
}

/// The best `limit` hits. A scattered hit never takes the place of an exact one.
fn ranked(mut sessions: Vec<SessionHits<'_>>, limit: usize) -> Hits {
    sessions.sort_by_key(|session| (session.exact.count == 0, session.position));
    let exact: usize = sessions.iter().map(|session| session.exact.first_hits.len()).sum();
    let scattered: usize = sessions.iter().map(|session| session.scattered.first_hits.len()).sum();
    let mut room_for_exact = limit;
    let mut room_for_scattered = limit.saturating_sub(exact);
    let mut hits = Vec::new();
    let mut counts = HashMap::new();
    for mut session in sessions {
        let listed_before = hits.len();
        for (tally, room) in [
            (&mut session.exact, &mut room_for_exact),
            (&mut session.scattered, &mut room_for_scattered),
        ] {
            tally.first_hits.truncate(*room);
            *room -= tally.first_hits.len();
            hits.append(&mut tally.first_hits);
        }
        if hits.len() > listed_before {
            counts.insert(session.id.to_owned(), session.exact.count + session.scattered.count);
        }
    }
    Hits { hits, has_more: exact + scattered > limit, counts, absent: Vec::new() }
}

impl Scan<'_> {
    /// A session's exact hits, and its scattered ones.
    fn session(&self, session: &SearchedSession<'_>, lookup: &dyn Lookup) -> (Tally, Tally) {
        let mut collector =
            Collector::new(self.matcher, session.summary, self.max_hits_per_session);
        for (position, id, version) in session.current_transcripts(self.store) {
            collector.start_transcript(self.store.names(id).stem, position > 0);
            let before = collector.checkpoint();
            if lookup.visit(id, version, &mut |passage| self.visit(&mut collector, passage)) {
                continue;
            }
            collector.go_back_to(before);
            self.indexer.visit_afresh(id, version, self.index, &mut |passage| {
                self.visit(&mut collector, passage)
            });
        }
        collector.finish()
    }

    fn visit(&self, collector: &mut Collector<'_>, passage: &Passage<'_>) -> ControlFlow<()> {
        if self.stop.load(Ordering::Relaxed) {
            return ControlFlow::Break(());
        }
        collector.visit(passage);
        ControlFlow::Continue(())
    }
}
