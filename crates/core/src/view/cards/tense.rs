//! Gives a card's title the tense that fits its call's state.
//!
//! Invariant: a title is in the present only while the call is at work, and in the past only if
//! the work was done.

use crate::state::CallState;
use crate::summary::Form;
use crate::text;
use crate::words::Words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tense {
    /// `Editing a.rs`
    Present,
    /// `Edited a.rs`
    Past,
    /// `Failed to edit a.rs`
    Failed,
    /// `Edit a.rs`, for a call that waits or was stopped. The card's status says which.
    Base,
}

impl Tense {
    pub fn of(state: CallState) -> Self {
        match state {
            CallState::Streaming | CallState::Running => Self::Present,
            CallState::Success => Self::Past,
            CallState::Error => Self::Failed,
            CallState::Waiting | CallState::Cancelled | CallState::Interrupted => Self::Base,
        }
    }

    /// The attribute of a card's message that has the words for this tense.
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Present => "now",
            Self::Past => "done",
            Self::Failed | Self::Base => "base",
        }
    }

    /// The form of a summary's phrase for this tense. Returns `None` for the past.
    pub fn form(self) -> Option<Form> {
        match self {
            Self::Present => Some(Form::Present),
            Self::Past => None,
            Self::Failed | Self::Base => Some(Form::Base),
        }
    }

    /// The title that a card's message has in this tense.
    pub fn title(self, message: &str, words: &Words) -> String {
        self.title_from(&words.say(&format!("{message}.{}", self.attribute())), words)
    }

    /// Makes a title of a phrase whose verb has the form for this tense.
    pub fn title_from(self, phrase: &str, words: &Words) -> String {
        match self {
            Self::Failed => words.named("card.failed-to", phrase),
            Self::Present | Self::Past | Self::Base => text::capitalised(phrase),
        }
    }
}
