//! `tooltrail status`.

use anyhow::Result;
use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::preferences::{Preferences, ViewSettings};
use tooltrail_core::sidebar::{Overview, Workspace};
use tooltrail_core::workspace::{Branch, Title};
use tooltrail_terminal::overview;

use crate::{list, output};

/// A card is no wider, so that a branch's counts stay near its name.
const WIDTH: usize = 72;

pub fn run(json: bool, lang: Lang) -> Result<()> {
    let all = list::overview(lang)?;
    let choices = Preferences { view: ViewSettings::default(), ..(*all.choices()?).clone() };
    if json {
        let cards = |world: &Overview<'_>| {
            world
                .open_workspaces()
                .iter()
                .map(|workspace| to_json(world, workspace))
                .collect::<Value>()
        };
        return Ok(output::print_json(
            &json!({"version": 1, "workspaces": all.whole_world(lang, cards)}),
        )?);
    }
    let sidebar = all.whole_world(lang, |world| {
        Overview { choices: &choices, ..*world }.sidebar("", usize::MAX, "")
    });
    if all.snapshot().sessions.is_empty() {
        output::note("sidebar.none", lang);
    }
    Ok(output::print(&overview::sections(
        &sidebar.sections,
        output::screen().map(|(columns, _)| columns.min(WIDTH)),
    ))?)
}

fn to_json(world: &Overview<'_>, workspace: &Workspace<'_>) -> Value {
    let card = world.card(workspace);
    let title = |title: &Title| json!({"text": title.text, "status": title.status, "session": title.session});
    let branch = |branch: &Branch| {
        json!({
            "name": branch.name,
            "added": branch.changes.map(|counts| counts.added),
            "removed": branch.changes.map(|counts| counts.removed),
            "pull_request": branch.pull_request.as_ref().map(|request| &request.url),
        })
    };
    json!({
        "folder": workspace.key,
        "name": card.name,
        "needs_you": card.needs_user,
        "titles": card.titles.0.iter().map(title).collect::<Value>(),
        "directories": card.directories.0,
        "branches": card.branches.0.iter().map(branch).collect::<Value>(),
    })
}
