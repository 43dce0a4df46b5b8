//! Decides whether a card that can be approved shows the passwords that were typed into pages.
//!
//! Invariant: nobody approves what they cannot see. An agent may have typed any text into a password
//! field, a whole command included. So a call that uses such a text shows it while it can be approved.
//! Where it must stay hidden, the call can only be rejected.

use super::Card;
use crate::ask::AskStage;
use crate::body::{BodyStore, Stale};
use crate::secrets::MASK;
use crate::state::CallState;
use crate::view::{CallView, Viewer};
use crate::words::Words;

impl Viewer<'_> {
    /// True if the call can be approved, and a password is hidden in its input other than as the
    /// value that it types into a password field.
    pub(super) fn needs_passwords_to_approve(
        &self,
        view: CallView,
        store: &dyn BodyStore,
    ) -> Result<bool, Stale> {
        let is_open = view.state == CallState::Waiting
            && self
                .session
                .asks
                .of(view.id)
                .is_some_and(|placed| placed.ask.stage == AskStage::Open);
        if !is_open {
            return Ok(false);
        }
        let call = self.session.call(view.id);
        let masks_shown = call.input.text(store)?.matches(MASK).count();
        let masks_given = call.input.unconcealed().text(store)?.matches(MASK).count();
        let steps = call.browser.iter().flat_map(|browser_call| &browser_call.steps);
        let typed = steps.filter(|step| step.value.as_deref() == Some(MASK)).count();
        Ok(masks_shown > masks_given + typed)
    }
}

/// Takes away every way to approve a card, and says why.
pub fn withhold_approval(card: &mut Card, words: &Words) {
    let Some(footer) = &mut card.footer else { return };
    if let Some(controls) = &mut footer.controls {
        controls.has_plain_approval = false;
        controls.options.clear();
        footer.details.push(words.say("card.hides-password"));
    }
}
