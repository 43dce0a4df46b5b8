//! `tooltrail usage`: tokens and cost, of all sessions or of one.

mod spreadsheet;

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use tooltrail_core::Lang;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::words::Words;
use tooltrail_machine::Environment;
use tooltrail_service::{Purpose, local_time, usage_filter};
use tooltrail_store::SearchText;
use tooltrail_terminal::Line;
use tooltrail_terminal::usage::{self, LinkedLine};

use crate::args::{MachineArgs, Usage};
use crate::machines::{Machines, warn_of_later_failures};
use crate::reports::usage::UsageReport;
use crate::{output, pick};

/// Each table of a session has this many rows, unless `--limit` says otherwise.
const DEFAULT_SESSION_ROWS: usize = 10;
/// Other programs take these words for a grouping.
const GROUPING_WORDS: [(&str, &str); 4] =
    [("daily", "day"), ("weekly", "week"), ("monthly", "month"), ("session", "session")];

pub fn run(
    args: &Usage,
    machines: &MachineArgs,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    match &args.session {
        Some(name) => of_session(name, args, machines, environment, lang),
        None => of_all_sessions(args, machines, environment, lang),
    }
}

fn of_all_sessions(
    args: &Usage,
    machines: &MachineArgs,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    let query = UsageQuery {
        by: args.by,
        agent: args.filters.agent,
        folder: pick::folder_filter(args.filters.folder.as_deref(), environment),
        project: String::new(),
        model: args.model.clone().unwrap_or_default(),
        since: args.filters.since.clone().unwrap_or_default(),
        until: args.filters.until.clone().unwrap_or_default(),
        timezone: args.timezone.clone().unwrap_or_default(),
        limit: if args.csv {
            args.list.limit.filter(|&limit| limit > 0)
        } else {
            output::limit(&args.list)
        },
    };
    // A mistake in the query is reported before the wait for an index.
    usage_filter(&query, &environment.home.to_string_lossy())?;
    let machines = Machines::for_command(machines, environment)?;
    let backend = machines.listing_once(SearchText::Skipped, Purpose::Command, lang)?;
    let listed = backend.sessions();
    let report = backend.usage(&query)?;
    warn_of_later_failures(&report.absent, &listed.absent);
    let words = Words::of(lang);
    if args.list.json {
        output::print_json(&UsageReport::of_all(&report, words))?;
    } else if args.csv {
        spreadsheet::print(&report, words)?;
    } else {
        print(usage::report(&report.view(backend.home(), words), output::width()))?;
        if report.omitted_rows > 0 && args.list.limit.is_none() {
            output::note("sidebar.limited", lang);
        }
    }
    Ok(())
}

fn of_session(
    name: &Path,
    args: &Usage,
    machines: &MachineArgs,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    let as_grouping = GROUPING_WORDS.iter().find(|(word, _)| name == Path::new(word));
    if let Some((word, grouping)) = as_grouping.filter(|_| !name.is_file()) {
        bail!("`{word}` names no session. Use `tooltrail usage --by {grouping}`.");
    }
    let local = local_time(args.timezone.as_deref().unwrap_or_default())?;
    let mut session = pick::open_alone(name, machines, environment)?;
    pick::read_to_end(&mut session)?;
    let viewer = session.viewer(lang);
    let usage = viewer.session_usage(session.bodies());
    if args.list.json {
        return Ok(output::print_json(&UsageReport::of_session(&viewer, &usage))?);
    }
    let max_rows = match args.list.limit {
        Some(0) => usize::MAX,
        Some(limit) => limit,
        None => DEFAULT_SESSION_ROWS,
    };
    let view = viewer.session_usage_view(&usage, &local, max_rows);
    Ok(print(usage::session(&view, output::width()))?)
}

fn print(lines: Vec<LinkedLine>) -> io::Result<()> {
    output::print(&lines.into_iter().map(|linked| linked.line).collect::<Vec<Line>>())
}
