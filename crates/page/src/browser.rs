//! Builds the part of a browser session.

use tooltrail_core::body::Stale;
use tooltrail_core::view::{BrowserView, CallView, Entry, Frame, GroupView, StepState, StepView};

use crate::cards::inline_output;
use crate::images::picture;
use crate::tree::TreeItem;
use crate::wire::{BrowserCard, BrowserStep};
use crate::{Key, Page};

impl<'s> Page<'s> {
    pub(crate) fn browser_card(
        &self,
        entry: &Entry<'s>,
        group: &GroupView<'s>,
        browser: &BrowserView,
    ) -> Result<BrowserCard, Stale> {
        let cards = self.cards(entry, group);
        let thinking = cards.iter().filter(|card| matches!(card, TreeItem::Thinking { .. }));
        let card_reference = |call: &CallView| self.reference(&TreeItem::Call(*call));
        let step = |step: &StepView| BrowserStep {
            said: step.said.clone(),
            state: step.state,
            card: card_reference(&step.call),
        };
        let frame = |frame: &Frame| {
            let key = Key::Image { call: frame.call.id, index: frame.index };
            picture(&frame.image, key.at(self.call_revision(frame.call)))
        };
        Ok(BrowserCard {
            title: browser.title.clone(),
            count: browser.count.clone(),
            duration: browser.duration.clone(),
            badge: browser.badge.clone(),
            address: browser.address.clone(),
            tag: group.tag.clone().or(group.verdict.clone()),
            live: group.live,
            failed: browser.steps.iter().any(|step| step.state == StepState::Error),
            steps: browser.steps.iter().map(step).collect(),
            error: inline_output(&self.viewer.browser_error(browser, self.store)?),
            thinking: thinking.map(|card| self.reference(card)).collect(),
            reads: browser.reads.iter().map(card_reference).collect(),
            reads_label: browser.reads_label.clone(),
            asks: self.asking_cards(&cards),
            frames: browser.replay.frames.iter().map(frame).collect(),
            takes: browser.replay.takes.clone(),
            dots: browser.replay.dots.clone(),
        })
    }
}
