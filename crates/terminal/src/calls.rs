//! Draws a call: its card, folded as the reader has chosen, with any sub-agent's work inside it.

use tooltrail_core::classify::tools::Tool;
use tooltrail_core::state::CallState;
use tooltrail_core::view::cards::{Card, CardBody};
use tooltrail_core::view::{CallView, Entry, EntryKind};

use crate::code::{self, Keep};
use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::DIM;
use crate::{cards, markdown, wrap};

const MAX_SUB_AGENT_PROMPT_LINES: usize = 3;

/// How a card looks until the reader folds or unfolds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InitialLook {
    /// Open if it is a diff, has failed or is running.
    AsCardSays,
    Open,
    /// Its one-line form, as in a sub-agent's list.
    Row,
}

impl<'s> Layout<'s> {
    /// The call's card, or for a script the cards that stand for it.
    pub(crate) fn call(&self, call: CallView, look: InitialLook) -> Lines {
        let mut lines = Vec::new();
        for shown in self.viewer.calls_to_show(call) {
            lines.extend(self.card(shown, look)?);
        }
        Ok(lines)
    }

    fn card(&self, call: CallView, look: InitialLook) -> Lines {
        let card = self.viewer.card(call, self.store)?;
        let fold = self.card_fold(call, &card, look);
        let is_open = fold != Fold::Closed;

        let mut lines = if !is_open {
            self.within(fold).closed_card(&card, look)
        } else if !self.is_printout() {
            self.within(fold).panel(call, card.clone())
        } else {
            cards::open(&card, self.viewer.words, self.options)
        };
        // Nobody can open a card in a printout, so even a closed one has these.
        if is_open || self.is_printout() {
            let inner = self.inset(2);
            lines.extend(wrap::indent(inner.images(&card.images)));
            lines.extend(wrap::indent(inner.ask(call.id, &card)));
        }
        lines[0].tags.pulses = matches!(card.state, CallState::Running | CallState::Streaming);
        let mut lines = focusable(FocusTarget::Call(call.id), fold, lines);

        let work = self.visible_work(call, is_open);
        if is_open && !self.is_printout() && work.is_empty() {
            for line in &mut lines {
                line.tags.panel = self.options.width;
            }
        }
        // The work goes between the card's header and its body.
        lines.splice(1..1, wrap::indent(wrap::bar(self.inset(4).work(&work)?)));
        Ok(lines)
    }

    fn card_fold(&self, call: CallView, card: &Card, look: InitialLook) -> Fold {
        // What is being approved cannot be folded, and on a screen none of it is cut.
        if call.state == CallState::Waiting {
            return if self.is_printout() { Fold::Open } else { Fold::Whole };
        }
        let target = FocusTarget::Call(call.id);
        match look {
            InitialLook::AsCardSays => self.fold(target, card.starts_open),
            InitialLook::Open => self.fold(target, true),
            InitialLook::Row => self.chosen_fold(target).unwrap_or(Fold::Closed),
        }
    }

    fn closed_card(&self, card: &Card, look: InitialLook) -> Vec<Line> {
        if look != InitialLook::Row {
            return cards::closed(card, &card.head, self.options.width);
        }
        let mut lines = vec![cards::header(card, &card.row, self.options.width)];
        if self.is_printout() {
            lines.extend(wrap::indent(cards::reason(
                card,
                self.viewer.words,
                self.options.inset(2),
            )));
        }
        lines
    }

    /// An open card on a screen. Unlike a printed one, it has its state in words, the output of any
    /// kind of tool, and its time at the foot.
    fn panel(&self, call: CallView, mut card: Card) -> Vec<Line> {
        let words = self.viewer.words;
        if card.status.is_none() {
            let ask_status = card.footer.as_ref().and_then(|footer| footer.status.clone());
            card.status = ask_status.or_else(|| state_key(card.state).map(|key| words.say(key)));
        }
        let has_menu = card.controls().is_some();
        match &mut card.body {
            // The menu shows the questions, one at a time.
            CardBody::Question { questions, .. } if has_menu => questions.clear(),
            CardBody::Generic { is_telling, .. } => *is_telling = true,
            _ => {}
        }
        let took = card.duration.take().map(|time| words.named("terminal.took", &time));
        let mut lines = cards::open(&card, words, self.options);
        if let Some(time) = self.elapsed_label(call).or(took) {
            lines.push(Line::new(&format!("  {time}"), DIM));
        }
        lines
    }

    /// How long a running call has taken so far.
    fn elapsed_label(&self, call: CallView) -> Option<String> {
        if call.state != CallState::Running || self.viewer.wait_of(call).is_some() {
            return None;
        }
        let words = self.viewer.words;
        let started = self.viewer.by_readers_clock(self.viewer.session().call(call.id).started?);
        let elapsed = words.duration(u64::try_from(self.now? - started).ok()?)?;
        Some(words.named("terminal.elapsed", &elapsed))
    }

    /// The entries to show inside a card. A script has none, because its calls are shown beside it.
    fn visible_work(&self, call: CallView, is_open: bool) -> Vec<Entry<'s>> {
        let is_script = self.viewer.session().call(call.id).tool == Tool::Script;
        if !is_script && (is_open || self.is_printout() || self.viewer.is_asking(call)) {
            self.viewer.nested(call)
        } else {
            Vec::new()
        }
    }

    /// A sub-agent's entries, with a row for each call.
    fn work(&self, entries: &[Entry<'_>]) -> Lines {
        let mut lines = Vec::new();
        for entry in entries {
            let target = FocusTarget::Entry(entry.id);
            match &entry.kind {
                EntryKind::Prompt { text, .. } => lines.extend(self.sub_agent_prompt(target, text)),
                EntryKind::Reply(text) => {
                    lines.extend(focusable(
                        target,
                        Fold::Fixed,
                        markdown::lines(text, self.options),
                    ));
                }
                EntryKind::Group(group) => {
                    for call in group.calls() {
                        lines.extend(self.call(call, InitialLook::Row)?);
                    }
                }
                EntryKind::Browser(group, browser) => {
                    lines.extend(self.browser_session(entry.id, group, browser)?)
                }
                EntryKind::Files(files) => lines.extend(self.files(entry.id, files)?),
                // Only the session's own turns have reviews.
                EntryKind::Review(_) => {}
                EntryKind::Notice(notice) => lines.extend(self.notice(target, notice)?),
            }
        }
        Ok(lines)
    }

    /// The prompt's first lines, or all of them. It cannot be closed.
    fn sub_agent_prompt(&self, target: FocusTarget, text: &str) -> Vec<Line> {
        let fold =
            if self.chosen_fold(target) == Some(Fold::Whole) { Fold::Whole } else { Fold::Open };
        let options = self.inset(2).within(fold).options;
        let keep = Keep::First(options.line_limit(MAX_SUB_AGENT_PROMPT_LINES));
        let lines = code::output(text, keep, DIM, self.viewer.words, options.width);
        focusable(target, fold, wrap::hang(&Line::new("› ", DIM), lines))
    }
}

/// The key of a state's word. For the states that have none, the card's status or title says it.
fn state_key(state: CallState) -> Option<&'static str> {
    match state {
        CallState::Streaming => Some("terminal.queued"),
        CallState::Running => Some("terminal.running"),
        CallState::Success => Some("terminal.done"),
        CallState::Error => Some("terminal.error"),
        CallState::Waiting | CallState::Cancelled | CallState::Interrupted => None,
    }
}
