//! A session: its own file, and those of its sub-agents.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::asks::{ASKED, Asks};
use super::call::Call;
use super::links::Links;
use super::log::{AgentEnd, Log};
use super::thread::{Standing, Thread};
use crate::event::Millis;
use crate::feed::Feed;

/// More than any view descends, and an end to a cycle.
const MAX_HOPS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId {
    pub file: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadId {
    pub file: usize,
    pub index: usize,
}

impl ThreadId {
    pub const MAIN: Self = Self { file: 0, index: 0 };
}

/// What the agent's process says of itself, which its transcript does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProcessStatus {
    #[default]
    None,
    /// It waits for the user's permission.
    Waiting,
    IdleSince(Millis),
}

pub struct Session {
    pub asks: Asks,
    report: ProcessStatus,
    /// The session's own file comes first.
    feeds: Vec<Feed>,
    links: OnceLock<Links>,
    /// The sub-agents of each call, when changes were last taken.
    taken_children: FxHashMap<CallId, Vec<ThreadId>>,
}

impl Default for Session {
    fn default() -> Self {
        Feed::new(0).into()
    }
}

impl From<Feed> for Session {
    fn from(feed: Feed) -> Self {
        Self {
            asks: Asks::default(),
            report: ProcessStatus::None,
            feeds: vec![feed],
            links: OnceLock::new(),
            taken_children: FxHashMap::default(),
        }
    }
}

impl Session {
    /// Adds a sub-agent's file, and returns its number.
    pub fn add_file(&mut self) -> usize {
        self.feeds.push(Feed::new(self.feeds.len() as u32));
        self.feeds.len() - 1
    }

    pub fn set_report(&mut self, report: ProcessStatus) {
        if std::mem::replace(&mut self.report, report) != report {
            self.feeds[0].log.threads[0].touch_turn();
        }
    }

    pub fn report(&self) -> ProcessStatus {
        self.report
    }

    pub fn is_waiting(&self) -> bool {
        self.report == ProcessStatus::Waiting || self.asks.waiting().next().is_some()
    }

    /// Whether the agent went idle after its last block. A turn that is stopped before the model
    /// answers leaves no other trace.
    pub fn has_stopped(&self) -> bool {
        let last = self.thread(ThreadId::MAIN).times.last().copied().flatten();
        matches!(self.report, ProcessStatus::IdleSince(since) if last.is_some_and(|last| last <= since))
    }

    /// Hides in every file the passwords that any of them knows.
    pub fn share_secrets(&mut self) {
        let all = self
            .logs()
            .filter(|(_, log)| !log.secrets.is_empty())
            .map(|(_, log)| log.secrets.clone())
            .reduce(|a, b| a.union(&b));
        if let Some(all) = all {
            self.feeds.iter_mut().for_each(|feed| feed.log.conceal(&all));
        }
    }

    pub fn feeds(&self) -> &[Feed] {
        &self.feeds
    }

    pub fn feeds_mut(&mut self) -> &mut [Feed] {
        self.links.take();
        &mut self.feeds
    }

    pub fn log(&self, file: usize) -> &Log {
        if file == ASKED { &self.asks.log } else { &self.feeds[file].log }
    }

    pub fn logs(&self) -> impl Iterator<Item = (usize, &Log)> {
        self.feeds.iter().map(|feed| &feed.log).enumerate()
    }

    pub fn call(&self, id: CallId) -> &Call {
        &self.log(id.file).calls[id.index]
    }

    pub fn thread(&self, id: ThreadId) -> &Thread {
        &self.log(id.file).threads[id.index]
    }

    pub fn thread_of(&self, id: CallId) -> ThreadId {
        ThreadId { file: id.file, index: self.call(id).thread }
    }

    pub fn is_inherited(&self, id: CallId) -> bool {
        let thread = self.thread(self.thread_of(id));
        thread.turns[thread.turn_of(self.call(id).block)].standing == Standing::Inherited
    }

    /// The sub-agents that a call started.
    pub fn children(&self, id: CallId) -> &[ThreadId] {
        self.links().children.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The call that started a sub-agent.
    pub fn parent(&self, thread: ThreadId) -> Option<CallId> {
        self.links().parents.get(&thread).copied()
    }

    pub fn find_call(&self, id: &str) -> Option<CallId> {
        // A sub-agent's own file is whole, where its parent's may have a copy that is not shown.
        let found =
            self.logs().filter_map(|(file, log)| Some(CallId { file, index: log.find_call(id)? }));
        found.min_by_key(|call| self.call(*call).thread > 0)
    }

    /// The block of the session's own thread that holds a block of any thread.
    pub fn top_block(&self, thread: ThreadId, block: usize) -> Option<usize> {
        let up = |&(thread, _): &(ThreadId, usize)| {
            self.parent(thread).map(|call| (self.thread_of(call), self.call(call).block))
        };
        let mut chain = std::iter::successors(Some((thread, block)), up).take(MAX_HOPS);
        chain.find(|(thread, _)| *thread == ThreadId::MAIN).map(|(_, block)| block)
    }

    /// Notes a change to one of its own blocks, or at its end.
    pub(super) fn touch(&mut self, block: usize) {
        let thread = &mut self.feeds[0].log.threads[0];
        thread.touch(block);
        thread.touch_last();
    }

    /// The earliest of the session's own blocks whose view may have changed since the last call.
    pub fn take_touched(&mut self) -> Option<usize> {
        let mut touched = Vec::new();
        for (file, Feed { log, .. }) in self.feeds.iter_mut().enumerate() {
            // Such news is rare, and names an agent that any turn may have started.
            touched.extend(std::mem::take(&mut log.has_agent_news).then_some((ThreadId::MAIN, 0)));
            let threads = log.threads.iter_mut().enumerate();
            touched.extend(threads.filter_map(|(index, thread)| {
                Some((ThreadId { file, index }, thread.touched.take()?))
            }));
        }
        // A sub-agent that was matched by its prompt moves, once a record names its call.
        let (old, new) = (&self.taken_children, &self.links().children);
        if old != new {
            let moved = old.keys().chain(new.keys()).filter(|call| old.get(call) != new.get(call));
            touched.extend(moved.map(|&call| (self.thread_of(call), self.call(call).block)));
            self.taken_children = new.clone();
        }
        touched.into_iter().filter_map(|(thread, block)| self.top_block(thread, block)).min()
    }

    /// The latest report on how the sub-agent that a call started has ended.
    pub fn agent_end(&self, id: CallId) -> Option<AgentEnd> {
        let call = self.call(id);
        // News of a nested sub-agent may go to the session's own agent.
        [id.file, 0].into_iter().find_map(|file| {
            let reports = call
                .handles
                .iter()
                .chain([&call.id])
                .filter_map(|key| self.log(file).agent_ends.get(key));
            reports.max_by_key(|end| end.order).copied()
        })
    }

    /// Inline sub-agents whose call is not in the file.
    pub fn unclaimed(&self) -> &[ThreadId] {
        &self.links().unclaimed
    }

    fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::of(self))
    }
}
