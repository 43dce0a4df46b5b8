//! What a search finds.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::snippet::Snippet;
use crate::classify::tools::mcp_parts;
use crate::event::Millis;
use crate::other_machine::AbsentMachine;
use crate::passage::Origin;
use crate::sidebar::SessionSummary;
use crate::view::Location;
use crate::words::Words;

#[derive(Default)]
pub struct Hits {
    /// A session's hits are together. Sessions that have the query as it was typed come first, and
    /// among equals the newest.
    pub hits: Vec<Hit>,
    /// True if the limit left some out.
    pub has_more: bool,
    /// How many hits each listed session has in all, by its id.
    pub counts: HashMap<String, usize>,
    /// The machines that were not searched.
    pub absent: Vec<AbsentMachine>,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub session: Arc<SessionSummary>,
    /// It is `None` for a hit in the session's title.
    pub location: Option<Location>,
    pub origin: Origin,
    /// For a call, its tool's name.
    pub tool: String,
    pub failed: bool,
    pub is_sub_agent: bool,
    /// True if the text has the query as it was typed, and not only each of its words.
    pub is_exact: bool,
    pub time: Millis,
    pub snippet: Snippet,
    /// What to highlight where the hit is opened. The first is the best to scroll to.
    pub highlights: Vec<String>,
}

impl Hits {
    /// The first `limit` hits of several searches for the same query. Of the copies of a session,
    /// `is_wanted` must be true for only one.
    pub fn merged(all: &[Self], limit: usize, is_wanted: &dyn Fn(&SessionSummary) -> bool) -> Self {
        let mut sessions: Vec<(&[Hit], &Self)> = Vec::new();
        for found in all {
            sessions.extend(found.by_session().map(|hits| (hits, found)));
        }
        sessions.retain(|(hits, _)| is_wanted(&hits[0].session));
        sessions.sort_by_key(|(hits, _)| Reverse((hits[0].is_exact, hits[0].session.updated)));

        // As in one search, a scattered hit never takes the place of an exact one.
        let exact = sessions.iter().flat_map(|(hits, _)| *hits).filter(|hit| hit.is_exact).count();
        let mut room_for_exact = limit;
        let mut room_for_scattered = limit.saturating_sub(exact);
        let mut merged = Self::default();
        for (hits, found) in sessions {
            for hit in hits {
                let room = if hit.is_exact { &mut room_for_exact } else { &mut room_for_scattered };
                if *room == 0 {
                    merged.has_more = true;
                    continue;
                }
                *room -= 1;
                merged.hits.push(hit.clone());
                merged.counts.insert(hit.session.id.clone(), hits.len() + found.left_out(hits));
            }
        }
        for found in all {
            merged.has_more |= found.has_more;
            merged.absent.extend_from_slice(&found.absent);
        }
        merged
    }

    /// True if searching again may find more, since another machine has not answered yet.
    pub fn awaits_machine(&self) -> bool {
        self.absent.iter().any(AbsentMachine::is_awaited)
    }

    pub fn by_session(&self) -> impl Iterator<Item = &[Hit]> {
        self.hits.chunk_by(|a, b| a.session.id == b.session.id)
    }

    /// How many more hits a session has than those that [`by_session`](Self::by_session) gave.
    pub fn left_out(&self, listed: &[Hit]) -> usize {
        let count = listed.first().and_then(|hit| self.counts.get(&hit.session.id));
        count.map_or(0, |count| count.saturating_sub(listed.len()))
    }
}

impl Hit {
    /// The kind of passage that it is in, such as `Prompt`, `Bash` or `Sub-agent · Reply`.
    pub fn label(&self, words: &Words) -> String {
        let own = match self.origin {
            Origin::Call => mcp_parts(&self.tool).map_or(&*self.tool, |(_, tool)| tool).to_owned(),
            Origin::Prompt | Origin::Reply | Origin::Thinking | Origin::Notice | Origin::Title => {
                words.say(&format!("hit.{}", self.origin.key()))
            }
        };
        if self.is_sub_agent { words.named("hit.sub-agent", &own) } else { own }
    }
}
