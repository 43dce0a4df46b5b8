//! `tooltrail list`.

use std::io;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::{Overview, SessionSummary};
use tooltrail_core::words::Words;
use tooltrail_machine::Environment;
use tooltrail_runtime::clock;
use tooltrail_service::Backend;
use tooltrail_terminal::overview::Row;

use crate::args::List;
use crate::local::Local;
use crate::output;
use crate::settings::Settings;

pub fn run(args: &List, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let local = Local::new(environment, &Settings::load(environment)?);
    let backend: &dyn Backend = &local.listing_once(lang);
    Ok(backend.with_overview(lang, |overview| print(overview, args, lang))?)
}

fn print(overview: &Overview<'_>, args: &List, lang: Lang) -> io::Result<()> {
    let total = overview.sessions.len();
    let limit = output::limit(args).unwrap_or(total);
    let shown = overview.sessions.iter().take(limit).map(Arc::as_ref);
    if args.json {
        let sessions: Vec<Value> = shown.map(|session| to_json(session, overview.words)).collect();
        return output::print_json(&json!({"version": 1, "sessions": sessions}));
    }
    output::print(&Row::table(&output::session_rows(overview, shown), output::width()))?;
    if total == 0 {
        output::note("sidebar.none", lang);
    } else if limit < total && args.limit.is_none() {
        output::note("sidebar.limited", lang);
    }
    Ok(())
}

fn to_json(session: &SessionSummary, words: &Words) -> Value {
    let transcript = &session.transcript;
    json!({
        "id": session.id,
        "agent": transcript.agent,
        "title": transcript.title_in(words),
        "cwd": transcript.cwd,
        "status": transcript.status,
        "path": session.path,
        "updated": format!("{:.3}", clock::timestamp(session.updated)),
    })
}
