//! A session: its own file, and those of its sub-agents.

use std::sync::OnceLock;

use super::call::Call;
use super::links::Links;
use super::log::{AgentEnd, Log};
use super::thread::{Standing, Thread};
use crate::feed::Feed;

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

pub struct Session {
    /// The session's own file comes first.
    feeds: Vec<Feed>,
    links: OnceLock<Links>,
}

impl Default for Session {
    fn default() -> Self {
        Self { feeds: vec![Feed::new(0)], links: OnceLock::new() }
    }
}

impl Session {
    /// Adds a sub-agent's file, and returns its number.
    pub fn add_file(&mut self) -> usize {
        self.feeds.push(Feed::new(self.feeds.len() as u32));
        self.feeds.len() - 1
    }

    pub fn feeds(&self) -> &[Feed] {
        &self.feeds
    }

    pub fn feeds_mut(&mut self) -> &mut [Feed] {
        self.links.take();
        &mut self.feeds
    }

    pub fn log(&self, file: usize) -> &Log {
        &self.feeds[file].log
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
