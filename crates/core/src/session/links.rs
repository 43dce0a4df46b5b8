//! Finds the call that started each sub-agent.
//!
//! Links are worked out from what all the files say now, so a parent and its
//! child can be read in either order.

use rustc_hash::FxHashMap;

use super::ids::{CallId, ThreadId};
use crate::model::call::Call;
use crate::model::log::Log;
use crate::model::thread::Thread;

#[derive(Default)]
pub struct Links {
    pub children: FxHashMap<CallId, Vec<ThreadId>>,
    pub parents: FxHashMap<ThreadId, CallId>,
    /// Inline sub-agents that no call claims.
    pub unclaimed: Vec<ThreadId>,
    /// Inline sub-agents that have a file of their own too, each with the number of that file.
    pub copies: FxHashMap<ThreadId, usize>,
}

impl Links {
    /// Links the threads of a session whose files have these `logs`.
    pub fn of(logs: &[&Log]) -> Self {
        let finder = CallFinder::new(logs);
        let mut links = Self::default();
        // Names are certain, so every named sub-agent is linked before any guess is made.
        let mut unnamed = Vec::new();
        for child in sub_agent_threads(logs) {
            match finder.by_name(child) {
                Some(call) => links.add(call, child),
                None => unnamed.push(child),
            }
        }
        for child in unnamed {
            if let Some(call) = finder.by_prompt(child, &links).or_else(|| finder.by_time(child)) {
                links.add(call, child);
            } else if child.is_inline() && !finder.is_warm_up(child) {
                links.unclaimed.push(child);
            }
        }
        links
    }

    /// A sub-agent's own file is whole, so it replaces the copy that some versions keep inline.
    fn add(&mut self, call: CallId, child: ThreadId) {
        let children = self.children.entry(call).or_default();
        if !child.is_inline() {
            for copy in children.extract_if(.., |other| other.is_inline()) {
                self.copies.insert(copy, child.file);
            }
        } else if let Some(whole) = children.iter().find(|other| !other.is_inline()) {
            self.copies.insert(child, whole.file);
            return;
        }
        children.push(child);
        self.parents.insert(child, call);
    }

    /// True if `call` has no child, or only inline copies that the file `child` would replace.
    fn has_room(&self, call: CallId, child: ThreadId) -> bool {
        let Some(children) = self.children.get(&call) else { return true };
        children.iter().all(|other| other.is_inline() && !child.is_inline())
    }
}

/// Every thread but the main one: first those that have their own files, then the inline ones.
fn sub_agent_threads(logs: &[&Log]) -> Vec<ThreadId> {
    let mut threads: Vec<ThreadId> =
        (1..logs.len()).map(|file| ThreadId { file, index: 0 }).collect();
    for (file, log) in logs.iter().enumerate() {
        threads.extend((1..log.threads.len()).map(|index| ThreadId { file, index }));
    }
    threads
}

/// An index of the calls that start sub-agents.
struct CallFinder<'s> {
    logs: &'s [&'s Log],
    /// By the call's id, and by each of its agent keys.
    calls_by_name: FxHashMap<&'s str, Vec<CallId>>,
    /// By a hash of the prompt that the call gave.
    calls_by_prompt: FxHashMap<u64, Vec<CallId>>,
}

impl<'s> CallFinder<'s> {
    fn new(logs: &'s [&'s Log]) -> Self {
        let mut finder = Self {
            logs,
            calls_by_name: FxHashMap::default(),
            calls_by_prompt: FxHashMap::default(),
        };
        for (file, log) in logs.iter().enumerate() {
            for &index in &log.spawns {
                // A sub-agent's file may start with a copy of its parent's calls.
                if file > 0 && log.is_call_inherited(index) {
                    continue;
                }
                let id = CallId { file, index };
                let call = &log.calls[index];
                for name in call.agent_keys.iter().chain([&call.id]) {
                    finder.calls_by_name.entry(name).or_default().push(id);
                }
                if let Some(prompt) = call.prompt_hash {
                    finder.calls_by_prompt.entry(prompt).or_default().push(id);
                }
            }
        }
        finder
    }

    fn call(&self, id: CallId) -> &Call {
        &self.logs[id.file].calls[id.index]
    }

    fn thread(&self, id: ThreadId) -> &Thread {
        &self.logs[id.file].threads[id.index]
    }

    fn is_made_by(&self, call: CallId, thread: ThreadId) -> bool {
        call.file == thread.file && self.call(call).thread == thread.index
    }

    /// The call that has one of the child's names.
    fn by_name(&self, child: ThreadId) -> Option<CallId> {
        let call_named = |name: &String| self.call_named(name, child);
        match &self.thread(child).inline_agent {
            Some(agent) => agent.call.iter().chain([&agent.key]).find_map(call_named),
            None => self.logs[child.file].facts.agent_keys.iter().find_map(call_named),
        }
    }

    /// A name can be used again. It then means the latest call before the child began, in the first
    /// file that has the name. Keeping to that file stops a cycle from detaching the child.
    fn call_named(&self, name: &str, child: ThreadId) -> Option<CallId> {
        let child_started = self.logs[child.file].facts.started;
        let named = self.calls_by_name.get(name)?.iter().copied();
        let mut candidates = named.filter(|&call| !self.is_made_by(call, child));
        let first = candidates.next()?;
        let latest = candidates
            .rfind(|&call| call.file == first.file && self.call(call).started <= child_started);
        Some(latest.unwrap_or(first))
    }

    /// The first call that gave the child's prompt and is not taken.
    fn by_prompt(&self, child: ThreadId, links: &Links) -> Option<CallId> {
        let prompt = self.thread(child).first_prompt()?.hash();
        let mut calls = self.calls_by_prompt.get(&prompt)?.iter().copied();
        calls.find(|&call| links.has_room(call, child) && !self.is_made_by(call, child))
    }

    /// The last notebook cell that began before the child did. Code in a cell starts sub-agents
    /// without a call, so only the time links them.
    fn by_time(&self, child: ThreadId) -> Option<CallId> {
        if child.is_inline() {
            return None;
        }
        let facts = &self.logs[child.file].facts;
        // The parent may be given as a path, which has its id in it.
        let parent = facts.parent.as_deref()?;
        let is_parent = |&file: &usize| {
            let id = self.logs[file].facts.id.as_deref();
            file != child.file && id.is_some_and(|id| parent.contains(id))
        };
        let file = (0..self.logs.len()).find(is_parent).unwrap_or(0);
        let mut cells = self.logs[file].cells.iter().map(|&index| CallId { file, index });
        cells.rfind(|&cell| self.call(cell).started <= facts.started)
    }

    /// True if the child was only started to fill the model's cache, and has no work to show.
    fn is_warm_up(&self, child: ThreadId) -> bool {
        self.thread(child).first_prompt().is_some_and(|prompt| prompt.is_warm_up)
            && self.logs[child.file].calls.iter().all(|call| call.thread != child.index)
    }
}
