//! Draws the foot of a card that has an ask.

use tooltrail_core::model::session::CallId;
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::cards::menu::{Form, MenuItem};

use crate::entries::Layout;
use crate::folds::{Choice, FocusTarget, Fold};
use crate::line::Line;
use crate::theme::{ACCENT, BOLD, DIM, GOOD, PLAIN};
use crate::wrap;

impl Layout<'_> {
    /// The rest of what is asked, and for a reader, the answers to choose from.
    pub(crate) fn ask(&self, id: CallId, card: &Card) -> Vec<Line> {
        let Some(footer) = &card.footer else { return Vec::new() };
        let (width, details) =
            (self.options.width, footer.details.iter().flat_map(|text| text.lines()));
        let mut lines: Vec<Line> =
            details.flat_map(|text| Line::new(text, PLAIN).fold(width)).collect();
        let Some((reader, controls)) = self.reader.zip(card.controls()) else { return lines };
        let form: Form = reader.forms.get(&controls.ask).cloned().unwrap_or_default();
        match form.question(card) {
            Some(question) => {
                lines.extend(question.position.as_deref().map(|position| Line::new(position, DIM)));
                lines.extend(wrap::prose(&question.text, BOLD, width));
            }
            None => lines.push(Line::default()),
        }
        for (index, MenuItem { label, description, chosen, pick, .. }) in
            form.menu(card, self.viewer.words).into_iter().enumerate()
        {
            let key =
                Line::new(&format!("{} ", index + 1), if index < 9 { ACCENT.bold() } else { DIM });
            let key = match chosen {
                Some(true) => key.with("● ", GOOD),
                Some(false) => key.with("○ ", DIM),
                None => key,
            };
            let description = description.map(|text| format!(" · {}", text.replace('\n', " ")));
            let text = Line::new(&label, PLAIN).with(&description.unwrap_or_default(), DIM);
            let mut rows = wrap::hang(&key, text.wrap(self.options.inset(key.width()).width));
            if let Some(first) = rows.first_mut() {
                first.tags.choice =
                    Some(Box::new(Choice { card: id, index, ask: controls.ask.clone(), pick }));
            }
            lines.extend(FocusTarget::Choice(id, index).heading(Fold::Fixed, rows));
        }
        lines
    }
}
