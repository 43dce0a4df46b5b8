//! Draws a browser session.

use tooltrail_core::state::CallState;
use tooltrail_core::view::{BrowserView, EntryId, GroupItem, GroupView, StepState, StepView};

use crate::calls::InitialLook;
use crate::code::{self, Keep};
use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::{ACCENT, BAD, DIM, PLAIN};
use crate::wrap;

const MAX_ERROR_LINES: usize = 6;

impl Layout<'_> {
    /// One line, and while the session is live or unfolded, a row for each step too.
    pub(crate) fn browser_session(
        &self,
        id: EntryId,
        group: &GroupView<'_>,
        browser: &BrowserView,
    ) -> Lines {
        let inner = self.inset(2);
        let fold = self.fold(FocusTarget::Entry(id), group.live);
        let is_open = fold != Fold::Closed;
        let mut content = Vec::new();
        if is_open {
            content.extend(inner.steps_and_error(browser)?);
            content.extend(inner.reads_and_thinking(id, group, browser)?);
        }
        // What the agent is asking stays in view when the session is folded.
        for call in group.calls().filter(|call| call.state == CallState::Waiting) {
            content.extend(inner.call(call, InitialLook::Open)?);
        }
        let summary = self.summary_row(&browser.line_with_address(), group, is_open);
        let mut lines = focusable(FocusTarget::Entry(id), fold, vec![summary]);
        lines.extend(wrap::indent(content));
        Ok(lines)
    }

    /// Each step, with its call's card if the reader has opened it, and then why the last call failed.
    fn steps_and_error(&self, browser: &BrowserView) -> Lines {
        let width = self.options.width;
        let mut lines = Vec::new();
        let mut has_shown_error = false;
        for (index, step) in browser.steps.iter().enumerate() {
            let row = step_row(step).clip(width);
            let is_open = self.is_step_open(&browser.steps, index);
            let fold = if is_open { Fold::Open } else { Fold::Closed };
            lines.extend(focusable(FocusTarget::Step(step.call.id, index), fold, vec![row]));
            // The card of a call that waits is shown at the end of the session.
            if is_open && step.call.state != CallState::Waiting {
                lines.extend(wrap::indent(self.inset(2).call(step.call, InitialLook::Open)?));
                has_shown_error |= step.state == StepState::Error;
            }
        }
        if !has_shown_error {
            let error = self.viewer.browser_error(browser, self.store)?;
            lines.extend(code::output(
                &error,
                Keep::First(MAX_ERROR_LINES),
                BAD,
                self.viewer.words,
                width,
            ));
        }
        Ok(lines)
    }

    /// A call that is opened by other means, as by a search, opens under the last of its steps.
    fn is_step_open(&self, steps: &[StepView], index: usize) -> bool {
        let call = steps[index].call.id;
        let is_last_of_call = steps.get(index + 1).is_none_or(|next| next.call.id != call);
        let mut fold = self.chosen_fold(FocusTarget::Step(call, index));
        if fold.is_none() && is_last_of_call {
            fold = self.chosen_fold(FocusTarget::Call(call));
        }
        fold.is_some_and(|fold| fold != Fold::Closed)
    }

    /// A printout has the reads only if it is expanded, and never has the thinking.
    fn reads_and_thinking(
        &self,
        id: EntryId,
        group: &GroupView<'_>,
        browser: &BrowserView,
    ) -> Lines {
        let mut lines = Vec::new();
        if !self.is_printout() || self.options.expand {
            for &read in &browser.reads {
                lines.extend(self.call(read, InitialLook::Row)?);
            }
        }
        if !self.is_printout() {
            for (block, item) in (id.block..).zip(&group.items) {
                if let GroupItem::Thinking { text, live } = *item {
                    lines.extend(self.thinking(
                        FocusTarget::Thinking(id.thread, block),
                        text,
                        live,
                        false,
                    )?);
                }
            }
        }
        Ok(lines)
    }
}

fn step_row(step: &StepView) -> Line {
    let mark = match step.state {
        StepState::Active => "◈ ",
        StepState::Complete => "✓ ",
        StepState::Error => "✗ ",
        StepState::Aborted => "■ ",
    };
    let verb_style = match step.state {
        StepState::Active => ACCENT,
        StepState::Error => BAD,
        StepState::Complete | StepState::Aborted => DIM,
    };
    let target_style = match step.state {
        StepState::Active | StepState::Complete => PLAIN,
        StepState::Error => BAD,
        StepState::Aborted => DIM,
    };
    let mut line = Line::new(mark, verb_style);
    line.push(&step.said.verb, verb_style);
    if let Some(target) = &step.said.target {
        line.push(&format!(" {target}"), target_style);
    }
    if let Some(value) = &step.said.value {
        line.push(&format!(" {value}"), DIM);
    }
    if let Some(ending) = &step.said.ending {
        line.push(&format!(" {ending}"), target_style);
    }
    line
}
