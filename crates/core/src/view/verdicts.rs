//! What became of an ask, and the cards of those that wait outside the transcript.
//!
//! Invariant: the agent has the last word. Its own prompt may have been answered a moment
//! sooner, so an answer from here is only told as far as the call's result bears it out.

use super::{CallView, Viewer};
use crate::ask::{Answer, AskStage, Surface};
use crate::model::asks::{ASKED, PlacedAsk};
use crate::state::{CallState, Ending};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Approved,
    Rejected,
    Answered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub decision: Decision,
    /// `None` is the agent's own prompt.
    pub place: Option<Surface>,
}

impl Viewer<'_> {
    /// `None` until that is known.
    pub fn verdict(&self, held: &PlacedAsk) -> Option<Verdict> {
        let ending = held.call.and_then(|id| self.session.call(id).ending());
        let (decision, place) = match (&held.ask.stage, ending) {
            (AskStage::Answered(Answer::Reject { .. }, _), None) if held.call.is_some() => {
                return None;
            }
            (AskStage::Answered(Answer::Reject { .. }, place), ending)
                if ending != Some(Ending::Success) =>
            {
                (Decision::Rejected, Some(*place))
            }
            // It was rejected there first, or approved here and then stopped.
            (AskStage::Answered(..), Some(Ending::Cancelled)) => return None,
            (AskStage::Answered(Answer::Approve { .. }, place), _) => {
                (Decision::Approved, Some(*place))
            }
            (AskStage::Answered(Answer::Replies { .. }, place), _) => {
                (Decision::Answered, Some(*place))
            }
            (_, None | Some(Ending::Interrupted)) => return None,
            (_, Some(Ending::Success)) if held.ask.kind() != crate::ask::AskKind::Question => {
                (Decision::Approved, None)
            }
            (_, Some(Ending::Success | Ending::Error | Ending::Cancelled)) => {
                (Decision::Answered, None)
            }
        };
        Some(Verdict { decision, place })
    }

    /// `on the page`. `None` is the agent's own prompt.
    pub fn place_words(&self, place: Option<Surface>) -> String {
        match place {
            Some(Surface::Page) => self.words.say("place.page"),
            Some(Surface::Terminal) => self.words.say("place.terminal"),
            Some(Surface::Telegram) => self.words.named("place.other", "Telegram"),
            None => self.words.named("place.other", self.agent_name().unwrap_or_default()),
        }
    }

    /// `Approved on the page`.
    pub fn verdict_words(&self, verdict: Verdict) -> String {
        let key = match verdict.decision {
            Decision::Approved => "approval.approved",
            Decision::Rejected => "approval.rejected",
            Decision::Answered => "approval.answered",
        };
        self.words.named(key, &self.place_words(verdict.place))
    }

    /// The verdict on a group's asks: while it is live the last one's, and then only one that holds for all.
    pub(super) fn verdict_in(
        &self,
        blocks: std::ops::RangeInclusive<usize>,
        live: bool,
    ) -> Option<String> {
        let own = self
            .session
            .asks
            .all()
            .filter(|held| held.top.is_some_and(|top| blocks.contains(&top)));
        let mut verdicts = own.rev().map(|held| self.verdict(held));
        let last = verdicts.next()??;
        (live || verdicts.all(|other| other == Some(last))).then(|| self.verdict_words(last))
    }

    /// The asks that wait on a card of their own.
    pub(super) fn own_cards(&self) -> impl Iterator<Item = CallView> {
        let own = self.session.asks.waiting().filter(|held| held.card.file == ASKED);
        own.map(|held| CallView { id: held.card, state: CallState::Waiting, agent: None, depth: 0 })
    }
}
