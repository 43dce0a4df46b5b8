//! Follows the threads that the daemon has loaded. It publishes their asks, and carries out the
//! commands that come back.
//!
//! Invariant: a thread is subscribed to only while it has a turn running. A subscriber keeps a
//! thread loaded, and Codex must be able to unload it when its terminal closes.

use std::collections::HashMap;

use tooltrail_protocol::{Answer, Ask, AskContent, Capabilities};
use tooltrail_runtime::Logged as _;

use super::messages::{
    CollaborationMode, Event, FileChange, InterruptTurn, Item, ItemNotice, ItemsView, ListItems,
    ListTurns, Mode, ModeSettings, ReadThread, Request, RequestId, ResumeThread, SortDirection,
    StartTurn, SteerTurn, Thread, ThreadStatus, Unsubscribe, UserInput,
};
use super::requests::{self, AnswerKey};
use super::rpc::{Connection, Error};
use crate::asks::{PendingAsks, UserCommand};

/// The prompt that Codex's own terminal sends when a plan is approved.
const IMPLEMENT_PLAN_PROMPT: &str = "Implement the plan.";
/// A plan is the last item of its turn, or is followed by one message.
const ITEMS_SEARCHED_FOR_PLAN: u32 = 2;
// What goes past one of these limits can still be answered in Codex's own terminal.
const MAX_THREADS: usize = 4096;
const MAX_OPEN_ASKS: usize = 1024;
const MAX_FILE_CHANGES_PER_THREAD: usize = 64;

pub struct Threads {
    pub daemon: Connection,
    asks: PendingAsks,
    /// The keys are the ids of the threads.
    loaded: HashMap<String, LoadedThread>,
    /// The keys are the ids of the asks.
    open_asks: HashMap<String, OpenAsk>,
}

struct LoadedThread {
    /// Its own id, or for a sub-agent that of the thread at the top.
    session: String,
    is_active: bool,
    is_subscribed: bool,
    /// The changes of each item that is about to make some, by the item's id. A request to approve
    /// them names only the item.
    file_changes: HashMap<String, Vec<FileChange>>,
}

struct OpenAsk {
    thread_id: String,
    origin: Origin,
}

enum Origin {
    Request {
        id: RequestId,
        key: AnswerKey,
    },
    /// A plan is not a request. It is the last item of a turn that has ended.
    Plan,
}

impl OpenAsk {
    fn is_for_request(&self, request_id: &RequestId) -> bool {
        matches!(&self.origin, Origin::Request { id, .. } if id == request_id)
    }
}

impl Threads {
    pub fn new(daemon: Connection, asks: PendingAsks) -> Self {
        Self { daemon, asks, loaded: HashMap::new(), open_asks: HashMap::new() }
    }

    /// Reads a thread from the daemon, and follows it from now on.
    pub fn add(&mut self, id: &str) -> Result<(), Error> {
        if self.loaded.len() >= MAX_THREADS && !self.loaded.contains_key(id) {
            tracing::warn!("a thread of Codex is not followed, since {MAX_THREADS} are already");
            return Ok(());
        }
        let Some(thread) = self.read_thread(id)? else { return Ok(()) };
        // Codex starts such a thread to write a title. It has no transcript and cannot be resumed.
        if thread.ephemeral {
            return Ok(());
        }
        let loaded = LoadedThread {
            session: self.session_of(&thread).unwrap_or(id).to_owned(),
            // A thread that is found idle is then treated like one whose turn has just ended, so
            // a plan that already waits is offered.
            is_active: true,
            is_subscribed: false,
            file_changes: self.loaded.remove(id).map(|old| old.file_changes).unwrap_or_default(),
        };
        self.loaded.insert(id.to_owned(), loaded);
        self.set_status(id, thread.status)
    }

    /// The session that a sub-agent belongs to. Returns `None` for a thread at the top.
    fn session_of<'a>(&'a self, thread: &'a Thread) -> Option<&'a str> {
        match self.loaded.get(thread.parent_thread_id.as_ref()?) {
            Some(parent) => Some(&parent.session),
            None => thread.session_id.as_deref(),
        }
    }

    pub fn handle_event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::ThreadStarted(started) => self.add(&started.thread.id)?,
            Event::StatusChanged(change) => self.set_status(&change.thread_id, change.status)?,
            Event::ItemStarted(notice) => self.remember_file_changes(notice),
            Event::ItemCompleted(notice) => {
                if let Some(thread) = self.loaded.get_mut(&notice.thread_id) {
                    thread.file_changes.remove(&notice.item.id);
                }
            }
            Event::RequestResolved(resolved) => {
                self.withdraw_asks(|open| open.is_for_request(&resolved.request_id));
            }
            Event::Request(id, request) => self.offer_request(id, *request),
            Event::Other => {}
        }
        Ok(())
    }

    fn set_status(&mut self, id: &str, status: ThreadStatus) -> Result<(), Error> {
        let Some(thread) = self.loaded.get_mut(id) else { return self.add(id) };
        let is_active = status == ThreadStatus::Active;
        let is_loaded = status != ThreadStatus::NotLoaded;
        let is_top_thread = thread.session == id;
        let turn_began = is_active && !thread.is_active;
        let turn_ended = !is_active && thread.is_active;
        thread.is_active = is_active;

        if is_active && !thread.is_subscribed {
            // A new thread cannot be resumed until it has a file. An ask changes its status, so
            // this is tried again in time.
            let resumed = self.daemon.call(ResumeThread { thread_id: id, exclude_turns: true })?;
            thread.is_subscribed = resumed.or_debug("subscribe to a thread of Codex").is_some();
        } else if !is_active && thread.is_subscribed {
            let unsubscribed = self.daemon.call(Unsubscribe { thread_id: id })?;
            unsubscribed.or_debug("unsubscribe from a thread of Codex");
            thread.is_subscribed = false;
            // No notice of their completion can come any more.
            thread.file_changes.clear();
        }

        if is_top_thread {
            self.asks.set_capabilities(id, Capabilities { prompt: is_loaded, stop: is_active });
        }
        if turn_began || turn_ended || !is_loaded {
            self.withdraw_asks(|open| open.thread_id == id);
        }
        if !is_loaded {
            self.loaded.remove(id);
        } else if turn_ended && is_top_thread {
            self.offer_plan(id)?;
        }
        Ok(())
    }

    fn remember_file_changes(&mut self, notice: ItemNotice<Item>) {
        let Item::FileChange { id, changes } = notice.item else { return };
        let Some(thread) = self.loaded.get_mut(&notice.thread_id) else { return };
        if thread.file_changes.len() >= MAX_FILE_CHANGES_PER_THREAD {
            tracing::warn!("a change by Codex will not be shown, since too many are under way");
            return;
        }
        thread.file_changes.insert(id, changes);
    }

    fn offer_request(&mut self, id: RequestId, request: Request) {
        // The daemon sends an open request again each time that its thread is resumed.
        if self.open_asks.values().any(|open| open.is_for_request(&id)) {
            return;
        }
        let thread_id = request.context.thread_id.clone();
        let Some(thread) = self.loaded.get(&thread_id) else { return };
        let session = thread.session.clone();
        let item_id = request.context.item_id.as_ref();
        let changes = item_id.and_then(|item_id| thread.file_changes.get(item_id));
        let (ask, key) = requests::to_ask(request, changes.map(Vec::as_slice));
        self.offer(&session, ask, OpenAsk { thread_id, origin: Origin::Request { id, key } });
    }

    /// Offers the plan that the thread's last turn ended with, if it ended with one.
    fn offer_plan(&mut self, thread_id: &str) -> Result<(), Error> {
        let listed = self.daemon.call(ListItems {
            thread_id,
            limit: ITEMS_SEARCHED_FOR_PLAN,
            sort_direction: SortDirection::NewestFirst,
        })?;
        let Some(entries) = listed.or_debug("list a thread's last items") else { return Ok(()) };
        let mut items = entries.data.into_iter().map(|entry| entry.item);
        let last_item = items.find(|item| !matches!(item, Item::AgentMessage));
        if let Some(Item::Plan { text }) = last_item {
            let open = OpenAsk { thread_id: thread_id.to_owned(), origin: Origin::Plan };
            self.offer(thread_id, Ask::new(AskContent::Plan { text, file: None }), open);
        }
        Ok(())
    }

    fn offer(&mut self, session: &str, ask: Ask, open: OpenAsk) {
        if self.open_asks.len() >= MAX_OPEN_ASKS {
            tracing::warn!("an ask of Codex is not shown, since {MAX_OPEN_ASKS} are open already");
            return;
        }
        let ask_id = self.asks.offer(session, ask);
        self.open_asks.insert(ask_id, open);
    }

    fn withdraw_asks(&mut self, should_withdraw: impl Fn(&OpenAsk) -> bool) {
        for (ask_id, _) in self.open_asks.extract_if(|_, open| should_withdraw(open)) {
            self.asks.withdraw(&ask_id);
        }
    }

    pub fn handle_command(&mut self, command: UserCommand) -> Result<(), Error> {
        match command {
            UserCommand::Answer(ask, answer) => self.answer(&ask, &answer)?,
            UserCommand::Prompt { session, text, receipt } => {
                receipt.send(self.prompt(&session, &text, None)?);
            }
            UserCommand::Stop { session, receipt } => receipt.send(self.stop(&session)?),
        }
        Ok(())
    }

    fn answer(&mut self, ask: &Ask, answer: &Answer) -> Result<(), Error> {
        let Some(open) = self.open_asks.remove(&ask.id) else { return Ok(()) };
        // Codex takes no reason with a rejection, so the reason is sent as a prompt. It is sent
        // first, while the turn still waits, so that the model reads the two together.
        if let Answer::Reject { reason, .. } = answer
            && !reason.is_empty()
        {
            self.prompt(&open.thread_id, reason, None)?;
        }
        match open.origin {
            Origin::Request { id, key } => self.daemon.respond(&id, &key.result(ask, answer))?,
            Origin::Plan => {
                if matches!(answer, Answer::Approve { .. }) {
                    self.prompt(&open.thread_id, IMPLEMENT_PLAN_PROMPT, Some(Mode::Default))?;
                }
            }
        }
        Ok(())
    }

    /// Adds a prompt to the turn that is running, or else starts a turn, in `new_mode` if that is
    /// given. Returns true if Codex accepted the prompt.
    fn prompt(
        &mut self,
        thread_id: &str,
        text: &str,
        new_mode: Option<Mode>,
    ) -> Result<bool, Error> {
        let input = [UserInput::Text { text }];
        if self.loaded.get(thread_id).is_some_and(|thread| thread.is_active) {
            let Some(turn_id) = self.last_turn_id(thread_id)? else { return Ok(false) };
            let steered =
                self.daemon.call(SteerTurn { thread_id, input, expected_turn_id: &turn_id })?;
            return Ok(steered.or_debug("add a prompt to Codex's turn").is_some());
        }
        let mut collaboration_mode = None;
        if let Some(mode) = new_mode {
            // A mode cannot be set without a model, so the thread's own settings are sent back.
            let Thread { model, reasoning_effort, .. } =
                self.read_thread(thread_id)?.unwrap_or_default();
            let settings = ModeSettings { model, reasoning_effort };
            collaboration_mode = Some(CollaborationMode { mode, settings });
        }
        let started = self.daemon.call(StartTurn { thread_id, input, collaboration_mode })?;
        Ok(started.or_debug("start a turn of Codex").is_some())
    }

    /// Returns true if Codex accepted the request to stop.
    fn stop(&mut self, thread_id: &str) -> Result<bool, Error> {
        let Some(turn_id) = self.last_turn_id(thread_id)? else { return Ok(false) };
        let interrupted = self.daemon.call(InterruptTurn { thread_id, turn_id: &turn_id })?;
        Ok(interrupted.or_debug("stop Codex's turn").is_some())
    }

    fn read_thread(&mut self, thread_id: &str) -> Result<Option<Thread>, Error> {
        let read = self.daemon.call(ReadThread { thread_id })?;
        Ok(read.or_debug("read a thread of Codex").map(|result| result.thread))
    }

    fn last_turn_id(&mut self, thread_id: &str) -> Result<Option<String>, Error> {
        let request = ListTurns { thread_id, limit: 1, items_view: ItemsView::NotLoaded };
        let listed = self.daemon.call(request)?;
        let Some(turns) = listed.or_debug("list a thread's turns") else { return Ok(None) };
        Ok(turns.data.into_iter().next().map(|turn| turn.id))
    }
}
