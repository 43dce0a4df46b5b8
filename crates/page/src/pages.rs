//! Builds a page session's part.

use tooltrail_core::body::Stale;
use tooltrail_core::view::{BrowserView, CallView, Entry, Frame, GroupView, StepState, StepView};

use crate::cards::inline;
use crate::tree::Branch;
use crate::wire::{BrowserCard, BrowserStep, Picture};
use crate::{Key, Page};

impl<'s> Page<'s> {
    pub(crate) fn page_card(
        &self,
        entry: &Entry<'s>,
        group: &GroupView<'s>,
        page: &BrowserView,
    ) -> Result<BrowserCard, Stale> {
        let cards = self.cards(entry, group);
        let card = |call: &CallView| self.reference(&Branch::Call(*call));
        let step = |step: &StepView| BrowserStep {
            said: step.said.clone(),
            state: step.state,
            card: card(&step.call),
        };
        let frame = |Frame { call, index, image, .. }: &Frame| Picture {
            label: image.label.clone(),
            size: image.image.size,
            data: Key::Image(call.id, *index).at(self.call_revision(*call)),
        };
        Ok(BrowserCard {
            title: page.title.clone(),
            count: page.count.clone(),
            duration: page.duration.clone(),
            badge: page.badge.clone(),
            address: page.address.clone(),
            tag: group.tag.clone().or(group.verdict.clone()),
            live: group.live,
            failed: page.steps.iter().any(|step| step.state == StepState::Error),
            steps: page.steps.iter().map(step).collect(),
            error: inline(&self.viewer.browser_error(page, self.store)?),
            thinking: cards
                .iter()
                .filter(|card| card.call().is_none())
                .map(|card| self.reference(card))
                .collect(),
            reads: page.reads.iter().map(card).collect(),
            reads_label: page.reads_label.clone(),
            asks: self.asks(&cards),
            frames: page.replay.frames.iter().map(frame).collect(),
            takes: page.replay.takes.clone(),
            dots: page.replay.dots.clone(),
        })
    }
}
