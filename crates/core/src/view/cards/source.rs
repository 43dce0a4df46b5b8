//! What every kind of card is made from.

use super::tense::Tense;
use super::{Card, CardBody, Head};
use crate::ask::{Answer, AskContent, AskStage};
use crate::body::BodyStore;
use crate::json::Json;
use crate::model::call::Call;
use crate::secrets::Secrets;
use crate::state::CallState;
use crate::summary::{self, Group, GroupCall};
use crate::view::{CallView, Viewer};
use crate::words::Words;

/// A call, with its bodies read and parsed.
pub struct CardSource<'a> {
    pub viewer: &'a Viewer<'a>,
    pub words: &'a Words,
    pub store: &'a dyn BodyStore,
    pub view: CallView,
    pub call: &'a Call,
    pub input: Json<'a>,
    /// The input as it was given, which need not be JSON.
    pub input_text: &'a str,
    pub output: String,
    /// The agent's structured result.
    pub detail: Json<'a>,
    /// True if the card shows the passwords that are hidden elsewhere, so that it can be approved.
    pub shows_passwords: bool,
}

impl CardSource<'_> {
    /// The answer that the call's ask was given in tooltrail.
    pub fn answer(&self) -> Option<&Answer> {
        match &self.viewer.session.asks.of(self.view.id)?.ask.stage {
            AskStage::Answered(answer, _) => Some(answer),
            AskStage::Open | AskStage::Observed | AskStage::Withdrawn => None,
        }
    }

    /// The ask's content, if this card was made from an ask and not from a call in the transcript.
    pub fn ask_content(&self) -> Option<&AskContent> {
        let placed = self.viewer.session.asks.of(self.view.id)?;
        (placed.call != Some(self.view.id)).then_some(&placed.ask.content)
    }

    /// The passwords to hide in a text that does not come from the transcript.
    pub fn hidden_passwords(&self) -> Secrets {
        if self.shows_passwords {
            return Secrets::default();
        }
        self.viewer.session.log(self.view.id.file).secrets.distinctive()
    }

    pub fn succeeded(&self) -> bool {
        self.view.state == CallState::Success
    }

    pub fn tense(&self) -> Tense {
        Tense::of(self.view.state)
    }

    /// The message in the tense that fits the call's state.
    pub fn in_tense(&self, message: &str) -> String {
        self.tense().title(message, self.words)
    }

    /// The call's own summary line, so that a card and the line above it use the same verb.
    pub fn summary_line(&self) -> String {
        let acts = &self.call.acts;
        let tense = self.tense();
        if let Some(form) = tense.form() {
            return tense.title_from(&summary::of_acts(acts, form, self.words), self.words);
        }
        let calls = vec![GroupCall { acts, state: CallState::Success, is_rejected: false }];
        Group { calls, ..Group::default() }.summary(self.words).label
    }

    /// The output of a call that succeeded. It is empty for any other, whose output is a reason.
    pub fn result(&self) -> &str {
        if self.succeeded() { &self.output } else { "" }
    }

    /// A card that gives the output as its reason, if the call failed or was rejected.
    pub fn card(&self, head: Head, body: CardBody) -> Card {
        let mut card = Card::new(self.view.state, head, body);
        let output = self.output.trim();
        if matches!(card.state, CallState::Error | CallState::Cancelled) && !output.is_empty() {
            card.reason = Some(output.to_owned());
        }
        card
    }
}
