//! Writes a session's review as JSON.
//!
//! Invariant: fields are only ever added. These types are kept apart from the views so that a change
//! to a view cannot change them.

use serde::Serialize;

use super::convert;
use super::data::Session;
use super::json::json_line;
use crate::session::CallId;
use crate::view::Viewer;
use crate::view::review::{CheckHistory, Review, ReviewedCommit, ReviewedFile, ReviewedFlag};

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    verdict: Option<&'static str>,
    session: Session,
    checks: Vec<Check<'a>>,
    files: Vec<File<'a>>,
    commits: Vec<Commit<'a>>,
    flags: Vec<Flag<'a>>,
}

#[derive(Serialize)]
struct Check<'a> {
    kind: &'static str,
    command: &'a str,
    outcome: &'static str,
    stale: bool,
    covered: bool,
    runs: Vec<&'a str>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    change: &'static str,
    by: &'static str,
    added: Option<u64>,
    removed: Option<u64>,
    call: &'a str,
}

#[derive(Serialize)]
struct Commit<'a> {
    id: Option<&'a str>,
    subject: &'a str,
    pushed: bool,
    replaced: bool,
    call: &'a str,
}

#[derive(Serialize)]
struct Flag<'a> {
    kind: &'static str,
    call: &'a str,
    text: &'a str,
}

/// The review of the viewer's session, as one line of JSON.
pub fn review_to_json(viewer: &Viewer<'_>, review: &Review) -> String {
    json_line(&Report {
        version: 1,
        verdict: review.verdict.as_ref().map(|chip| chip.verdict.key()),
        session: convert::session(viewer),
        checks: review.checks.iter().map(|history| check(viewer, history)).collect(),
        files: review.files.iter().map(|reviewed| file(viewer, reviewed)).collect(),
        commits: review.commits.iter().map(|reviewed| commit(viewer, reviewed)).collect(),
        flags: review.flags.iter().map(|reviewed| flag(viewer, reviewed)).collect(),
    })
}

/// The agent's own id for a call.
fn id_of<'a>(viewer: &Viewer<'a>, call: CallId) -> &'a str {
    &viewer.session().call(call).id
}

fn check<'a>(viewer: &Viewer<'a>, history: &'a CheckHistory) -> Check<'a> {
    Check {
        kind: history.kind.key(),
        command: &history.command,
        outcome: history.outcome.key(),
        stale: history.is_stale,
        covered: history.is_covered,
        runs: history.runs.iter().map(|&call| id_of(viewer, call)).collect(),
    }
}

fn file<'a>(viewer: &Viewer<'a>, file: &'a ReviewedFile) -> File<'a> {
    File {
        path: &file.path,
        change: file.change.key(),
        by: convert::changed_by(file.is_by_command),
        added: file.counts.map(|counts| counts.added),
        removed: file.counts.map(|counts| counts.removed),
        call: id_of(viewer, file.call),
    }
}

fn commit<'a>(viewer: &Viewer<'a>, commit: &'a ReviewedCommit) -> Commit<'a> {
    Commit {
        id: commit.id.as_deref(),
        subject: &commit.subject,
        pushed: commit.is_pushed,
        replaced: commit.is_replaced,
        call: id_of(viewer, commit.call),
    }
}

fn flag<'a>(viewer: &Viewer<'a>, flag: &'a ReviewedFlag) -> Flag<'a> {
    Flag { kind: flag.kind.key(), call: id_of(viewer, flag.call), text: &flag.text }
}
