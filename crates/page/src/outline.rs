//! A session's rows and turns, as one page has been told of them.
//!
//! Invariant: an update costs time in proportion to the turns that changed.

use tooltrail_core::model::session::ThreadId;
use tooltrail_core::state::CallState;
use tooltrail_core::view::{About, Entry, EntryKind, GroupView};
use tooltrail_core::{paths, text};

use crate::revisions::{NO_CHANGES, changes_revision_after};
use crate::tree::Branch;
use crate::wire::{Header, Line, Row, Turn, Update};
use crate::{Key, Page};

/// The rows whose parts go along with an update. They fill a tall screen.
const SENT_ALONG: usize = 30;

#[derive(Default)]
pub struct Outline {
    /// The page has no use for turns, each of which takes time in its whole length.
    skips_turns: bool,
    /// The first block of each turn that has been sent.
    turns: Vec<usize>,
    sent: Vec<Sent>,
}

struct Sent {
    key: String,
    rev: u32,
    /// The last block that the row tells of.
    block: usize,
    /// A hash of all the changes to files up to it.
    changes: u32,
}

impl Outline {
    pub fn without_turns() -> Self {
        Self { skips_turns: true, ..Self::default() }
    }

    /// What has changed, given that nothing before the block `touched` has.
    pub fn update(&mut self, page: &Page<'_>, touched: usize) -> Update {
        let (update, changed) = self.advance(page, touched);
        let last = changed[changed.len().saturating_sub(SENT_ALONG)..].iter();
        Update {
            parts: last.filter_map(|row| page.load_branch(row).ok()).flatten().collect(),
            ..update
        }
    }

    /// The whole outline, without any parts.
    pub fn whole(page: &Page<'_>) -> Update {
        Self::default().advance(page, 0).0
    }

    fn advance<'s>(&mut self, page: &Page<'s>, touched: usize) -> (Update, Vec<Branch<'s>>) {
        let (viewer, thread) = (page.viewer, page.viewer.session().thread(ThreadId::MAIN));
        let affected = viewer.first_affected(if self.sent.is_empty() { 0 } else { touched });
        let first = thread.turn_of(affected);
        let start = thread
            .turns
            .get(first)
            .filter(|_| !self.skips_turns)
            .map_or(affected, |turn| turn.start);
        let (entries, first_row) =
            (viewer.entries_from(start), self.sent.partition_point(|row| row.block < start));
        let first_turn = self.turns.partition_point(|&block| block < start);
        self.turns.truncate(first_turn);
        let numbered = (first..thread.turns.len())
            .filter(|&turn| !self.skips_turns && viewer.is_numbered(turn));
        let turn = |turn: usize| {
            let [from, to] = [thread.range(turn).start, thread.range(turn).end]
                .map(|block| entries.partition_point(|entry| entry.key.block() < block));
            self.turns.push(thread.turns[turn].start);
            let line = viewer.turn_summary(&entries[from..to]).as_ref().map(line);
            Turn {
                row: first_row + from,
                prompt: opening(&entries[from..to]),
                line,
                status: viewer.status_of(turn),
            }
        };
        let turns = numbered.map(turn).collect();
        let mut branches: Vec<Branch<'s>> =
            entries.into_iter().map(Branch::Entry).chain(page.footnotes()).collect();

        let mut rows: Vec<Row> = branches.iter().map(|branch| page.row(branch)).collect();
        let before = self.sent.split_off(first_row);
        let same = rows
            .iter()
            .zip(&before)
            .take_while(|(row, sent)| (&row.key, row.rev) == (&sent.key, sent.rev))
            .count();
        for (row, branch) in rows.iter().zip(&branches) {
            let earlier = self.sent.last().map_or(NO_CHANGES, |sent| sent.changes);
            let changes = match branch {
                Branch::Entry(entry) => changes_revision_after(earlier, entry, row.rev),
                Branch::Footnote(..) | Branch::Thinking { .. } | Branch::Call(_) => earlier,
            };
            let block =
                if let Branch::Entry(entry) = branch { entry.key.block() } else { usize::MAX };
            self.sent.push(Sent { key: row.key.clone(), rev: row.rev, block, changes });
        }
        let header = page.header(self.sent.last().map_or(NO_CHANGES, |sent| sent.changes));
        let update = Update {
            header,
            first_row: first_row + same,
            rows: rows.split_off(same),
            first_turn,
            turns,
            parts: Vec::new(),
        };
        (update, branches.split_off(same))
    }
}

pub fn line(group: &GroupView<'_>) -> Line {
    Line {
        label: group.summary.label.clone(),
        failure_note: group.failure_note.clone(),
        tag: group.tag.clone(),
        verdict: group.verdict.clone(),
        counts: group.summary.counts,
        live: group.live,
    }
}

/// The first thing said in a turn.
fn opening(entries: &[Entry<'_>]) -> String {
    let said = entries.iter().find_map(|entry| match &entry.kind {
        EntryKind::Prompt { text, .. } | EntryKind::Reply(text) => Some(*text),
        EntryKind::Notice(notice) if notice.about != About::Compaction => Some(&*notice.text),
        EntryKind::Notice(_)
        | EntryKind::Group(_)
        | EntryKind::Browser(..)
        | EntryKind::Files(_) => None,
    });
    text::cut_to(text::first_line(said.unwrap_or_default()), 100)
}

impl<'s> Page<'s> {
    fn row(&self, branch: &Branch<'s>) -> Row {
        let cards = match branch {
            Branch::Entry(entry) => entry
                .group()
                .filter(|group| group.summary.failed > 0)
                .map(|group| self.cards(entry, group)),
            Branch::Footnote(..) | Branch::Thinking { .. } | Branch::Call(_) => None,
        };
        let has_failed = |card: &&Branch<'_>| matches!(card, Branch::Call(call) if call.state == CallState::Error);
        let failures =
            cards.iter().flatten().filter(has_failed).map(|card| card.key().to_string()).collect();
        let reference = self.reference(branch);
        Row { key: reference.key, rev: reference.rev, failures }
    }

    fn header(&self, changes: u32) -> Header {
        let header = self.viewer.header();
        let facts = header.facts;
        Header {
            title: header.title,
            agent: header.agent_name.map(str::to_owned),
            model: facts.model.clone(),
            folder: facts.cwd.as_deref().map(|cwd| paths::name(cwd).to_owned()),
            cwd: facts.cwd.clone(),
            branch: facts.branch.clone(),
            status: header.status,
            status_label: header.status_label,
            started: facts.started.map(|millis| millis as f64),
            duration: header.duration,
            tokens: header.usage_label,
            context: header.context_label,
            resume: header.resume,
            takes: header.takes,
            wants_hooks: header.wants_hooks,
            changes: Key::Changes.at(changes),
        }
    }
}
