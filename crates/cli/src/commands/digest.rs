//! `tooltrail digest`.

use std::io;
use std::sync::Arc;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_core::digest::Digest;
use tooltrail_core::event::Millis;
use tooltrail_core::sidebar::{SessionRow, ShortIds};
use tooltrail_core::words::Words;
use tooltrail_machine::{Environment, Machine as _};
use tooltrail_runtime::clock;
use tooltrail_service::{Backend, DigestQuery, Purpose, SessionList};
use tooltrail_store::SearchText;
use tooltrail_terminal::Line;
use tooltrail_terminal::digest::DigestLayout;

use crate::args::MachineArgs;
use crate::machines::Machines;
use crate::reports::sessions::SessionContext;
use crate::{args, output, pick};

/// Prose is hard to read in longer lines.
const MAX_WIDTH: usize = 120;

pub fn run(
    args: &args::Digest,
    machines: &MachineArgs,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    let query = DigestQuery {
        agent: args.filters.agent,
        folder: pick::folder_filter(args.filters.folder.as_deref(), environment),
        since: args.filters.since.clone().unwrap_or_default(),
        until: args.filters.until.clone().unwrap_or_default(),
        limit: output::limit(&args.list),
    };
    // A mistake in the query is reported before the wait for an index.
    query.span(lang)?;
    let machines = Machines::for_command(machines, environment)?;
    let backend: &dyn Backend =
        &*machines.listing_once(SearchText::Skipped, Purpose::Command, lang)?;
    let (digest, usage) = backend.digest(&query, lang, None)?;
    let listed = backend.sessions();
    if args.list.json {
        let context = SessionContext {
            usage: &usage,
            machine: machines.local.machine.name(),
            absent: &listed.absent,
            words: Words::of(lang),
        };
        output::print_json(&context.digest(&digest, &listed))?;
    } else if listed.sessions.is_empty() {
        output::note("sidebar.none", lang);
    } else {
        print(&digest, &listed, Words::of(lang))?;
        if digest.more.is_some() && args.list.limit.is_none() {
            output::note("sidebar.limited", lang);
        }
    }
    Ok(())
}

fn print(digest: &Digest, listed: &SessionList, words: &Words) -> io::Result<()> {
    let short_ids = ShortIds::among(listed.sessions.iter().map(|session| &*session.id));
    let stamp = |row: &SessionRow| {
        format!("{} · {}", clock::local(row.updated as Millis), short_ids.of(&row.id))
    };
    let width = output::terminal_size().map_or(usize::MAX, |(columns, _)| columns.min(MAX_WIDTH));
    let parts = DigestLayout { words, width, stamp: &stamp }.parts(digest);
    output::print(&parts.into_iter().flat_map(|part| part.lines).collect::<Vec<Line>>())
}
