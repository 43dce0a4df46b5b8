//! Draws a group: its summary line, and under it the cards of its calls and its thinking.

use tooltrail_core::body::Body;
use tooltrail_core::view::{EntryId, GroupItem, GroupView};

use crate::calls::InitialLook;
use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::{ACCENT, BAD, DIM, WARN};
use crate::{card_bodies, cards, diff, wrap};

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

    /// The label with the group's notes and counts. If they do not all fit, the label is cut.
    pub(crate) fn summary_row(&self, label: &str, group: &GroupView<'_>, is_open: bool) -> Line {
        let mut notes = self.wait_note(group.wait);
        for (note, style) in [(&group.failure_note, BAD), (&group.tag, WARN), (&group.verdict, DIM)]
        {
            if let Some(note) = note {
                notes.push(" · ", DIM);
                notes.push(note, style);
            }
        }
        notes.append(&diff::badge("  ", group.summary.counts));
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
