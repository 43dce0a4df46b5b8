//! Searches every session, newest first.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use tooltrail_core::passage::{Origin, Passage};
use tooltrail_core::search::{Hit, Hits, Query};
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::view::Location;

use super::cache::{Blocks, Cache, key_of};
use super::on_all_cores;
use super::query::Matcher;
use super::read::{Reader, unpack};
use crate::catalog::stem;
use crate::error::Error;
use crate::library::Snapshot;
use crate::stamp::Stamp;

struct Search<'a> {
    matcher: Matcher<'a>,
    cache: &'a Cache,
    candidates: FxHashMap<i64, Vec<u32>>,
    reader: Reader,
    /// The most hits that one session gives.
    each: usize,
}

pub fn search(
    snapshot: &Snapshot,
    cache: &Cache,
    query: &Query,
    stop: &AtomicBool,
) -> Result<Hits, Error> {
    let matcher = Matcher::new(query)?;
    let limit = query.limit.unwrap_or(usize::MAX);
    let sessions: Vec<usize> = (0..snapshot.sessions.len())
        .filter(|&index| matcher.admits(&snapshot.sessions[index]))
        .collect();
    let each = query.each.unwrap_or(usize::MAX).min(limit.saturating_add(1));
    let search = Search {
        candidates: cache.candidates(&matcher.grains),
        matcher,
        cache,
        reader: Reader::default(),
        each,
    };
    // Sessions are taken in order and each is finished, so the first hits are the same however threads run.
    let (next, count) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let found = on_all_cores(sessions.len(), || {
        let (blocks, mut found) = (cache.reader(), Vec::new());
        while count.load(Ordering::Relaxed) <= limit
            && !stop.load(Ordering::Relaxed)
            && let Some(&index) = sessions.get(next.fetch_add(1, Ordering::Relaxed))
        {
            let mut hits = Vec::new();
            for (path, stamp) in snapshot.files_of(index) {
                search.file(&snapshot.sessions[index], path, stamp, blocks.as_ref(), &mut hits);
            }
            count.fetch_add(hits.len(), Ordering::Relaxed);
            found.extend(hits.into_iter().map(|hit| (index, hit)));
        }
        found
    });
    let mut found: Vec<(usize, Hit)> = found.into_iter().flatten().collect();
    found.sort_by_key(|(index, _)| *index);
    Ok(Hits {
        has_more: found.len() > limit,
        hits: found.into_iter().take(limit).map(|(_, hit)| hit).collect(),
    })
}

impl Search<'_> {
    fn file(
        &self,
        session: &Arc<SessionSummary>,
        path: &Path,
        stamp: Stamp,
        blocks: Option<&Blocks>,
        hits: &mut Vec<Hit>,
    ) {
        let (key, before) = (key_of(path, stamp), hits.len());
        let scan = |block: &dyn Fn() -> Option<Vec<u8>>, hits: &mut Vec<Hit>| {
            if hits.len() >= self.each {
                return Some(());
            }
            let mut script = None;
            unpack(&block()?, |passage| {
                let is_inner = script == Some((passage.thread, passage.block));
                let Some(hit) = (is_inner || hits.len() < self.each)
                    .then(|| self.hit(session, path, &passage))
                    .flatten()
                else {
                    return;
                };
                // A script prints what its calls did, and they tell it better.
                hits.truncate(hits.len() - usize::from(is_inner));
                script = (passage.has_calls && !hit.snippet.found.is_empty())
                    .then_some((passage.thread, passage.block));
                hits.push(hit);
            })
        };
        let cached = self.candidates.get(&key).and_then(|numbers| {
            numbers.iter().try_for_each(|&number| scan(&|| blocks?.get(key, number), hits))
        });
        hits.truncate(if cached.is_some() { hits.len() } else { before });
        if cached.is_none()
            && hits.len() < self.each
            && let Ok(indexed) = self.reader.read(path, stamp)
        {
            indexed.blocks.iter().for_each(|block| _ = scan(&|| Some(block.clone()), hits));
            self.cache.put(&[indexed]);
        }
    }

    fn hit(
        &self,
        session: &Arc<SessionSummary>,
        path: &Path,
        passage: &Passage<'_>,
    ) -> Option<Hit> {
        let time = passage.time.unwrap_or(session.updated);
        let snippet = self.matcher.find(passage, time)?;
        let spot = match passage.origin {
            Origin::Call => Location::Call(passage.call.to_owned()),
            Origin::Prompt | Origin::Reply | Origin::Thinking | Origin::Notice => Location::Block {
                file: stem(path).to_owned(),
                thread: passage.thread,
                block: passage.block,
            },
        };
        Some(Hit {
            session: session.clone(),
            location: spot,
            origin: passage.origin,
            tool: passage.tool.to_owned(),
            failed: passage.failed,
            is_sub_agent: passage.thread > 0 || path != Path::new(&session.path),
            time,
            snippet,
        })
    }
}
