//! The diff card, for edits, writes and patches.

use super::source::CardSource;
use super::{Card, CardBody, FileDiff, Head, losses};
use crate::body::{BodyStore, Stale};
use crate::classify::change::Change;
use crate::diff::{self, Counts};
use crate::state::CallState;
use crate::view::Viewer;

pub fn card(source: &CardSource<'_>) -> Result<Card, Stale> {
    let files = diffs(source)?;
    let has_changed_files = source.succeeded() && !files.is_empty();
    let counts: Option<Counts> =
        if has_changed_files { files.iter().map(|file| file.counts).sum() } else { None };
    let awaits_first_line =
        source.view.state == CallState::Streaming && files.iter().all(|file| file.hunks.is_empty());
    let title = if awaits_first_line {
        source.words.say("diff-card.generating")
    } else {
        source.summary_line()
    };
    let row = Head::new(title.clone(), counts.map(|counts| counts.to_string()));
    // A card of several files names each above its diff.
    let is_rename = source.call.changes().any(|change| change.moved_from.is_some());
    let both_names = match files.as_slice() {
        [file] if is_rename => Some(file.path.clone()),
        _ => None,
    };
    Ok(Card { row, counts, ..source.card(Head::new(title, both_names), CardBody::Diff(files)) })
}

pub fn diffs(source: &CardSource<'_>) -> Result<Vec<FileDiff>, Stale> {
    let mut files = Vec::new();
    for change in source.call.changes() {
        let diff = if source.shows_passwords { change.diff.unconcealed() } else { &change.diff };
        files.extend(losses::diffs(source, change, &diff.text(source.store)?));
    }
    Ok(files)
}

impl Viewer<'_> {
    pub fn file_diff(&self, change: &Change, store: &dyn BodyStore) -> Result<FileDiff, Stale> {
        Ok(FileDiff {
            path: self.change_label(change),
            counts: change.counts(),
            hunks: diff::hunks(&change.diff.text(store)?),
        })
    }
}
