//! Draws the foot of a card that has an ask.

use tooltrail_core::session::CallId;
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::cards::menu::{Form, MenuItem};

use crate::card_bodies::option_text;
use crate::folds::{Choice, FocusTarget, Fold};
use crate::layout::{Layout, focusable};
use crate::line::Line;
use crate::theme::{ACCENT, BOLD, DIM, GOOD, PLAIN};
use crate::wrap;

/// A row with a greater number cannot be chosen by pressing one key.
const MAX_SHORTCUT_NUMBER: usize = 9;

impl Layout<'_> {
    /// What the card's body leaves out of the ask, and on a screen, the menu that answers it.
    pub(crate) fn ask(&self, id: CallId, card: &Card) -> Vec<Line> {
        let Some(footer) = &card.footer else { return Vec::new() };
        let mut lines = Vec::new();
        for detail in footer.details.iter().flat_map(|text| text.lines()) {
            lines.extend(Line::new(detail, PLAIN).wrap_anywhere(self.options.width));
        }
        if let (Some(reader), Some(controls)) = (self.reader, card.controls()) {
            let form = reader.forms.get(&controls.ask).cloned().unwrap_or_default();
            lines.extend(self.menu(id, card, &controls.ask, &form));
        }
        lines
    }

    fn menu(&self, id: CallId, card: &Card, ask: &str, form: &Form) -> Vec<Line> {
        let mut lines = Vec::new();
        match form.question(card) {
            Some(question) => {
                if let Some(position) = &question.position {
                    lines.push(Line::new(position, DIM));
                }
                lines.extend(wrap::prose(&question.text, BOLD, self.options.width));
            }
            None => lines.push(Line::default()),
        }
        // A key means the same for every ask, so 1 is left unused if there is no plain approval.
        let skips_approval = form.question(card).is_none()
            && card.controls().is_some_and(|controls| !controls.has_plain_approval);
        let first_index = usize::from(skips_approval);
        for (index, item) in (first_index..).zip(form.menu(card, self.viewer.words)) {
            let mut rows = self.menu_item(index + 1, &item);
            if let Some(first) = rows.first_mut() {
                let choice = Choice { card: id, index, ask: ask.to_owned(), pick: item.pick };
                first.tags.choice = Some(Box::new(choice));
            }
            lines.extend(focusable(FocusTarget::Choice(id, index), Fold::Fixed, rows));
        }
        lines
    }

    fn menu_item(&self, number: usize, item: &MenuItem) -> Vec<Line> {
        let number_style = if number <= MAX_SHORTCUT_NUMBER { ACCENT.bold() } else { DIM };
        let mut marker = Line::new(&format!("{number} "), number_style);
        match item.chosen {
            Some(true) => marker.push("● ", GOOD),
            Some(false) => marker.push("○ ", DIM),
            None => {}
        }
        let text = option_text(&item.label, PLAIN, item.description.as_deref());
        wrap::hang(&marker, text.wrap(self.options.inset(marker.width()).width))
    }
}
