//! `tooltrail search`.

use std::path::{Component, Path};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::Overview;
use tooltrail_core::view::Location;
use tooltrail_engine::{Hit, Hits, Query, Snippet, Tracked, clock};
use tooltrail_terminal::{Line, overview};

use crate::args::Search;
use crate::{list, output};

pub fn run(args: &Search, lang: Lang) -> Result<ExitCode> {
    let query = query(args);
    tooltrail_engine::check(&query)?;
    let overview = list::overview(lang)?;
    let found = overview.search(&query, &AtomicBool::new(false))?;
    if args.list.json {
        let sessions: Vec<&[Hit]> = found.by_session().collect();
        let hits: Vec<Value> = sessions.into_par_iter().flat_map_iter(to_json).collect();
        output::print_json(&json!({"version": 1, "hits": hits, "more": found.has_more}))?;
    } else {
        output::print(&overview.world(lang, |world| lines(&found, world)))?;
        if found.has_more && args.list.limit.is_none() {
            output::note("sidebar.limited", lang);
        }
    }
    Ok(if found.hits.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn query(args: &Search) -> Query {
    let folder = args.folder.clone().unwrap_or_default();
    let is_from_here =
        matches!(folder.components().next(), Some(Component::CurDir | Component::ParentDir));
    let whole = is_from_here
        .then(|| folder.canonicalize().or_else(|_| std::path::absolute(&folder)).ok())
        .flatten();
    Query {
        text: args.query.clone(),
        regex: args.regex,
        agent: args.agent,
        folder: whole.unwrap_or(folder).to_string_lossy().into_owned(),
        tool: args.tool.clone().unwrap_or_default(),
        file: args.file.clone().unwrap_or_default(),
        failed: args.failed,
        since: args.since.clone().unwrap_or_default(),
        until: args.until.clone().unwrap_or_default(),
        limit: output::limit(&args.list),
        each: None,
    }
}

fn lines(found: &Hits, world: &Overview<'_>) -> Vec<Line> {
    let (rows, width) =
        (list::rows(world, found.by_session().map(|hits| &*hits[0].session)), output::width());
    let mut lines = Vec::new();
    for (row, hits) in rows.iter().zip(found.by_session()) {
        lines.extend((!lines.is_empty()).then(Line::default));
        lines.extend(row.heading(width));
        lines.extend(hits.iter().map(|hit| {
            let Snippet { before, found, after } = &hit.snippet;
            overview::hit(&hit.label(world.words), hit.failed, [before, found, after], width)
        }));
    }
    lines
}

/// The hits of one session. It is opened, since an entry's place depends on all its files.
fn to_json(hits: &[Hit]) -> Vec<Value> {
    let opened = Tracked::open(Path::new(&hits[0].session.path)).ok();
    let viewer = opened.as_ref().map(|(tracked, _)| tracked.viewer(Lang::En));
    let entries = viewer.map(|viewer| viewer.entries(None)).unwrap_or_default();
    let each = |hit: &Hit| {
        let Snippet { before, found, after } = &hit.snippet;
        let call = if let Location::Call(id) = &hit.location { Some(id) } else { None };
        json!({
            "session": hit.session.id,
            "entry": viewer.and_then(|viewer| viewer.entry_at(&entries, &hit.location)),
            "snippet": format!("{before}{found}{after}"),
            "kind": hit.origin,
            "call": call,
            "tool": call.map(|_| &hit.tool),
            "time": format!("{:.3}", clock::timestamp(hit.time)),
        })
    };
    hits.iter().map(each).collect()
}
