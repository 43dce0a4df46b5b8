//! Keeps up with threads as they are loaded and unloaded, and as their turns begin and end.

use tooltrail_protocol::Capabilities;
use tooltrail_runtime::Logged as _;

use super::super::messages::calls::{ItemsView, ResumeThread, TurnsPage};
use super::super::messages::items::{Status, Thread, ThreadStatus};
use super::super::rpc::Error;
use super::super::turn::RunningTurn;
use super::{Origin, Threads};

/// What goes past this limit can still be answered in Codex's own terminal.
const MAX_THREADS: usize = 4096;

impl Threads {
    /// Reads a thread from the daemon, and follows it from now on.
    pub fn add(&mut self, id: &str) -> Result<(), Error> {
        if self.loaded.len() >= MAX_THREADS && !self.loaded.contains_key(id) {
            tracing::warn!("a thread of Codex is not followed, since {MAX_THREADS} are already");
            return Ok(());
        }
        let Some(thread) = self.daemon.read_thread(id)? else { return Ok(()) };
        // Codex starts such a thread to write a title. It has no transcript and cannot be resumed.
        if thread.ephemeral {
            return Ok(());
        }
        let session = self.session_of(&thread).unwrap_or(id).to_owned();
        let loaded = self.loaded.entry(id.to_owned()).or_default();
        loaded.session = session;
        loaded.folder = thread.cwd;
        loaded.transcript = thread.path;
        // A thread that is found idle is then treated like one whose turn has just ended, so what
        // that turn ended with is offered.
        loaded.is_active = true;
        self.set_status(id, &thread.status)
    }

    /// The session that a sub-agent belongs to. Returns `None` for a thread at the top.
    fn session_of<'a>(&'a self, thread: &'a Thread) -> Option<&'a str> {
        match self.loaded.get(thread.parent_thread_id.as_ref()?) {
            Some(parent) => Some(&parent.session),
            None => thread.session_id.as_deref(),
        }
    }

    pub(super) fn set_status(&mut self, id: &str, status: &ThreadStatus) -> Result<(), Error> {
        let Some(thread) = self.loaded.get_mut(id) else { return self.add(id) };
        let is_active = status.is_active();
        let is_loaded = *status != ThreadStatus::NotLoaded;
        let is_top_thread = thread.session == id;
        let has_changed = is_active != thread.is_active;
        thread.is_active = is_active;

        if is_active && !thread.is_subscribed {
            self.subscribe(id)?;
        } else if !is_active && thread.is_subscribed {
            thread.is_subscribed = false;
            self.daemon.unsubscribe(id)?;
        }
        if is_top_thread {
            self.asks.set_capabilities(id, Capabilities { prompt: is_loaded, stop: is_active });
        }
        self.follow_ups.retry_refused(id);
        if !is_loaded {
            self.withdraw_asks(|open| open.thread_id == id);
            self.loaded.remove(id);
            return self.leave_follow_ups_behind(id);
        }
        if has_changed {
            self.withdraw_asks(|open| {
                open.thread_id == id && !matches!(open.origin, Origin::Questions(_))
            });
            if !is_active {
                self.end_turn(id)?;
            }
        }
        Ok(())
    }

    /// Subscribes to a thread, and reads what its turn has done so far.
    fn subscribe(&mut self, thread_id: &str) -> Result<(), Error> {
        let initial_turns_page = Some(TurnsPage { limit: 1, items_view: ItemsView::Full });
        let request = ResumeThread { thread_id, exclude_turns: true, initial_turns_page };
        // A new thread cannot be resumed until it has a file. An ask changes its status, so this is
        // tried again in time.
        let resumed = self.daemon.call(request)?.or_debug("subscribe to a thread of Codex");
        let (Some(resumed), Some(thread)) = (resumed, self.loaded.get_mut(thread_id)) else {
            return Ok(());
        };
        thread.is_subscribed = true;
        let last_turn = resumed.initial_turns_page.and_then(|page| page.data.into_iter().next());
        let Some(turn) = last_turn else { return Ok(()) };
        // The new turn may have ended already, or may not be listed yet.
        if turn.status != Status::InProgress {
            return Ok(());
        }
        thread.turn.begin(turn.id);
        for item in turn.items {
            self.read_item(thread_id, item);
        }
        self.offer_questions(thread_id);
        Ok(())
    }

    fn end_turn(&mut self, thread_id: &str) -> Result<(), Error> {
        self.leave_follow_ups_behind(thread_id)?;
        // A short turn may have ended before any notice of its items could come.
        let last_items = self.daemon.last_items(thread_id, None)?;
        for item in &last_items {
            self.withdraw_plans_taken_up_by(thread_id, item);
        }
        let Some(thread) = self.loaded.get_mut(thread_id) else { return Ok(()) };
        thread.turn = RunningTurn::default();
        for item in &last_items {
            thread.questions.read(item);
        }
        let was_interrupted =
            thread.questions.has_open() && self.daemon.was_interrupted(thread_id)?;
        thread.questions.end_turn(was_interrupted);
        let is_top_thread = thread.session == thread_id;
        self.offer_questions(thread_id);
        if is_top_thread {
            self.offer_plan(thread_id, &last_items)?;
        }
        Ok(())
    }
}
