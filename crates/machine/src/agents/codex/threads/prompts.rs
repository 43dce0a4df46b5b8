//! Sends the follow-ups to Codex, and shows those that it has not read yet.

use tooltrail_runtime::Logged as _;

use super::super::follow_ups::{FollowUp, Stage};
use super::super::messages::calls::{CollaborationMode, StartTurn, SteerTurn, UserInput};
use super::super::messages::items::Item;
use super::super::rpc::Error;
use super::Threads;

impl Threads {
    /// Returns true if the prompt has started a turn, or is queued.
    pub(super) fn prompt(&mut self, session: &str, text: String) -> Result<bool, Error> {
        let Some(thread) = self.loaded.get(session) else { return Ok(false) };
        let follow_up = FollowUp::new(session, session, text);
        if !thread.is_active && self.follow_ups.of_thread(session).next().is_none() {
            return self.start_turn(&follow_up, None);
        }
        if !self.follow_ups.has_room_in(session) {
            return Ok(false);
        }
        self.follow_ups.retry_refused(session);
        self.queue(follow_up);
        Ok(true)
    }

    pub(super) fn queue(&mut self, follow_up: FollowUp) {
        self.sessions_with_queues.insert(follow_up.session.clone());
        self.follow_ups.all.push(follow_up);
        self.show_queues();
    }

    fn show_queues(&mut self) {
        self.sessions_with_queues.retain(|session| {
            let prompts = self.follow_ups.shown_in(session);
            let has_prompts = !prompts.is_empty();
            self.asks.set_queue(session, prompts);
            has_prompts
        });
    }

    /// Notes that the thread's turn has ended without reading its follow-ups.
    pub(super) fn leave_follow_ups_behind(&mut self, thread_id: &str) -> Result<(), Error> {
        let mut undecided_items = Vec::new();
        for follow_up in self.follow_ups.of_thread(thread_id) {
            match &follow_up.stage {
                Stage::Steered(turn_id) => follow_up.stage = Stage::LeftBehind(turn_id.clone()),
                Stage::AwaitsRequest(_) => follow_up.stage = Stage::Unsent,
                Stage::AwaitsItem(item_id) => undecided_items.push(item_id.clone()),
                Stage::Unsent | Stage::Refused | Stage::LeftBehind(_) => {}
            }
        }
        for item_id in undecided_items {
            // A command that runs on was approved in Codex's own terminal.
            let terminals = self.daemon.terminals(thread_id)?.unwrap_or_default();
            let is_running = terminals.iter().any(|terminal| terminal.item_id == item_id);
            self.follow_ups.decide(&Stage::AwaitsItem(item_id), !is_running);
        }
        Ok(())
    }

    /// Sends the follow-ups that are due. Those of one thread go in the order that they were written.
    pub fn send_follow_ups(&mut self) -> Result<(), Error> {
        // The later follow-ups of these threads wait for their next status.
        let mut held_threads: Vec<String> = Vec::new();
        let mut position = 0;
        while let Some(follow_up) = self.follow_ups.all.get(position) {
            let is_held = held_threads.contains(&follow_up.thread_id);
            match follow_up.stage {
                Stage::Refused => held_threads.push(follow_up.thread_id.clone()),
                Stage::Unsent | Stage::LeftBehind(_) if !is_held => {
                    let follow_up = self.follow_ups.all.remove(position);
                    let Some(kept) = self.send(follow_up, &mut held_threads)? else { continue };
                    self.follow_ups.all.insert(position, kept);
                }
                _ => {}
            }
            position += 1;
        }
        self.show_queues();
        Ok(())
    }

    /// Gives the follow-up back if Codex has yet to read it.
    fn send(
        &mut self,
        mut follow_up: FollowUp,
        held_threads: &mut Vec<String>,
    ) -> Result<Option<FollowUp>, Error> {
        if self.was_read_unnoticed(&follow_up)? {
            return Ok(None);
        }
        // The session itself gets what a sub-agent does not take, or has ended without.
        if follow_up.thread_id != follow_up.session {
            if self.steer(&mut follow_up)? {
                return Ok(Some(follow_up));
            }
            follow_up.thread_id.clone_from(&follow_up.session);
        }
        let Some(thread) = self.loaded.get(&follow_up.thread_id) else {
            tracing::warn!("Codex closed a session before it had read a follow-up");
            return Ok(None);
        };
        let is_active = thread.is_active;
        if is_active && self.steer(&mut follow_up)? {
            return Ok(Some(follow_up));
        }
        held_threads.push(follow_up.thread_id.clone());
        if !is_active && self.start_turn(&follow_up, None)? {
            return Ok(None);
        }
        follow_up.stage = Stage::Refused;
        Ok(Some(follow_up))
    }

    /// No notice of an item comes while its thread is not subscribed to.
    fn was_read_unnoticed(&mut self, follow_up: &FollowUp) -> Result<bool, Error> {
        let Stage::LeftBehind(turn_id) = &follow_up.stage else { return Ok(false) };
        let items = self.daemon.last_items(&follow_up.thread_id, Some(turn_id))?;
        Ok(items
            .iter()
            .any(|item| matches!(item, Item::UserMessage(sent) if follow_up.is_in(sent))))
    }

    /// Adds a follow-up to its thread's running turn. Returns true if Codex took it.
    fn steer(&mut self, follow_up: &mut FollowUp) -> Result<bool, Error> {
        let thread_id = &follow_up.thread_id;
        if !self.loaded.get(thread_id).is_some_and(|thread| thread.is_active) {
            return Ok(false);
        }
        let Some(turn_id) = self.turn_id(thread_id)? else { return Ok(false) };
        let steered = self.daemon.call(SteerTurn {
            thread_id,
            input: [UserInput::Text { text: &follow_up.text }],
            client_user_message_id: &follow_up.id,
            expected_turn_id: &turn_id,
        })?;
        if steered.or_debug("add a prompt to Codex's turn").is_none() {
            return Ok(false);
        }
        follow_up.stage = Stage::Steered(turn_id);
        Ok(true)
    }

    /// Returns true if Codex took the prompt.
    pub(super) fn start_turn(
        &mut self,
        prompt: &FollowUp,
        collaboration_mode: Option<CollaborationMode>,
    ) -> Result<bool, Error> {
        let started = self.daemon.call(StartTurn {
            thread_id: &prompt.thread_id,
            input: [UserInput::Text { text: &prompt.text }],
            client_user_message_id: &prompt.id,
            collaboration_mode,
        })?;
        Ok(started.or_debug("start a turn of Codex").is_some())
    }
}
