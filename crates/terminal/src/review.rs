//! Draws a review: its verdict, and its facts under aligned headings.

use tooltrail_core::session::CallId;
use tooltrail_core::view::EntryId;
use tooltrail_core::view::review::{Fact, Review, Section, Tone, Topic};

use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, focusable};
use crate::line::Line;
use crate::theme::{self, ACCENT, BOLD, DIM, PLAIN};
use crate::{verdict, wrap};

const HEADING_GAP: usize = 2;
/// With less room than this beside the headings, each heading has a line of its own.
const MIN_WIDTH_BESIDE_HEADINGS: usize = 36;

impl Layout<'_> {
    /// The whole session's review, under its verdict. A printout has the session's title on top.
    pub fn session_review(&self, review: &Review) -> Vec<Line> {
        let words = self.viewer.words;
        let title =
            if self.is_printout() { self.viewer.header().title } else { words.say("page.review") };
        let mut lines = vec![Line::new(&title, BOLD)];
        lines.extend(review.verdict.as_ref().map(verdict::chip));
        lines.push(Line::default());
        if review.sections.is_empty() {
            lines.extend(wrap::prose(
                &words.say("page.nothing-to-review"),
                DIM,
                self.options.width,
            ));
        }
        lines.extend(self.review_sections(None, &review.sections));
        self.clipped(lines)
    }

    /// `entry` is the one that ends a turn, or `None` for the whole session's review.
    pub(crate) fn review_sections(
        &self,
        entry: Option<EntryId>,
        sections: &[Section],
    ) -> Vec<Line> {
        let heading_of = |section: &Section| Line::new(&section.heading, DIM);
        let widest = sections.iter().map(|section| heading_of(section).width()).max();
        let column = widest.unwrap_or(0) + HEADING_GAP;
        let is_narrow = self.options.inset(column).width < MIN_WIDTH_BESIDE_HEADINGS;
        let inner = self.inset(if is_narrow { 2 } else { column });
        let mut lines = Vec::new();
        for section in sections {
            let mut rows = Vec::new();
            for (index, facts) in section.lines.iter().enumerate() {
                rows.extend(inner.review_line(entry, section.topic, index, facts));
            }
            if is_narrow {
                lines.push(heading_of(section));
                lines.extend(wrap::indent(rows));
            } else {
                lines.extend(wrap::hang(&heading_of(section).padded(column), rows));
            }
        }
        lines
    }

    /// A line about one call leads to that call. One about several unfolds to a row for each.
    fn review_line(
        &self,
        entry: Option<EntryId>,
        topic: Topic,
        index: usize,
        facts: &[Fact],
    ) -> Vec<Line> {
        let mut line = Line::default();
        for fact in facts {
            line.append(&fact_text(fact));
        }
        let mut lines = line.wrap(self.options.width);
        let target = |call| FocusTarget::Facts { entry, topic, line: index, call };
        let by_call = texts_by_call(facts);
        match by_call.as_slice() {
            [] => lines,
            [(call, _)] => focusable(target(Some(*call)), Fold::Fixed, lines),
            _ => {
                let fold = self.chosen_fold(target(None)).unwrap_or(Fold::Closed);
                if fold != Fold::Closed {
                    for (call, text) in by_call {
                        let row = wrap::hang(
                            &Line::new("↳ ", DIM),
                            text.wrap(self.options.inset(2).width),
                        );
                        lines.extend(focusable(target(Some(call)), Fold::Fixed, row));
                    }
                }
                focusable(target(None), fold, lines)
            }
        }
    }
}

fn fact_text(fact: &Fact) -> Line {
    let is_plain_code = fact.is_code && fact.tone == Tone::Plain;
    Line::new(&fact.text, if is_plain_code { ACCENT } else { theme::tone(fact.tone, PLAIN) })
}

/// What a line says of each call, in the order of each call's last fact.
fn texts_by_call(facts: &[Fact]) -> Vec<(CallId, Line)> {
    let mut texts: Vec<(CallId, Line)> = Vec::new();
    for fact in facts {
        let Some(call) = fact.call else { continue };
        let mut text = match texts.iter().position(|(known, _)| *known == call) {
            Some(index) => texts.remove(index).1.with(" · ", DIM),
            None => Line::default(),
        };
        text.append(&fact_text(fact));
        texts.push((call, text));
    }
    texts
}
