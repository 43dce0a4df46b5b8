//! The JSON of `status`.

use schemars::JsonSchema;
use serde::Serialize;
use tooltrail_core::current::{WorkCounts, is_current};
use tooltrail_core::review::WorkVerdict;
use tooltrail_core::sidebar::{self, Overview};
use tooltrail_core::state::Status;
use tooltrail_core::workspace;

/// What `tooltrail status --json` prints.
#[derive(Serialize, JsonSchema)]
pub struct StatusReport {
    version: u32,
    /// How many sessions wait for the user.
    waiting: usize,
    /// How many sessions run.
    running: usize,
    /// The open workspaces, in the sidebar's order. `--short` leaves this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    workspaces: Option<Vec<Workspace>>,
    /// The other machines that were offline. It is left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offline: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Workspace {
    folder: String,
    /// The name that the user gave it.
    name: Option<String>,
    needs_you: bool,
    /// `status` prints it without `--all`.
    current: bool,
    titles: Vec<Title>,
    directories: Vec<String>,
    branches: Vec<Branch>,
}

/// A session, or a command that one has running in the background.
#[derive(Serialize, JsonSchema)]
struct Title {
    text: String,
    /// It is null for a command.
    status: Option<Status>,
    /// The session's id, as `show` takes it.
    session: String,
    /// It is null while the session runs.
    verdict: Option<WorkVerdict>,
    /// Words that name another session at work which has changed the same file.
    overlap: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Branch {
    name: String,
    /// The lines added and not committed. It is null if nothing is uncommitted.
    added: Option<u64>,
    removed: Option<u64>,
    /// Its address.
    pull_request: Option<String>,
}

impl StatusReport {
    pub fn new(counts: WorkCounts, workspaces: Option<Vec<Workspace>>) -> Self {
        Self {
            version: 1,
            waiting: counts.waiting,
            running: counts.running,
            workspaces,
            offline: Vec::new(),
        }
    }
}

pub fn open_workspaces(overview: &Overview<'_>) -> Vec<Workspace> {
    overview.open_workspaces().iter().map(|open| workspace(overview, open)).collect()
}

fn workspace(overview: &Overview<'_>, workspace: &sidebar::Workspace<'_>) -> Workspace {
    let card = overview.card(workspace);
    Workspace {
        folder: workspace.key.to_owned(),
        name: card.name,
        needs_you: card.needs_user,
        current: is_current(overview, workspace),
        titles: card.titles.0.into_iter().map(title).collect(),
        directories: card.directories.0,
        branches: card.branches.0.into_iter().map(branch).collect(),
    }
}

fn title(title: workspace::Title) -> Title {
    Title {
        text: title.text,
        status: title.status,
        session: title.session,
        verdict: title.verdict.map(|chip| chip.verdict),
        overlap: title.overlap,
    }
}

fn branch(branch: workspace::Branch) -> Branch {
    Branch {
        name: branch.name,
        added: branch.changes.map(|counts| counts.added),
        removed: branch.changes.map(|counts| counts.removed),
        pull_request: branch.pull_request.map(|request| request.url),
    }
}
