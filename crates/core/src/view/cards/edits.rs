//! The diff card, for edits, writes and patches.

use super::{Card, CardBody, CardSource, Head};
use crate::body::{BodyStore, Stale};
use crate::classify::change::Change;
use crate::diff::{self, Counts, Hunk};
use crate::state::CallState;
use crate::summary::{self, Group, Member};
use crate::text;
use crate::view::Viewer;

#[derive(Clone, Debug)]
pub struct FileDiff {
    /// The path from the session's folder.
    pub path: String,
    pub counts: Option<Counts>,
    pub hunks: Vec<Hunk>,
}

impl FileDiff {
    /// Spells out its hidden characters.
    pub fn reveal(&mut self) {
        self.path = text::revealed(&self.path);
        self.hunks.iter_mut().flatten().for_each(|line| line.text = text::revealed(&line.text));
    }
}

pub fn card(source: &CardSource<'_>) -> Result<Card, Stale> {
    let files = diffs(source)?;
    let counts = source.call.changes().map(Change::counts).sum::<Option<Counts>>();
    let counts = counts.filter(|_| source.succeeded() && !files.is_empty());
    let title = if source.view.state == CallState::Streaming
        && files.iter().all(|file| file.hunks.is_empty())
    {
        source.words.say("diff-card.generating")
    } else {
        phrase(source)
    };
    let row = Head::new(title.clone(), counts.map(|counts| counts.to_string()));
    Ok(Card { row, counts, ..source.card(Head::new(title, None), CardBody::Diff(files)) })
}

/// The call's own summary, so that a card and the line above it use the same verb.
pub fn phrase(source: &CardSource<'_>) -> String {
    if !source.succeeded() {
        return summary::in_progress(&source.call.acts, source.words);
    }
    let calls = vec![Member { acts: &source.call.acts, state: CallState::Success }];
    Group { calls, ..Group::default() }.summary(source.words).label
}

pub fn diffs(source: &CardSource<'_>) -> Result<Vec<FileDiff>, Stale> {
    source.call.changes().map(|change| source.viewer.file_diff(change, source.store)).collect()
}

impl Viewer<'_> {
    pub fn file_diff(&self, change: &Change, store: &dyn BodyStore) -> Result<FileDiff, Stale> {
        let path = self.short_path(change.path.as_deref().unwrap_or_default());
        Ok(FileDiff {
            path,
            counts: change.counts(),
            hunks: diff::hunks(&change.diff.text(store)?),
        })
    }
}
