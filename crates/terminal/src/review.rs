//! Draws a review: its verdict, and its facts under aligned headings.

use tooltrail_core::view::review::{Fact, Review, ReviewLine, Section, Tone, VerdictChip};

use crate::layout::Layout;
use crate::line::Line;
use crate::theme::{self, BOLD, DIM, PLAIN};
use crate::wrap;

const HEADING_GAP: usize = 2;
/// With less room than this beside the headings, each heading has a line of its own.
const MIN_WIDTH_BESIDE_HEADINGS: usize = 36;

impl Layout<'_> {
    /// The whole session's review, under its title and its verdict.
    pub fn session_review(&self, review: &Review) -> Vec<Line> {
        let width = self.options.width;
        let mut lines = vec![Line::new(&self.viewer.header().title, BOLD)];
        lines.extend(review.verdict.as_ref().map(verdict_line));
        lines.push(Line::default());
        if review.sections.is_empty() {
            lines.extend(wrap::prose(&self.viewer.words.say("review-command.empty"), DIM, width));
        }
        lines.extend(self.review_sections(&review.sections));
        self.clipped(lines)
    }

    pub(crate) fn review_sections(&self, sections: &[Section]) -> Vec<Line> {
        let heading_of = |section: &Section| Line::new(&section.heading, DIM);
        let widest = sections.iter().map(|section| heading_of(section).width()).max();
        let column = widest.unwrap_or(0) + HEADING_GAP;
        let is_narrow = self.options.inset(column).width < MIN_WIDTH_BESIDE_HEADINGS;
        let width = self.options.inset(if is_narrow { 2 } else { column }).width;
        let mut lines = Vec::new();
        for section in sections {
            let rows = section.lines.iter().flat_map(|line| facts_line(line).wrap(width)).collect();
            if is_narrow {
                lines.push(heading_of(section));
                lines.extend(wrap::indent(rows));
            } else {
                lines.extend(wrap::hang(&heading_of(section).padded(column), rows));
            }
        }
        lines
    }
}

/// `✗ Checks failed`.
fn verdict_line(chip: &VerdictChip) -> Line {
    let style = theme::tone(chip.tone, PLAIN);
    Line::new(theme::verdict_mark(chip.verdict), style).with(&chip.label, style)
}

fn facts_line(facts: &ReviewLine) -> Line {
    let mut line = Line::default();
    for Fact { text, tone, is_code, .. } in facts {
        let is_plain_code = *is_code && *tone == Tone::Plain;
        line.push(text, if is_plain_code { theme::ACCENT } else { theme::tone(*tone, PLAIN) });
    }
    line
}
