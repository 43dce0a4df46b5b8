//! `tooltrail status`.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::preferences::{Preferences, ViewSettings};
use tooltrail_core::sidebar::{Overview, Workspace};
use tooltrail_core::workspace::{Branch, Title};
use tooltrail_machine::Environment;
use tooltrail_service::Backend;

use crate::local::Local;
use crate::output;
use crate::settings::Settings;

/// A card is no wider, so that a branch's counts stay near its name.
const MAX_WIDTH: usize = 72;

pub fn run(json: bool, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let local = Local::new(environment, &Settings::load(environment)?);
    let backend: &dyn Backend = &local.listing_once(lang);
    // The page's filters and grouping do not apply here, but its names and order do.
    let preferences =
        Preferences { view: ViewSettings::default(), ..(*backend.preferences()?).clone() };
    if json {
        let workspaces = with_branches(backend, &local, lang, |overview| {
            let open = overview.open_workspaces();
            open.iter().map(|workspace| workspace_to_json(overview, workspace)).collect::<Value>()
        });
        return Ok(output::print_json(&json!({"version": 1, "workspaces": workspaces}))?);
    }
    let sidebar = with_branches(backend, &local, lang, |overview| {
        Overview { preferences: &preferences, ..*overview }.sidebar("", usize::MAX, "")
    });
    if backend.sessions().sessions.is_empty() {
        output::note("sidebar.none", lang);
    }
    let width = output::terminal_size().map(|(columns, _)| columns.min(MAX_WIDTH));
    Ok(output::print(&tooltrail_terminal::overview::sections(&sidebar.sections, width))?)
}

/// Runs `build` twice. The first run has git asked about each folder, and the second has the answers.
fn with_branches<T>(
    backend: &dyn Backend,
    local: &Local,
    lang: Lang,
    build: impl Fn(&Overview<'_>) -> T,
) -> T {
    backend.with_overview(lang, &build);
    local.machine.wait_for_git();
    backend.with_overview(lang, &build)
}

fn workspace_to_json(overview: &Overview<'_>, workspace: &Workspace<'_>) -> Value {
    let card = overview.card(workspace);
    json!({
        "folder": workspace.key,
        "name": card.name,
        "needs_you": card.needs_user,
        "titles": card.titles.0.iter().map(title_to_json).collect::<Value>(),
        "directories": card.directories.0,
        "branches": card.branches.0.iter().map(branch_to_json).collect::<Value>(),
    })
}

fn title_to_json(title: &Title) -> Value {
    json!({
        "text": title.text,
        "status": title.status,
        "session": title.session,
        "verdict": title.verdict.as_ref().map(|chip| chip.verdict),
        "overlap": title.overlap,
    })
}

fn branch_to_json(branch: &Branch) -> Value {
    json!({
        "name": branch.name,
        "added": branch.changes.map(|counts| counts.added),
        "removed": branch.changes.map(|counts| counts.removed),
        "pull_request": branch.pull_request.as_ref().map(|request| &request.url),
    })
}
