//! Shows what a waiting call would destroy: the content of each file that it replaces or deletes.

use super::FileDiff;
use super::source::CardSource;
use crate::classify::change::{Change, Op};
use crate::diff::{self, Counts};
use crate::session::ExistingFile;
use crate::state::CallState;
use crate::text;

/// The file that a change would destroy, with its path, if its call waits and the host has found one.
fn file_at_risk<'a>(
    source: &CardSource<'a>,
    change: &'a Change,
) -> Option<(&'a str, &'a ExistingFile)> {
    if source.view.state != CallState::Waiting {
        return None;
    }
    let path = change.path_at_risk()?;
    Some((path, source.viewer.session.asks.existing_files.get(path)?))
}

/// The diffs to show for a change whose own unified diff is `own_diff`.
pub fn diffs<'a>(source: &CardSource<'a>, change: &'a Change, own_diff: &str) -> Vec<FileDiff> {
    let label = source.viewer.change_label(change);
    let own =
        FileDiff { path: label.clone(), counts: change.counts(), hunks: diff::hunks(own_diff) };
    let Some((path, ExistingFile::Text(old))) = file_at_risk(source, change) else {
        return vec![own];
    };
    let mut old = old.clone();
    source.hidden_passwords().hide(&mut old);
    let of_unified = |path: String, unified: &str| FileDiff {
        path,
        counts: Some(Counts::of_unified(unified)),
        hunks: diff::hunks(unified),
    };
    if change.moved_from.is_some() {
        let replaced = of_unified(source.viewer.short_path(path), &diff::whole('-', &old));
        return vec![own, replaced];
    }
    if change.op == Op::Delete {
        return vec![of_unified(label, &diff::whole('-', &old))];
    }
    let mut new = String::new();
    for line in own_diff.lines().filter_map(|line| line.strip_prefix('+')) {
        new.push_str(line);
        new.push('\n');
    }
    vec![of_unified(label, &diff::unified(&old, &new, Some(1)))]
}

/// A line for the card's footer about each file that would be replaced, or lost without being shown.
pub fn warnings(source: &CardSource<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for change in source.call.changes() {
        let Some((path, file)) = file_at_risk(source, change) else { continue };
        let key = match file {
            ExistingFile::NotShown => "diff-card.loses-unseen",
            ExistingFile::Text(_) if change.op == Op::Delete => continue,
            ExistingFile::Text(_) => "diff-card.replaces",
        };
        lines.push(source.words.named(key, &text::revealed(&source.viewer.short_path(path))));
    }
    lines
}
