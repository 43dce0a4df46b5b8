//! Offers to execute the plan that a turn ended with.
//!
//! Codex does not wait on a plan. The menu that follows one is its terminal's own, and choosing to
//! stay in plan mode there tells nobody. The offer is withdrawn on all that does show: a new turn,
//! a change of mode, or a new thread that takes the plan up.

use tooltrail_protocol::{Ask, AskContent};
use tooltrail_runtime::Logged as _;

use super::super::follow_ups::FollowUp;
use super::super::messages::calls::{CollaborationMode, Mode, ModeSettings, ResumeThread};
use super::super::messages::items::{Item, Thread};
use super::super::rpc::Error;
use super::{OpenAsk, Origin, Threads};

/// The prompt that Codex's own terminal sends when a plan is approved.
const IMPLEMENT_PLAN_PROMPT: &str = "Implement the plan.";
/// The file in which Codex hands a plan to a new thread.
const HANDED_OVER_PLAN: &str = "approved-plan.md";

impl Threads {
    /// Offers the plan that a turn ended with, if it ended with one.
    pub(super) fn offer_plan(&mut self, thread_id: &str, last_items: &[Item]) -> Result<(), Error> {
        let last_item = last_items.iter().rfind(|item| !matches!(item, Item::AgentMessage { .. }));
        if let Some(Item::Plan { text }) = last_item {
            self.offer_while_planning(thread_id, text.clone())?;
        }
        Ok(())
    }

    fn offer_while_planning(&mut self, thread_id: &str, text: String) -> Result<(), Error> {
        let transcript_size = self.transcript_size(thread_id);
        if !self.has_left_plan_mode(thread_id)? {
            let mut ask = Ask::new(AskContent::Plan { text: text.clone(), file: None });
            ask.may_be_declined = true;
            self.offer(thread_id, ask, Origin::Plan { text, transcript_size });
        }
        Ok(())
    }

    /// If Codex does not take the prompt, the plan is offered again.
    pub(super) fn execute_plan(&mut self, thread_id: &str, plan: String) -> Result<(), Error> {
        // A mode cannot be set without a model, so the thread's own settings are sent back.
        let Thread { model, reasoning_effort, .. } =
            self.daemon.read_thread(thread_id)?.unwrap_or_default();
        let settings = ModeSettings { model, reasoning_effort };
        let mode = CollaborationMode { mode: Mode::Default, settings };
        let prompt = FollowUp::new(thread_id, thread_id, IMPLEMENT_PLAN_PROMPT.to_owned());
        if !self.start_turn(&prompt, Some(mode))? {
            tracing::warn!("Codex did not start on a plan that was approved");
            self.offer_while_planning(thread_id, plan)?;
        }
        Ok(())
    }

    pub fn has_plans(&self) -> bool {
        self.open_asks.values().any(is_plan)
    }

    /// Withdraws the plans of the threads that have left plan mode. A change of mode is written to
    /// the transcript, so the daemon is asked only when that has grown.
    pub fn check_plans(&mut self) -> Result<(), Error> {
        let plans = self.open_asks.iter().filter(|(_, open)| is_plan(open));
        let plans: Vec<_> = plans.map(|(id, open)| (id.clone(), open.thread_id.clone())).collect();
        for (ask_id, thread_id) in plans {
            let size = self.transcript_size(&thread_id);
            if let Some(open) = self.open_asks.get_mut(&ask_id)
                && let Origin::Plan { transcript_size, .. } = &mut open.origin
                && *transcript_size != size
            {
                *transcript_size = size;
                if self.has_left_plan_mode(&thread_id)? {
                    self.withdraw_asks(|open| open.thread_id == thread_id && is_plan(open));
                }
            }
        }
        Ok(())
    }

    /// Codex's terminal can execute a plan in a new thread, whose prompt quotes the plan or names
    /// its file. The old thread stays idle meanwhile.
    pub(super) fn withdraw_plans_taken_up_by(&mut self, thread_id: &str, item: &Item) {
        let Item::UserMessage(message) = item else { return };
        let prompt = message.text();
        let folder_of = |id: &str| self.loaded.get(id).map(|thread| &thread.folder);
        let mut taken_up = Vec::new();
        for open in self.open_asks.values() {
            if let Origin::Plan { text, .. } = &open.origin
                && open.thread_id != thread_id
                && folder_of(&open.thread_id) == folder_of(thread_id)
                && (prompt.contains(HANDED_OVER_PLAN) || prompt.contains(text.trim()))
            {
                taken_up.push(open.thread_id.clone());
            }
        }
        self.withdraw_asks(|open| is_plan(open) && taken_up.contains(&open.thread_id));
    }

    /// Only the result of subscribing tells a thread's mode.
    fn has_left_plan_mode(&mut self, thread_id: &str) -> Result<bool, Error> {
        let request = ResumeThread { thread_id, exclude_turns: true, initial_turns_page: None };
        let Some(resumed) = self.daemon.call(request)?.or_debug("read a thread's mode") else {
            return Ok(false);
        };
        self.daemon.unsubscribe(thread_id)?;
        Ok(resumed.collaboration_mode.is_some_and(|current| current.mode == Mode::Default))
    }

    fn transcript_size(&self, thread_id: &str) -> Option<u64> {
        let transcript = self.loaded.get(thread_id)?.transcript.as_ref()?;
        Some(transcript.metadata().or_debug("find the size of a transcript")?.len())
    }
}

fn is_plan(open: &OpenAsk) -> bool {
    matches!(open.origin, Origin::Plan { .. })
}
