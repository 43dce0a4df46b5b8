//! What became of an ask, and the calls that stand for asks outside the transcript.
//!
//! Invariant: the agent has the last word. Its own prompt may have been answered a moment sooner,
//! so an answer given in tooltrail is reported only as far as the call's result confirms it.

use std::ops::Range;

use super::{CallView, Viewer};
use crate::ask::{Answer, AskKind, AskStage, Surface};
use crate::session::asks::{ASKS_FILE, PlacedAsk};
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
    /// Where it was decided. `None` is the agent's own prompt.
    pub place: Option<Surface>,
}

impl Viewer<'_> {
    /// Returns `None` until it is known what became of the ask.
    pub fn verdict(&self, placed: &PlacedAsk) -> Option<Verdict> {
        let ending = placed.call.and_then(|id| self.session.call(id).ending());
        let AskStage::Answered(answer, surface) = &placed.ask.stage else {
            return verdict_of_agents_prompt(placed, ending);
        };
        let decision = match (answer, ending) {
            // The call could still succeed, if the agent's own prompt approved it first.
            (Answer::Reject { .. }, None) if placed.call.is_some() => return None,
            (Answer::Reject { .. }, Some(Ending::Success)) => {
                return verdict_of_agents_prompt(placed, ending);
            }
            (Answer::Reject { .. }, _) => Decision::Rejected,
            // The agent's own prompt rejected it first, or it was approved here and then stopped.
            (_, Some(Ending::Cancelled)) => return None,
            (Answer::Approve { .. }, _) => Decision::Approved,
            (Answer::Replies { .. }, _) => Decision::Answered,
        };
        Some(Verdict { decision, place: Some(*surface) })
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

    /// The verdict on the asks of the group that has these blocks. While the group is live, that is
    /// the last ask's. Afterwards there is a verdict only if all the asks had the same one.
    pub(super) fn group_verdict(&self, blocks: Range<usize>, is_live: bool) -> Option<String> {
        let is_in_group =
            |placed: &&PlacedAsk| placed.block.is_some_and(|top| blocks.contains(&top));
        let newest_first = self.session.asks.all().rev().filter(is_in_group);
        let mut verdicts = newest_first.map(|placed| self.verdict(placed));
        let last = verdicts.next().flatten()?;
        if !is_live && verdicts.any(|other| other != Some(last)) {
            return None;
        }
        Some(self.verdict_words(last))
    }

    /// A call for each ask that waits on a card of its own, rather than on one of the transcript's.
    pub(super) fn standalone_ask_calls(&self) -> impl Iterator<Item = CallView> {
        let standalone = self.session.asks.waiting().filter(|placed| placed.card.file == ASKS_FILE);
        standalone.map(|placed| CallView {
            id: placed.card,
            state: CallState::Waiting,
            agent: None,
            depth: 0,
        })
    }
}

/// What the call's ending says of an ask that was decided in the agent's own prompt.
fn verdict_of_agents_prompt(placed: &PlacedAsk, ending: Option<Ending>) -> Option<Verdict> {
    let decision = match ending? {
        Ending::Interrupted => return None,
        Ending::Success if placed.ask.kind() != AskKind::Question => Decision::Approved,
        Ending::Success | Ending::Error | Ending::Cancelled => Decision::Answered,
    };
    Some(Verdict { decision, place: None })
}
