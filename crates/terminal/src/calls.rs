//! Draws a group of calls: its summary line, and under it the cards.

use tooltrail_core::body::Body;
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::state::CallState;
use tooltrail_core::view::cards::{Card, CardBody};
use tooltrail_core::view::{CallView, Entry, EntryId, EntryKind, GroupItem, GroupView};

use crate::code::{self, Keep};
use crate::entries::{Layout, Lines};
use crate::folds::{FocusTarget, Fold};
use crate::line::Line;
use crate::theme::DIM;
use crate::{Options, cards, markdown, wrap};

/// The lines shown of what a sub-agent was asked.
const ASKED: usize = 3;

/// How a card looks until the reader says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// Open if it is a diff, has failed or runs.
    Usual,
    Open,
    /// Its one-line form, as in a sub-agent's list.
    Row,
}

impl Layout<'_> {
    pub(crate) fn group(&self, id: EntryId, group: &GroupView<'_>) -> Lines {
        let (inner, fold) = (self.inset(2), self.fold(FocusTarget::Entry(id), false));
        let (is_open, is_alone) = (fold != Fold::Closed, group.calls().next().is_none());
        let mut cards = Vec::new();
        for (block, item) in (id.block..).zip(&group.items) {
            match *item {
                GroupItem::Thinking { text, live } if is_open => cards.extend(inner.thinking(
                    FocusTarget::Thinking(id.thread, block),
                    text,
                    live,
                    is_alone,
                )?),
                // What the agent is asking stays in view when its group is folded.
                GroupItem::Call(call) if is_open || self.viewer.is_asking(call) => {
                    cards.extend(inner.call(call, Start::Usual)?)
                }
                GroupItem::Thinking { .. } | GroupItem::Call(_) => {}
            }
        }
        let head = FocusTarget::Entry(id)
            .heading(fold, vec![self.summary_row(&group.summary.label, group, is_open)]);
        Ok([head, wrap::indent(cards)].concat())
    }

    /// The thinking of a page session.
    pub(crate) fn thoughts(&self, id: EntryId, group: &GroupView<'_>) -> Lines {
        let each = (id.block..).zip(&group.items).map(|(block, item)| match *item {
            GroupItem::Thinking { text, live } => {
                self.thinking(FocusTarget::Thinking(id.thread, block), text, live, false)
            }
            GroupItem::Call(_) => Ok(Vec::new()),
        });
        Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Hidden thinking has nothing to show, and thinking that is alone already has a header.
    fn thinking(&self, stop: FocusTarget, text: &Body, live: bool, is_alone: bool) -> Lines {
        let (card, fold) =
            (self.viewer.thinking_card(text, live, self.store)?, self.fold(stop, is_alone));
        let options = Options { whole: fold == Fold::Whole, ..self.options };
        let body = cards::body(&card, self.viewer.words, options);
        Ok(stop.heading(
            fold,
            match fold {
                _ if body.is_empty() => body,
                Fold::Closed => cards::closed(&card, &card.row, options.width),
                Fold::Fixed | Fold::Open | Fold::Whole if is_alone => body,
                Fold::Fixed | Fold::Open | Fold::Whole => {
                    cards::lines(&card, self.viewer.words, options)
                }
            },
        ))
    }

    pub(crate) fn call(&self, call: CallView, start: Start) -> Lines {
        let mut lines = Vec::new();
        for shown in self.viewer.calls_to_show(call) {
            lines.extend(self.card(shown, start)?);
        }
        Ok(lines)
    }

    fn card(&self, call: CallView, start: Start) -> Lines {
        let (stop, words) = (FocusTarget::Call(call.id), self.viewer.words);
        let card = self.viewer.card(call, self.store)?;
        let fold = match start {
            // What is being approved is shown whole.
            _ if call.state == CallState::Waiting && self.reader.is_some() => Fold::Whole,
            _ if call.state == CallState::Waiting => Fold::Open,
            Start::Row => self.chosen(stop).unwrap_or(Fold::Closed),
            Start::Usual | Start::Open => self.fold(stop, card.starts_open || start == Start::Open),
        };
        let inside = Self {
            options: Options { whole: fold == Fold::Whole, ..self.options.inset(2) },
            ..*self
        };
        let is_script = self.viewer.session().call(call.id).tool == Tool::Script;
        let shows_work = !is_script
            && (fold != Fold::Closed || self.reader.is_none() || self.viewer.is_asking(call));
        let nested = if shows_work { self.viewer.nested(call) } else { Vec::new() };
        let mut lines = match (fold, start, self.reader) {
            (Fold::Closed, Start::Row, None) => [
                vec![cards::header(&card, &card.row, self.options.width)],
                wrap::indent(cards::reason(&card, words, inside.options)),
            ]
            .concat(),
            (Fold::Closed, Start::Row, Some(_)) => {
                vec![cards::header(&card, &card.row, self.options.width)]
            }
            (Fold::Closed, ..) => cards::closed(&card, &card.head, self.options.width),
            (.., None) => cards::lines(&card, words, self.options),
            (.., Some(reader)) => self.panel(call, card.clone(), inside.options.whole, reader.now),
        };
        if fold != Fold::Closed || self.reader.is_none() {
            lines.extend(wrap::indent(
                [inside.images(&card.images), inside.ask(call.id, &card)].concat(),
            ));
        }
        lines[0].tags.pulses = matches!(call.state, CallState::Running | CallState::Streaming);
        let mut lines = stop.heading(fold, lines);
        if fold != Fold::Closed && self.reader.is_some() && nested.is_empty() {
            lines.iter_mut().for_each(|line| line.tags.panel = self.options.width);
        }
        lines.splice(1..1, wrap::indent(wrap::bar(self.inset(4).work(&nested)?)));
        Ok(lines)
    }

    /// An open card on a screen, which also has its state in words, all its output, and its time at the foot.
    fn panel(&self, call: CallView, mut card: Card, whole: bool, now: i64) -> Vec<Line> {
        let words = self.viewer.words;
        let state = match card.state {
            CallState::Streaming => "terminal.queued",
            CallState::Running => "terminal.running",
            CallState::Success => "terminal.done",
            CallState::Error => "terminal.error",
            CallState::Waiting | CallState::Cancelled | CallState::Interrupted => "",
        };
        card.status = card.status.or_else(|| words.find(state, &[]));
        // A menu shows the questions one by one.
        if let (true, CardBody::Question { questions, .. }) =
            (card.controls().is_some(), &mut card.body)
        {
            questions.clear();
        }
        if let CardBody::Generic { output } = &mut card.body {
            card.body = CardBody::Mcp { output: std::mem::take(output), is_json: false };
        }
        let started = self
            .viewer
            .session()
            .call(call.id)
            .started
            .filter(|_| call.state == CallState::Running);
        let elapsed =
            started.and_then(|started| words.duration(u64::try_from(now - started).ok()?));
        let time = elapsed
            .map(|time| words.named("terminal.elapsed", &time))
            .or(card.duration.take().map(|time| words.named("terminal.took", &time)));
        let mut lines = cards::lines(&card, words, Options { whole, ..self.options });
        lines.extend(time.map(|time| Line::new(&format!("  {time}"), DIM)));
        lines
    }

    /// A sub-agent's entries, with a row for each call.
    fn work(&self, entries: &[Entry<'_>]) -> Lines {
        let mut lines = Vec::new();
        for entry in entries {
            let stop = FocusTarget::Entry(entry.id);
            match &entry.kind {
                EntryKind::Prompt { text, .. } => {
                    let fold =
                        self.chosen(stop).filter(|fold| *fold == Fold::Whole).unwrap_or(Fold::Open);
                    let options = Options { whole: fold == Fold::Whole, ..self.options.inset(2) };
                    let asked = code::output(
                        text,
                        Keep::First(options.keep(ASKED)),
                        DIM,
                        self.viewer.words,
                        options.width,
                    );
                    lines.extend(stop.heading(fold, wrap::hang(&Line::new("› ", DIM), asked)));
                }
                EntryKind::Reply(text) => {
                    lines.extend(stop.heading(Fold::Fixed, markdown::lines(text, self.options)))
                }
                EntryKind::Group(group) => {
                    for call in group.calls() {
                        lines.extend(self.call(call, Start::Row)?);
                    }
                }
                EntryKind::Browser(group, page) => lines.extend(self.page(entry.id, group, page)?),
                EntryKind::Files(files) => lines.extend(self.files(entry.id, files)?),
                EntryKind::Notice(notice) => lines.extend(self.notice(stop, notice)?),
            }
        }
        Ok(lines)
    }
}
