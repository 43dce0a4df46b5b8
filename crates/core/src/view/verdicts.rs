//! What became of an ask, and the calls that stand for asks outside the transcript.
//!
//! Invariant: the agent has the last word. Its own prompt may have been answered a moment sooner,
//! so an answer given in tooltrail is reported only as far as the call's result confirms it.

use std::ops::Range;

use super::{CallView, Viewer};
use crate::ask::{Answer, AskKind, AskStage, Surface};
use crate::model::call::Call;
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
        let call = placed.call.map(|id| self.session.call(id));
        let AskStage::Answered(answer, surface) = &placed.ask.stage else {
            return verdict_of_agents_prompt(placed, call?).filter(|_| self.has_own_prompt());
        };
        let decision = match answer {
            Answer::Approve { .. } => Decision::Approved,
            Answer::Reject { .. } => Decision::Rejected,
            // Skipping every field rejects a form.
            Answer::Replies { .. }
                if !self.has_own_prompt() && call.is_some_and(|call| call.is_rejected) =>
            {
                Decision::Rejected
            }
            Answer::Replies { .. } => Decision::Answered,
        };
        let as_given = Some(Verdict { decision, place: Some(*surface) });
        if let Some(call) = call {
            return if agrees_with(call, decision) {
                as_given
            } else if decision == Decision::Rejected {
                verdict_despite_rejection(placed, call).filter(|_| self.has_own_prompt())
            } else {
                // The agent's own prompt rejected it first, or it was approved here and then stopped.
                None
            };
        }
        // Some asks are about nothing that a transcript has, so nothing can contradict them.
        let mut possible = placed.possible_calls.iter().map(|&id| self.session.call(id));
        if placed.possible_calls.is_empty() || possible.any(|call| agrees_with(call, decision)) {
            return as_given;
        }
        None
    }

    fn has_own_prompt(&self) -> bool {
        self.agent().is_none_or(|agent| agent.format().has_own_prompt)
    }

    /// True if the call was stopped while its ask waited, so that it never ran.
    pub(super) fn is_stopped_at_ask(&self, view: CallView) -> bool {
        let is_withdrawn = |placed: &PlacedAsk| placed.ask.stage == AskStage::Withdrawn;
        is_stopped(self.session.call(view.id))
            && self.session.asks.of(view.id).is_some_and(is_withdrawn)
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
        // An ask that lost its publisher is made again by the next one, and only that one counts.
        let is_superseded = |placed: &PlacedAsk| {
            let last = placed.call.and_then(|id| self.session.asks.of(id));
            placed.ask.stage == AskStage::Withdrawn
                && last.is_some_and(|last| last.ask.id != placed.ask.id)
        };
        let in_group = self.session.asks.all().rev().filter(is_in_group);
        let newest_first = in_group.filter(|placed| !is_superseded(placed));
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

/// Returns true if the call is as it would be after this decision in tooltrail. A rejection needs a
/// result that says so, because a call that was approved first may be running, or may have failed.
fn agrees_with(call: &Call, decision: Decision) -> bool {
    match decision {
        Decision::Rejected => call.is_rejected && !call.is_rejected_in_agent,
        Decision::Approved | Decision::Answered => call.ending() != Some(Ending::Cancelled),
    }
}

/// The verdict on a call that was rejected in tooltrail, and whose result does not say so.
fn verdict_despite_rejection(placed: &PlacedAsk, call: &Call) -> Option<Verdict> {
    if has_run(call) || call.is_rejected_in_agent {
        verdict_of_agents_prompt(placed, call)
    } else {
        None
    }
}

/// What the call's ending says of an ask that was decided in the agent's own prompt.
fn verdict_of_agents_prompt(placed: &PlacedAsk, call: &Call) -> Option<Verdict> {
    if call.ending()? == Ending::Interrupted || is_stopped(call) {
        return None;
    }
    let is_approved = has_run(call) && placed.ask.kind() != AskKind::Question;
    let decision = if is_approved { Decision::Approved } else { Decision::Answered };
    Some(Verdict { decision, place: None })
}

/// A Stop answers nothing, wherever it was given.
fn is_stopped(call: &Call) -> bool {
    call.ending() == Some(Ending::Cancelled) && !call.is_rejected
}

/// An error shows that the call ran only if it has an exit code.
fn has_run(call: &Call) -> bool {
    match call.ending() {
        Some(Ending::Success) => true,
        Some(Ending::Error) => call.outcome.as_ref().is_some_and(|outcome| outcome.exit.is_some()),
        Some(Ending::Cancelled | Ending::Interrupted) | None => false,
    }
}
