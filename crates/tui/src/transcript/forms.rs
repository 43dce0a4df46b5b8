//! Finds the menu row that a key or a click means, and passes it to the ask's form.
//!
//! The core's `Form` decides what a row does, and when there is an answer.

use std::time::Instant;

use tooltrail_core::ask::{Answer, Refusal, refusal_text};
use tooltrail_core::view::cards::Card;
use tooltrail_core::words::Words;
use tooltrail_runtime::Logged as _;
use tooltrail_terminal::folds::{Choice, FocusTarget};

use super::menus::Menus;
use super::pane::TranscriptPane;

pub enum FormInput<'a> {
    /// The user has chosen the row.
    Picked,
    /// The user has chosen a row that asks for text, and has typed this.
    Typed(&'a str),
}

pub enum AnswerError {
    NoAskOnScreen,
    /// Several asks are on screen, and the cursor is on none of them.
    UnclearWhichAsk,
    AskClosed,
    /// A reply does not fit its field. The text says which and why.
    Misfit(String),
}

impl AnswerError {
    pub fn text(self, words: &Words) -> String {
        match self {
            Self::NoAskOnScreen => words.say("terminal.no-ask"),
            Self::UnclearWhichAsk => words.say("terminal.which-ask"),
            Self::AskClosed => refusal_text(Refusal::AskClosed, words),
            Self::Misfit(text) => text,
        }
    }
}

impl TranscriptPane {
    pub fn shows_menu(&self) -> bool {
        self.menus.ask_count() > 0
    }

    pub fn choice_at_cursor(&self) -> Option<Choice> {
        let Some(FocusTarget::Choice(card, index)) = self.viewport.cursor else { return None };
        self.menus.find(Instant::now(), |_, choice| choice.card == card && choice.index == index)
    }

    pub fn choice_at_line(&self, y: usize) -> Option<Choice> {
        self.menus.find(Instant::now(), |choice_y, _| choice_y == y)
    }

    /// The row with this index in the only menu on screen, or else in the one that the cursor is on.
    pub fn choice_with_index(&self, index: usize) -> Result<Option<Choice>, AnswerError> {
        let required_card = match (self.menus.ask_count(), self.viewport.cursor) {
            (0, _) => return Err(AnswerError::NoAskOnScreen),
            (1, _) => None,
            (_, Some(FocusTarget::Call(card) | FocusTarget::Choice(card, _))) => Some(card),
            _ => return Err(AnswerError::UnclearWhichAsk),
        };
        Ok(self.menus.find(Instant::now(), |_, choice| {
            choice.index == index && required_card.is_none_or(|card| card == choice.card)
        }))
    }

    /// Returns the answer to the choice's ask, once there is one.
    pub fn fill_form(
        &mut self,
        choice: &Choice,
        input: FormInput<'_>,
    ) -> Result<Option<Answer>, AnswerError> {
        let card = self.card_with_open_ask(choice).ok_or(AnswerError::AskClosed)?;
        self.rows.forget(|row| self.shown_rows.contains(&row));
        let form = self.rows.options.view_state.forms.entry(choice.ask.clone()).or_default();
        let question_before = form.at;
        let answer = match input {
            FormInput::Picked => form.take(choice.pick.clone(), &card),
            FormInput::Typed(text) => form.write(text, &card),
        };
        // What is wrong with a typed text is shown beside it, in the menu.
        if let FormInput::Picked = input
            && let Some(problem) = form.problem(Words::of(self.rows.options.lang))
        {
            return Err(AnswerError::Misfit(problem));
        }
        if form.at != question_before || answer.is_some() {
            // The menu counts as new, so that a key or a click that comes twice acts once.
            self.menus = Menus::default();
        }
        Ok(answer)
    }

    /// What has been typed for the current question of the choice's ask, or else its default.
    pub fn typed_reply(&self, choice: &Choice) -> String {
        let Some(card) = self.card_with_open_ask(choice) else { return String::new() };
        let form = self.rows.options.view_state.forms.get(&choice.ask).cloned();
        form.unwrap_or_default().reply(&card).text
    }

    /// Returns `None` if the choice's card no longer has the ask that the choice was drawn for.
    fn card_with_open_ask(&self, choice: &Choice) -> Option<Card> {
        let card = self.read(|session| {
            let viewer = session.viewer(self.rows.options.lang);
            viewer.card(viewer.call(choice.card)?, session.bodies()).or_debug("build an ask's card")
        })?;
        let has_same_ask = card.controls()?.ask == choice.ask;
        has_same_ask.then_some(card)
    }
}
