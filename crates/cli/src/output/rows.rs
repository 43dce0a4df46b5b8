//! The rows in which `list` and `search` name sessions.

use std::io::{self, IsTerminal as _};

use tooltrail_core::sidebar::{Overview, SessionSummary};
use tooltrail_runtime::clock;
use tooltrail_terminal::overview::Row;

use crate::args::List;

/// On a terminal, this many results are printed unless `--limit` says otherwise.
const DEFAULT_LIMIT_ON_TERMINAL: usize = 40;
/// An id is shown with at least this many characters.
const SHORTEST_ID: usize = 8;

/// How many results to print, or `None` for all.
pub fn limit(args: &List) -> Option<usize> {
    match args.limit {
        Some(0) => None,
        Some(limit) => Some(limit),
        None if io::stdout().is_terminal() && !args.json => Some(DEFAULT_LIMIT_ON_TERMINAL),
        None => None,
    }
}

/// Each row has as much of its session's id as `show` needs to tell it from all the others.
pub fn session_rows<'s>(
    overview: &Overview<'_>,
    sessions: impl Iterator<Item = &'s SessionSummary>,
) -> Vec<Row> {
    let mut all_ids: Vec<&str> = overview.sessions.iter().map(|session| &*session.id).collect();
    all_ids.sort_unstable();
    let row = |session: &SessionSummary| Row {
        id: short_id(&session.id, &all_ids),
        time: clock::local(session.updated),
        session: overview.row(session),
    };
    sessions.map(row).collect()
}

/// In a sorted list, the ids that share the most with `id` are the two beside it.
fn short_id(id: &str, sorted_ids: &[&str]) -> String {
    let position = sorted_ids.partition_point(|other| *other < id);
    let before = sorted_ids[..position].last();
    let after = sorted_ids.get(position + 1);
    let mut length = SHORTEST_ID;
    for other in before.into_iter().chain(after) {
        let shared = other.chars().zip(id.chars()).take_while(|(a, b)| a == b).count();
        length = length.max(shared + 1);
    }
    id.chars().take(length).collect()
}
