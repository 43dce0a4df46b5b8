//! Draws a group: its summary line, and under it the cards of its calls and its thinking.

use tooltrail_core::body::Body;
use tooltrail_core::view::review::{Fact, Tone};
use tooltrail_core::view::{EntryId, GroupItem, GroupView};

use crate::calls::InitialLook;
use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::{self, ACCENT, BAD, DIM, WARN};
use crate::{card_bodies, cards, diff, wrap};

const MARK_WIDTH: usize = 2;
const MIN_LABEL_WIDTH: usize = 16;

impl Layout<'_> {
    pub(crate) fn group(&self, id: EntryId, group: &GroupView<'_>) -> Lines {
        let inner = self.inset(2);
        let fold = self.fold(FocusTarget::Entry(id), false);
        let is_open = fold != Fold::Closed;
        let is_only_thinking = group.calls().next().is_none();
        let mut cards = Vec::new();
        for (block, item) in (id.block..).zip(&group.items) {
            match *item {
                GroupItem::Thinking { text, live } if is_open => {
                    let target = FocusTarget::Thinking(id.thread, block);
                    cards.extend(inner.thinking(target, text, live, is_only_thinking)?);
                }
                // What the agent is asking stays in view when its group is folded.
                GroupItem::Call(call) if is_open || self.viewer.is_asking(call) => {
                    cards.extend(inner.call(call, InitialLook::AsCardSays)?);
                }
                GroupItem::Thinking { .. } | GroupItem::Call(_) => {}
            }
        }
        let summary = self.summary_row(&group.summary.label, group, is_open);
        let mut lines = focusable(FocusTarget::Entry(id), fold, vec![summary]);
        lines.extend(wrap::indent(cards));
        Ok(lines)
    }

    /// The label with the group's notes and counts. If they do not all fit, the label is cut. Before
    /// it gets too short, notes on what its commands achieved are left out, but never a failure.
    pub(crate) fn summary_row(&self, label: &str, group: &GroupView<'_>, is_open: bool) -> Line {
        let label_width = Line::new(label, DIM).width().min(MIN_LABEL_WIDTH) + MARK_WIDTH;
        let mut achieved = group.notes.as_slice();
        let mut notes = self.summary_notes(group, achieved);
        while label_width + notes.width() > self.options.width
            && let Some((last, rest)) = achieved.split_last()
            && last.tone != Tone::Bad
        {
            achieved = rest;
            notes = self.summary_notes(group, achieved);
        }
        let mark_style = match group.wait {
            Some(_) => WARN,
            None if group.live => ACCENT,
            None => DIM,
        };
        let mark = Line::new(if is_open { "▾ " } else { "▸ " }, mark_style);
        let mut row = mark.with(label, DIM).before(&notes, self.options.width);
        row.tags.counts_seconds = group.wait.is_some_and(|wait| wait.since.is_some());
        row
    }

    /// All that follows the label. `achieved` is those of the group's notes that are shown.
    fn summary_notes(&self, group: &GroupView<'_>, achieved: &[Fact]) -> Line {
        let mut notes = Vec::new();
        notes.extend(group.failure_note.as_ref().map(|note| (note, BAD)));
        notes.extend(achieved.iter().map(|note| (&note.text, theme::tone(note.tone, DIM))));
        notes.extend(group.tag.as_ref().map(|note| (note, WARN)));
        notes.extend(group.verdict.as_ref().map(|note| (note, DIM)));
        let mut line = self.wait_note(group.wait);
        for (note, style) in notes {
            line.push(" · ", DIM);
            line.push(note, style);
        }
        line.append(&diff::badge("  ", group.summary.counts));
        line
    }

    /// In a group that is only thinking, the summary line serves as the header, so the thinking
    /// starts open and has none of its own.
    pub(crate) fn thinking(
        &self,
        target: FocusTarget,
        text: &Body,
        is_live: bool,
        is_only_thinking: bool,
    ) -> Lines {
        let words = self.viewer.words;
        let card = self.viewer.thinking_card(text, is_live, self.store)?;
        let fold = self.fold(target, is_only_thinking);
        let options = self.within(fold).options;
        let body = card_bodies::lines(&card, words, options);
        // A model may hide its thinking, which leaves nothing to show.
        if body.is_empty() {
            return Ok(Vec::new());
        }
        let lines = if fold == Fold::Closed {
            cards::closed(&card, &card.row, options.width)
        } else if is_only_thinking {
            body
        } else {
            cards::open(&card, words, options)
        };
        Ok(focusable(target, fold, lines))
    }
}
