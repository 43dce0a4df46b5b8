//! Builds the view of a browser session from its group of calls.

use super::activity::Activity;
use super::replay::{Replay, ReplayBuilder};
use super::steps::{StepView, short_address};
use super::title;
use super::view::BrowserView;
use crate::body::{BodyStore, Stale};
use crate::state::{CallState, Status};
use crate::view::{CallView, GroupView, Viewer};

impl<'s> Viewer<'s> {
    /// Why a session's last call failed. It is empty if that call did not fail.
    pub fn browser_error(
        &self,
        browser: &BrowserView,
        store: &dyn BodyStore,
    ) -> Result<String, Stale> {
        let Some(failed) = browser.failed_last_call else { return Ok(String::new()) };
        let output = self.session.call(failed.id).output().text(store)?;
        Ok(output.trim_start_matches("### Error").trim().to_owned())
    }

    pub(in crate::view) fn browser_view(&self, group: &GroupView<'s>) -> BrowserView {
        let mut steps = Vec::new();
        let mut reads = Vec::new();
        let mut replay = ReplayBuilder::default();
        let mut last_url = None;
        let with_inner_calls = |call: CallView| self.script_calls(call).into_iter().chain([call]);
        for view in group.calls().flat_map(with_inner_calls) {
            let call = self.session.call(view.id);
            let has_steps = call.browser.as_ref().is_some_and(|browser| !browser.steps.is_empty());
            if !has_steps && !self.is_told(view) {
                reads.push(view);
            }
            let Some(browser_call) = call.browser.as_deref() else { continue };
            replay.add_call(view, browser_call, self.result_images(call));
            for step in &browser_call.steps {
                steps.push(self.step_view(view, browser_call, step));
            }
            last_url = browser_call.url.as_deref().or(last_url);
        }

        let last_ended_call = group.calls().filter(|call| !call.state.is_open()).last();
        let is_waiting = group.wait.is_some();
        let title = if is_waiting {
            self.status_word(Status::Blocked)
        } else {
            self.words.say(&title::message_key(&steps, group.live))
        };
        BrowserView {
            title,
            count: self.words.counted("browsing.actions", steps.len()),
            duration: if group.live { None } else { self.group_duration(group) },
            badge: if is_waiting { None } else { self.browser_badge(&steps, group.live) },
            address: last_url.map(short_address),
            reads_label: self.words.counted("browsing.reads", reads.len()),
            reads,
            steps,
            failed_last_call: last_ended_call.filter(|call| call.state == CallState::Error),
            replay: if group.live { Replay::default() } else { replay.finish() },
        }
    }

    fn browser_badge(&self, steps: &[StepView], is_live: bool) -> Option<String> {
        if is_live {
            Some(self.words.say("browsing.acting"))
        } else if title::achieved(steps) == Some(Activity::Editing) {
            Some(self.words.say("browsing.edits"))
        } else {
            None
        }
    }

    /// The time from the start of the first call to the latest result.
    fn group_duration(&self, group: &GroupView<'s>) -> Option<String> {
        let calls = || group.calls().map(|view| self.session.call(view.id));
        let start = calls().next()?.started?;
        let end = calls().filter_map(|call| call.ended).max()?;
        self.words.duration(u64::try_from(end - start).ok()?)
    }
}
