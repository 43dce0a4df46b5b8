//! Draws a page session.

use tooltrail_core::state::CallState;
use tooltrail_core::view::{BrowserView, EntryId, GroupView, StepState, StepView};

use crate::calls::Start;
use crate::code::{self, Keep};
use crate::entries::{Layout, Lines};
use crate::folds::{FocusTarget, Fold};
use crate::line::Line;
use crate::theme::{ACCENT, BAD, DIM, PLAIN};
use crate::wrap;

const ERROR_LINES: usize = 6;

impl Layout<'_> {
    /// One line, or while it is live or unfolded, a row for each step too.
    pub(crate) fn page(&self, id: EntryId, group: &GroupView<'_>, page: &BrowserView) -> Lines {
        let (inner, fold) = (self.inset(2), self.fold(FocusTarget::Entry(id), group.live));
        let (is_open, words, width) =
            (fold != Fold::Closed, self.viewer.words, inner.options.width);
        let (mut lines, digits) = (Vec::new(), page.steps.len().to_string().len());
        let mut has_shown_error = false;
        for (index, each) in page.steps.iter().enumerate().filter(|_| is_open) {
            let row =
                step(each, (!group.live).then(|| format!("{:>digits$} ", index + 1))).clip(width);
            let stop = FocusTarget::Step(each.call.id, index);
            let is_last = page.steps.get(index + 1).is_none_or(|next| next.call.id != each.call.id);
            let is_revealed = [Some(stop), is_last.then_some(FocusTarget::Call(each.call.id))]
                .into_iter()
                .flatten()
                .find_map(|stop| self.chosen(stop))
                .is_some_and(|fold| fold != Fold::Closed);
            lines.extend(
                stop.heading(if is_revealed { Fold::Open } else { Fold::Closed }, vec![row]),
            );
            if is_revealed && each.call.state != CallState::Waiting {
                lines.extend(wrap::indent(self.inset(4).call(each.call, Start::Open)?));
                has_shown_error |= each.state == StepState::Error;
            }
        }
        if is_open && !has_shown_error {
            let text = self.viewer.browser_error(page, self.store)?;
            lines.extend(code::output(&text, Keep::First(ERROR_LINES), BAD, words, width));
        }
        for read in
            page.reads.iter().filter(|_| is_open && (self.reader.is_some() || self.options.expand))
        {
            lines.extend(inner.call(*read, Start::Row)?);
        }
        if is_open && self.reader.is_some() {
            lines.extend(inner.thoughts(id, group)?);
        }
        for call in group.calls().filter(|call| call.state == CallState::Waiting) {
            lines.extend(inner.call(call, Start::Open)?);
        }
        let label =
            page.address.iter().fold(page.line(), |label, address| format!("{label} · {address}"));
        let head =
            FocusTarget::Entry(id).heading(fold, vec![self.summary_row(&label, group, is_open)]);
        Ok([head, wrap::indent(lines)].concat())
    }
}

/// Once its session has settled, a step has its `number`.
fn step(step: &StepView, number: Option<String>) -> Line {
    let (mark, style, target) = match step.state {
        StepState::Active => ("◈ ", ACCENT, PLAIN),
        StepState::Complete => ("✓ ", DIM, PLAIN),
        StepState::Error => ("✗ ", BAD, BAD),
        StepState::Aborted => ("■ ", DIM, DIM),
    };
    let mark = if number.is_some() && step.state == StepState::Complete { "" } else { mark };
    let mut line =
        Line::new(&number.unwrap_or_default(), DIM).with(mark, style).with(&step.said.verb, style);
    for (part, style) in [(&step.said.target, target), (&step.said.value, DIM)] {
        line.push(&part.as_ref().map(|text| format!(" {text}")).unwrap_or_default(), style);
    }
    line
}
