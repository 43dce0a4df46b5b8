//! The menus on screen, and what a choice from one comes to.
//!
//! Invariant: a key acts on a row as it was last drawn, and only once that ask has been on screen
//! for a moment. So a key that was meant for one ask cannot fall on the next.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tooltrail_core::ask::Answer;
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::cards::menu::Form;
use tooltrail_terminal::Line;
use tooltrail_terminal::folds::{Choice, FocusTarget};

use super::Transcript;

const SETTLING: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Menus {
    /// Each with its row on screen.
    drawn: Vec<(usize, Choice)>,
    since: HashMap<String, Instant>,
}

impl Menus {
    pub fn note<'l>(&mut self, lines: impl Iterator<Item = &'l Line>) {
        self.drawn = lines
            .enumerate()
            .filter_map(|(y, line)| Some((y, *line.tags.choice.clone()?)))
            .collect();
        let since = |ask: &String| self.since.get(ask).copied().unwrap_or_else(Instant::now);
        self.since =
            self.drawn.iter().map(|(_, choice)| (choice.ask.clone(), since(&choice.ask))).collect();
    }

    pub fn is_empty(&self) -> bool {
        self.drawn.is_empty()
    }

    fn find(&self, is_meant: impl Fn(usize, &Choice) -> bool) -> Option<Choice> {
        let (_, choice) = self.drawn.iter().find(|(y, choice)| is_meant(*y, choice))?;
        (self.since.get(&choice.ask)?.elapsed() >= SETTLING).then(|| choice.clone())
    }

    pub fn at(&self, row: usize) -> Option<Choice> {
        self.find(|y, _| y == row)
    }
}

impl Transcript {
    pub fn choice_at_cursor(&self) -> Option<Choice> {
        self.menus.find(|_, choice| {
            self.port.cursor == Some(FocusTarget::Choice(choice.card, choice.index))
        })
    }

    /// The choice that a digit stands for. An error is the key of the words that say why there is none.
    pub fn numbered(&self, index: usize) -> Result<Option<Choice>, &'static str> {
        let card = match (self.menus.since.len(), self.port.cursor) {
            (0, _) => return Err("terminal.no-ask"),
            (1, _) => None,
            (_, Some(FocusTarget::Call(id) | FocusTarget::Choice(id, _))) => Some(id),
            _ => return Err("terminal.which-ask"),
        };
        Ok(self
            .menus
            .find(|_, choice| choice.index == index && card.is_none_or(|id| id == choice.card)))
    }

    /// Changes the form of the choice's ask, if that is still open. Returns the answer, once there is one.
    pub fn fill(
        &mut self,
        choice: &Choice,
        change: impl FnOnce(&mut Form, &Card) -> Option<Answer>,
    ) -> Result<Option<Answer>, &'static str> {
        let card = self.read(|tracked| {
            let viewer = tracked.viewer(self.rows.look.lang);
            viewer.card(viewer.call(choice.card)?, tracked.bodies()).ok()
        });
        let card = card
            .filter(|card| card.controls().is_some_and(|controls| controls.ask == choice.ask))
            .ok_or("approval.closed")?;
        self.rows.forget(|row| self.shown.contains(&row));
        Ok(change(self.rows.look.reader.forms.entry(choice.ask.clone()).or_default(), &card))
    }
}
