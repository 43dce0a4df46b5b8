//! `tooltrail list`.

use anyhow::Result;
use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::{Overview, SessionSummary};
use tooltrail_core::words::Words;
use tooltrail_engine::{Settings, clock};
use tooltrail_terminal::overview::Row;

use crate::args::List;
use crate::output;

/// An id is shown with at least this many characters.
const SHORT_ID: usize = 8;

pub fn run(args: &List, lang: Lang) -> Result<()> {
    overview(lang)?.world(lang, |world| {
        let shown =
            &world.sessions[..world.sessions.len().min(output::limit(args).unwrap_or(usize::MAX))];
        if args.json {
            let sessions: Vec<Value> =
                shown.iter().map(|session| to_json(session, world.words)).collect();
            return Ok(output::print_json(&json!({"version": 1, "sessions": sessions}))?);
        }
        output::print(&Row::table(
            &rows(world, shown.iter().map(|session| &**session)),
            output::width(),
        ))?;
        if world.sessions.is_empty() {
            output::note("sidebar.none", lang);
        } else if shown.len() < world.sessions.len() && args.limit.is_none() {
            output::note("sidebar.limited", lang);
        }
        Ok(())
    })
}

pub fn overview(lang: Lang) -> Result<tooltrail_engine::Overview> {
    let settings = Settings::load()?;
    Ok(output::with_progress(lang, |progress| {
        tooltrail_engine::Overview::once(&settings, progress)
    }))
}

/// Each has as much of its id as `show` needs to tell it from the rest.
pub fn rows<'s>(
    world: &Overview<'_>,
    sessions: impl Iterator<Item = &'s SessionSummary>,
) -> Vec<Row> {
    let mut ids: Vec<&str> = world.sessions.iter().map(|session| &*session.id).collect();
    ids.sort_unstable();
    let row = |session: &SessionSummary| {
        let place = ids.partition_point(|id| **id < *session.id);
        let neighbours =
            [place.wrapping_sub(1), place + 1].into_iter().filter_map(|index| ids.get(index));
        let shared = neighbours
            .map(|id| id.chars().zip(session.id.chars()).take_while(|(a, b)| a == b).count())
            .max();
        let id = session.id.chars().take(SHORT_ID.max(shared.unwrap_or(0) + 1)).collect();
        Row { id, time: clock::local(session.updated), session: world.row(session) }
    };
    sessions.map(row).collect()
}

fn to_json(session: &SessionSummary, words: &Words) -> Value {
    let digest = &session.transcript;
    json!({
        "id": session.id,
        "agent": digest.agent,
        "title": digest.title_in(words),
        "cwd": digest.cwd,
        "status": digest.status,
        "path": session.path,
        "updated": format!("{:.3}", clock::timestamp(session.updated)),
    })
}
