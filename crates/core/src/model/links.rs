//! Finds the call that started each sub-agent.
//!
//! Links are worked out from what all the files say now, so a parent and its
//! child can be read in either order.

use rustc_hash::FxHashMap;

use super::session::{CallId, Session, ThreadId};

#[derive(Default)]
pub struct Links {
    pub children: FxHashMap<CallId, Vec<ThreadId>>,
    pub parents: FxHashMap<ThreadId, CallId>,
    /// Inline sub-agents that no call claims.
    pub unclaimed: Vec<ThreadId>,
}

#[derive(Default)]
struct Spawns<'s> {
    by_handle: FxHashMap<&'s str, Vec<CallId>>,
    by_prompt: FxHashMap<u64, Vec<CallId>>,
}

impl Links {
    pub fn of(session: &Session) -> Self {
        let mut spawns = Spawns::default();
        for (file, log) in session.logs() {
            for &index in &log.spawns {
                let (id, call) = (CallId { file, index }, &log.calls[index]);
                if file > 0 && session.is_inherited(id) {
                    continue;
                }
                for handle in call.handles.iter().chain([&call.id]) {
                    spawns.by_handle.entry(handle).or_default().push(id);
                }
                if let Some(prompt) = call.prompt {
                    spawns.by_prompt.entry(prompt).or_default().push(id);
                }
            }
        }
        let files = session.logs().skip(1).map(|(file, _)| ThreadId { file, index: 0 });
        let inline = session.logs().flat_map(|(file, log)| {
            (1..log.threads.len()).map(move |index| ThreadId { file, index })
        });
        let mut links = Self::default();
        let mut unnamed = Vec::new();
        for child in files.chain(inline) {
            match named_call(session, &spawns, child) {
                Some(call) => links.add(call, child),
                None => unnamed.push(child),
            }
        }
        for child in unnamed {
            match links
                .prompted_call(session, &spawns, child)
                .or_else(|| running_cell(session, child))
            {
                Some(call) => links.add(call, child),
                None if child.index > 0 && !is_warm_up(session, child) => {
                    links.unclaimed.push(child)
                }
                None => {}
            }
        }
        links
    }

    /// A sub-agent's own file is whole, so it replaces the copy that some versions keep inline.
    fn add(&mut self, call: CallId, child: ThreadId) {
        let children = self.children.entry(call).or_default();
        if child.index == 0 {
            children.retain(|other| other.index == 0);
        }
        if child.index == 0 || children.iter().all(|other| other.index > 0) {
            children.push(child);
            self.parents.insert(child, call);
        }
    }

    fn prompted_call(
        &self,
        session: &Session,
        spawns: &Spawns<'_>,
        child: ThreadId,
    ) -> Option<CallId> {
        let prompt = session.thread(child).first_prompt()?.hash();
        let is_free = |call: &CallId| {
            let mut taken = self.children.get(call).into_iter().flatten();
            taken.all(|other| child.index == 0 && other.index > 0)
                && session.thread_of(*call) != child
        };
        spawns.by_prompt.get(&prompt)?.iter().copied().find(is_free)
    }
}

fn named_call(session: &Session, spawns: &Spawns<'_>, child: ThreadId) -> Option<CallId> {
    let handles: Vec<&String> = match &session.thread(child).lane {
        Some(lane) => lane.call.iter().chain([&lane.key]).collect(),
        None => session.log(child.file).facts.handles.iter().collect(),
    };
    let started = session.log(child.file).facts.started;
    handles.into_iter().find_map(|handle| {
        let calls = spawns.by_handle.get(&**handle)?.iter().copied();
        let calls = calls.filter(|call| session.thread_of(*call) != child);
        // A name can be used again. It then means the latest call before the child began, in the
        // file nearest the top, so that a cycle cannot carry the child away.
        let first = calls.clone().next()?;
        let is_earlier =
            |call: &CallId| call.file == first.file && session.call(*call).started <= started;
        calls.clone().rfind(is_earlier).or(Some(first))
    })
}

/// Code in a notebook cell starts sub-agents without a call, so the time is all there is to go by.
fn running_cell(session: &Session, child: ThreadId) -> Option<CallId> {
    let facts = &session.log(child.file).facts;
    let parent = facts.parent.as_deref().filter(|_| child.index == 0)?;
    let is_parent = |id: &String| parent.contains(&**id);
    let found = session
        .logs()
        .find(|(file, log)| *file != child.file && log.facts.id.as_ref().is_some_and(is_parent));
    let (file, log) = found.unwrap_or((0, session.log(0)));
    let index = *log.cells.iter().rfind(|&&index| log.calls[index].started <= facts.started)?;
    Some(CallId { file, index })
}

/// An agent that was only started to fill the model's cache has no work to show.
fn is_warm_up(session: &Session, child: ThreadId) -> bool {
    let has_calls = || session.log(child.file).calls.iter().any(|call| call.thread == child.index);
    session.thread(child).first_prompt().is_some_and(|prompt| prompt.is_warm_up) && !has_calls()
}
