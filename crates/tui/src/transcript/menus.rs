//! The asks' menus that are on screen.
//!
//! Invariant: a key acts on a row as it was last drawn, and only once that ask has been on screen
//! for a moment. So a key that was meant for one ask cannot answer the next.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tooltrail_core::session::CallId;
use tooltrail_terminal::Line;
use tooltrail_terminal::folds::{Choice, FocusTarget, Heading};

const TIME_ON_SCREEN_BEFORE_ANSWERING: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Menus {
    drawn: Vec<DrawnChoice>,
    /// When each ask came on screen, by its id.
    shown_since: HashMap<String, Instant>,
    /// The cards whose first line is on screen.
    cards_with_start: Vec<CallId>,
}

struct DrawnChoice {
    /// Its line in the pane.
    y: usize,
    choice: Choice,
}

impl Menus {
    /// Takes the menus from the lines that are being drawn.
    pub fn update<'a>(&mut self, lines: impl Iterator<Item = &'a Line>, now: Instant) {
        let earlier = std::mem::take(self).shown_since;
        for (y, line) in lines.enumerate() {
            if let Some(Heading { stop: FocusTarget::Call(card), .. }) = line.tags.stop {
                self.cards_with_start.push(card);
            }
            if let Some(choice) = line.tags.choice.as_deref() {
                let since = earlier.get(&choice.ask).copied().unwrap_or(now);
                self.shown_since.insert(choice.ask.clone(), since);
                self.drawn.push(DrawnChoice { y, choice: choice.clone() });
            }
        }
    }

    /// True if a menu is on screen, and the start of what it answers is not.
    pub fn has_ask_that_begins_above(&self) -> bool {
        self.drawn.iter().any(|drawn| !self.cards_with_start.contains(&drawn.choice.card))
    }

    pub fn ask_count(&self) -> usize {
        self.shown_since.len()
    }

    /// The first choice that `is_meant`, given its line in the pane. Returns `None` if its ask has only
    /// just come on screen.
    pub fn find(&self, now: Instant, is_meant: impl Fn(usize, &Choice) -> bool) -> Option<Choice> {
        let drawn = self.drawn.iter().find(|drawn| is_meant(drawn.y, &drawn.choice))?;
        let since = self.shown_since.get(&drawn.choice.ask)?;
        if now.duration_since(*since) < TIME_ON_SCREEN_BEFORE_ANSWERING {
            return None;
        }
        Some(drawn.choice.clone())
    }
}

#[cfg(test)]
mod tests {
    use tooltrail_core::view::cards::menu::Pick;

    use super::*;

    fn menu_row(ask: &str) -> Line {
        let card = CallId { file: 0, index: 0 };
        let mut line = Line::default();
        line.tags.choice =
            Some(Box::new(Choice { card, index: 0, ask: ask.into(), pick: Pick::Skip }));
        line
    }

    #[test]
    fn an_ask_that_takes_the_place_of_another_takes_no_keys_at_first() {
        let start = Instant::now();
        let later = start + TIME_ON_SCREEN_BEFORE_ANSWERING;
        let mut menus = Menus::default();
        menus.update([menu_row("first")].iter(), start);
        assert!(menus.find(start, |_, _| true).is_none());
        menus.update([menu_row("first")].iter(), later);
        assert!(menus.find(later, |_, _| true).is_some());
        menus.update([menu_row("second")].iter(), later);
        assert!(menus.find(later, |_, _| true).is_none());
    }
}
