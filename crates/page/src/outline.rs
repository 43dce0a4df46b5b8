//! The rows and turns that one page has been sent, and the updates that keep them current.
//!
//! Invariant: an update costs time in proportion to the turns that changed.

use tooltrail_core::other_machine::folder_name;
use tooltrail_core::session::ThreadId;
use tooltrail_core::text;
use tooltrail_core::view::review::VerdictChip;
use tooltrail_core::view::{About, Entry, EntryKind, Viewer};

use crate::revisions::{NO_CHANGES, changes_revision_after};
use crate::tree::TreeItem;
use crate::wire::{Header, Row, Turn, Update};
use crate::{Key, Page};

/// An update brings the parts of this many of its last rows, which is enough to fill a tall screen.
const MAX_ROWS_WITH_PARTS: usize = 30;
const MAX_TURN_PROMPT_CHARS: usize = 100;

#[derive(Default)]
pub struct Outline {
    /// True if the page has no use for turns. Summing up a turn takes time in its whole length.
    skips_turns: bool,
    /// The first block of each turn that has been sent.
    turn_starts: Vec<usize>,
    rows: Vec<SentRow>,
}

struct SentRow {
    key: String,
    rev: u32,
    /// The last block that the row shows. A footnote has none.
    last_block: Option<usize>,
    /// The revision of the list of changes, up to and including this row.
    changes_rev: u32,
}

/// An update that has no parts yet, and the item behind each of its rows.
struct BareUpdate<'s> {
    update: Update,
    items: Vec<TreeItem<'s>>,
}

impl Outline {
    pub fn without_turns() -> Self {
        Self { skips_turns: true, ..Self::default() }
    }

    /// What has changed, given that nothing before the block `touched` has.
    pub fn update(&mut self, page: &Page<'_>, touched: usize) -> Update {
        let BareUpdate { mut update, items } = self.advance(page, touched);
        for item in &items[items.len().saturating_sub(MAX_ROWS_WITH_PARTS)..] {
            // A part that is stale is left out. The page then asks for it, and gets the error.
            if let Ok(parts) = page.load_item(item) {
                update.parts.extend(parts);
            }
        }
        update
    }

    /// The whole outline, without any parts. It is for an export, so it leaves out the queued
    /// follow-ups, which are no part of the transcript.
    pub fn whole(page: &Page<'_>) -> Update {
        let mut update = Self::default().advance(page, 0).update;
        update.header.queue = None;
        update
    }

    fn advance<'s>(&mut self, page: &Page<'s>, touched: usize) -> BareUpdate<'s> {
        let viewer = &page.viewer;
        let start = self.first_block_to_remake(viewer, touched);
        let entries = viewer.entries_from(start);
        let first_row =
            self.rows.partition_point(|row| row.last_block.is_some_and(|last| last < start));
        let first_turn = self.turn_starts.partition_point(|&block| block < start);

        self.turn_starts.truncate(first_turn);
        let turns = if self.skips_turns {
            Vec::new()
        } else {
            self.add_turns(page, start, &entries, first_row)
        };

        let mut items: Vec<TreeItem<'s>> =
            entries.into_iter().map(TreeItem::Entry).chain(page.footnotes()).collect();
        let mut rows: Vec<Row> = items.iter().map(|item| row(page, item)).collect();
        let unchanged = rows
            .iter()
            .zip(&self.rows[first_row..])
            .take_while(|(row, sent)| row.key == sent.key && row.rev == sent.rev)
            .count();
        self.rows.truncate(first_row);
        for (row, item) in rows.iter().zip(&items) {
            self.add_row(row, item.entry());
        }

        let update = Update {
            header: header(page, self.changes_rev()),
            first_row: first_row + unchanged,
            rows: rows.split_off(unchanged),
            first_turn,
            turns,
            parts: Vec::new(),
            whole_id: None,
        };
        BareUpdate { update, items: items.split_off(unchanged) }
    }

    fn first_block_to_remake(&self, viewer: &Viewer<'_>, touched: usize) -> usize {
        let affected = viewer.first_affected(if self.rows.is_empty() { 0 } else { touched });
        if self.skips_turns {
            return affected;
        }
        // A turn's summary is made from all of its entries.
        let thread = viewer.session().thread(ThreadId::MAIN);
        thread.turns.get(thread.turn_of(affected)).map_or(affected, |turn| turn.start)
    }

    /// The turns from the block `start` on. `entries` are theirs, and begin at the row `first_row`.
    fn add_turns<'s>(
        &mut self,
        page: &Page<'s>,
        start: usize,
        entries: &[Entry<'s>],
        first_row: usize,
    ) -> Vec<Turn> {
        let viewer = &page.viewer;
        let thread = viewer.session().thread(ThreadId::MAIN);
        let entries_before =
            |block: usize| entries.partition_point(|entry| entry.key.block() < block);
        let mut turns = Vec::new();
        for turn in thread.turn_of(start)..thread.turns.len() {
            if !viewer.is_numbered(turn) {
                continue;
            }
            let blocks = thread.blocks_of_turn(turn);
            let first_entry = entries_before(blocks.start);
            let turn_entries = &entries[first_entry..entries_before(blocks.end)];
            self.turn_starts.push(blocks.start);
            turns.push(Turn {
                row: first_row + first_entry,
                prompt: opening_line(turn_entries),
                line: viewer.turn_summary(turn_entries).map(|group| page.summary_line(&group)),
                status: viewer.status_of(turn),
                has_failed_call: turn_entries
                    .iter()
                    .any(|entry| !page.failed_cards(entry).is_empty()),
                verdict: closing_verdict(turn_entries),
            });
        }
        turns
    }

    /// `entry` is `None` for a footnote.
    fn add_row(&mut self, row: &Row, entry: Option<&Entry<'_>>) {
        let changes_rev = match entry {
            Some(entry) => changes_revision_after(self.changes_rev(), entry, row.rev),
            None => self.changes_rev(),
        };
        let last_block = entry.map(|entry| entry.key.block());
        self.rows.push(SentRow { key: row.key.clone(), rev: row.rev, last_block, changes_rev });
    }

    fn changes_rev(&self) -> u32 {
        self.rows.last().map_or(NO_CHANGES, |row| row.changes_rev)
    }
}

fn row<'s>(page: &Page<'s>, item: &TreeItem<'s>) -> Row {
    let reference = page.reference(item);
    let failures = item.entry().map(|entry| page.failed_cards(entry)).unwrap_or_default();
    let failure_paths = item.entry().map(|entry| page.failure_paths(entry)).unwrap_or_default();
    Row { key: reference.key, rev: reference.rev, failures, failure_paths }
}

/// The first line of the first thing that was said in a turn.
fn opening_line(entries: &[Entry<'_>]) -> String {
    let first_text = entries.iter().find_map(|entry| match &entry.kind {
        EntryKind::Prompt { text, .. } | EntryKind::Reply(text) => Some(*text),
        EntryKind::Notice(notice) if notice.about != About::Compaction => {
            Some(notice.text.as_str())
        }
        EntryKind::Notice(_)
        | EntryKind::Group(_)
        | EntryKind::Browser(..)
        | EntryKind::Files(_)
        | EntryKind::Review(_) => None,
    });
    text::cut_to(text::first_line(first_text.unwrap_or_default()), MAX_TURN_PROMPT_CHARS)
}

/// The verdict of the review that a turn ends with.
fn closing_verdict(entries: &[Entry<'_>]) -> Option<VerdictChip> {
    for entry in entries.iter().rev() {
        if let EntryKind::Review(review) = &entry.kind {
            return review.verdict.clone();
        }
    }
    None
}

fn header(page: &Page<'_>, changes_rev: u32) -> Header {
    let viewer = &page.viewer;
    let header = viewer.header();
    let facts = header.facts;
    Header {
        title: header.title,
        owner: None,
        agent: header.agent_name.map(str::to_owned),
        model: facts.model.clone(),
        folder: header.folder.as_deref().map(folder_name),
        cwd: header.folder,
        branch: facts.branch.clone(),
        status: header.status,
        status_label: header.status_label,
        started: facts.started.map(|millis| millis as f64),
        duration: header.duration,
        tokens: header.usage_label,
        cost: header.cost_label,
        cost_notes: header.cost_notes,
        has_stopped_at_limit: header.has_stopped_at_limit,
        archived: header.archived,
        offline: header.offline,
        context: header.context_label,
        resume: header.resume,
        resume_lead: header.resume_lead,
        leads_to_agent: header.leads_to_agent,
        takes: header.takes,
        wants_hooks: header.wants_hooks,
        waiting_asks: viewer.session().asks.waiting().map(|placed| placed.ask.id.clone()).collect(),
        queue: header.queue,
        changes: Key::Changes.at(changes_rev),
        verdict: header.verdict,
        review: Key::Review.at(page.review_revision(changes_rev)),
    }
}
