//! Puts the chosen sessions in words, and groups the finished ones by project.

use super::choice::{self, Chosen, Selection, Span};
use super::model::{Digest, DigestChanges, DigestProject, DigestSession};
use crate::other_machine::folder_name;
use crate::paths::from_home;
use crate::sidebar::{Overview, SessionSummary};
use crate::state::Status;
use crate::view::review::ChangeTally;
use crate::view::{TranscriptSummary, as_title};
use crate::words::Words;

impl Digest {
    /// It has no costs and no asks yet, since a summary has neither.
    pub fn of(overview: &Overview<'_>, selection: &Selection<'_>) -> Self {
        let words = overview.words;
        let chosen = choice::choose(overview, selection);
        let Chosen { waiting, finished, running, .. } = &chosen;
        let shown = &finished[..finished.len().min(selection.limit)];
        let left_out = finished.len() - shown.len();
        let newest = finished.iter().map(|session| session.updated).max();
        Self {
            waiting_heading: words.counted("sidebar.waiting", waiting.len()),
            waiting: waiting.iter().map(|session| describe(session, overview)).collect(),
            finished_heading: finished_heading(&chosen, words),
            note: note(&chosen, selection, words),
            projects: by_project(shown, overview),
            more: (left_out > 0).then(|| words.counted("workspace.more", left_out)),
            running_heading: words.counted("digest.running", running.len()),
            running: running.iter().map(|session| describe(session, overview)).collect(),
            unread_until: newest.filter(|_| chosen.span == Span::Unread).map(|time| time as f64),
        }
    }
}

fn finished_heading(chosen: &Chosen<'_>, words: &Words) -> String {
    let name = match &chosen.span {
        Span::Unread => words.say("digest.unread"),
        Span::LastDay => words.say("digest.last-day"),
        Span::Period { label, .. } => label.clone(),
        Span::Latest => return words.say("digest.latest"),
    };
    match chosen.finished.len() {
        0 => name,
        count => format!("{name} · {count}"),
    }
}

fn note(chosen: &Chosen<'_>, selection: &Selection<'_>, words: &Words) -> Option<String> {
    if chosen.finished.is_empty() {
        return Some(words.say("digest.nothing-finished"));
    }
    (chosen.span != selection.span).then(|| words.say("digest.nothing-unread"))
}

/// Each project takes the place of its first session.
fn by_project(sessions: &[&SessionSummary], overview: &Overview<'_>) -> Vec<DigestProject> {
    let mut projects: Vec<DigestProject> = Vec::new();
    for session in sessions {
        let described = describe(session, overview);
        match projects.iter_mut().find(|project| project.key == session.workspace) {
            Some(project) => project.sessions.push(described),
            None => projects.push(DigestProject {
                key: session.workspace.clone(),
                name: described.project.clone(),
                directory: from_home(&session.workspace, overview.home),
                sessions: vec![described],
            }),
        }
    }
    projects
}

fn project_name(workspace: &str, overview: &Overview<'_>) -> String {
    if let Some(name) = overview.preferences.names.get(workspace) {
        return name.clone();
    }
    if workspace.is_empty() {
        overview.words.say("digest.no-folder")
    } else {
        folder_name(workspace)
    }
}

fn describe(session: &SessionSummary, overview: &Overview<'_>) -> DigestSession {
    let transcript = &session.transcript;
    let row = overview.row(session);
    DigestSession {
        project: project_name(&session.workspace, overview),
        request: transcript.exchange.request.clone().filter(|text| !is_title(text, &row.title)),
        last_words: transcript.exchange.last_words.clone(),
        asks: Vec::new(),
        ending: ending(transcript, overview.words),
        changes: changes(&transcript.changes, overview.words),
        cost: None,
        row,
    }
}

/// True if the title was made from the request. Either may have been cut shorter than the other.
fn is_title(request: &str, title: &str) -> bool {
    let start = as_title(request);
    match start.strip_suffix('…') {
        Some(kept) => title.starts_with(kept),
        None => start == title,
    }
}

fn ending(transcript: &TranscriptSummary, words: &Words) -> Option<String> {
    match transcript.status? {
        Status::Running | Status::Blocked | Status::Success => None,
        Status::Error if transcript.has_stopped_at_limit => {
            Some(words.say("usage.stopped-at-limit"))
        }
        status @ (Status::Error | Status::Cancelled | Status::Interrupted) => {
            Some(words.say(&format!("status.{}", status.key())))
        }
    }
}

fn changes(tally: &ChangeTally, words: &Words) -> Option<DigestChanges> {
    let file_count = tally.file_count();
    if file_count == 0 {
        return None;
    }
    let key = if tally.may_have_more_files { "changed-file.at-least" } else { "files.changed" };
    let counts = tally.known_lines();
    let is_partial = counts.is_some() && tally.has_unknown_lines();
    Some(DigestChanges {
        label: words.counted(key, file_count),
        counts,
        counts_prefix: is_partial.then(|| words.say("digest.at-least")),
    })
}
