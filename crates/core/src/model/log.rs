//! All that one file says.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::call::Call;
use super::facts::Facts;
use super::thread::{Block, Thread};
use super::usage::Tally;
use crate::body::{self, EmptyStore};
use crate::browser::secrets::Secrets;
use crate::classify::{self, Act, Bucket, tools::Aliases, tools::Tool};
use crate::event::{
    Amendment, CallStart, Event, Fact, InlineAgent, Millis, Notice, Outcome, Tokens,
};
use crate::state::Ending;

#[derive(Clone, Copy)]
pub struct AgentEnd {
    /// `None` once it has been given more work.
    pub ending: Option<Ending>,
    pub duration: Option<u64>,
    /// Orders reports that came under different names.
    pub order: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Anchor {
    tip: Option<usize>,
    responses: usize,
}

pub struct Log {
    pub facts: Facts,
    /// The file's own agent, then each inline sub-agent.
    pub threads: Vec<Thread>,
    pub calls: Vec<Call>,
    /// The calls that are notebook cells, and those that write to the to-do list.
    pub cells: Vec<usize>,
    pub todos: Vec<usize>,
    /// The calls that start sub-agents.
    pub spawns: Vec<usize>,
    /// The commands whose result said that they go on in the background.
    pub background: Vec<usize>,
    /// The calls that have no result.
    pub unended: BTreeSet<usize>,
    /// How many blocks there were when its agent's process ended.
    pub exited: Option<usize>,
    pub agent_ends: FxHashMap<String, AgentEnd>,
    /// `agent_ends` has changed since a host last took this.
    pub has_agent_news: bool,
    pub bad_lines: usize,
    pub aliases: Aliases,
    /// The passwords that are hidden in it.
    pub secrets: Secrets,
    /// The calls whose result has come in the record that is being read, and may tell of the page.
    pub(super) page_results: Vec<usize>,
    by_id: FxHashMap<String, usize>,
    /// The thread of each inline sub-agent, by its key.
    lanes: FxHashMap<String, usize>,
    /// What was said of calls that have not been seen yet.
    early: FxHashMap<String, Vec<Update>>,
    anchors: FxHashMap<u64, Anchor>,
    first_anchor: Option<u64>,
    /// Where the history ends that another file showed to be inherited.
    inherited: Option<Anchor>,
    usage: Tally,
    lane: usize,
    /// The folder that the agent is in now.
    cwd: String,
    now: Option<Millis>,
    events: usize,
}

enum Update {
    Amend(Amendment),
    End(Outcome),
}

impl Log {
    /// An empty log that classifies calls by the tools in `aliases`.
    pub fn new(aliases: Aliases) -> Self {
        Self {
            facts: Facts::default(),
            threads: vec![Thread::default()],
            calls: Vec::new(),
            cells: Vec::new(),
            todos: Vec::new(),
            spawns: Vec::new(),
            background: Vec::new(),
            unended: BTreeSet::new(),
            exited: None,
            agent_ends: FxHashMap::default(),
            has_agent_news: false,
            inherited: None,
            bad_lines: 0,
            aliases,
            secrets: Secrets::default(),
            page_results: Vec::new(),
            by_id: FxHashMap::default(),
            lanes: FxHashMap::default(),
            early: FxHashMap::default(),
            anchors: FxHashMap::default(),
            first_anchor: None,
            usage: Tally::default(),
            lane: 0,
            cwd: String::new(),
            now: None,
            events: 0,
        }
    }
}

impl Log {
    pub fn apply(&mut self, event: Event<'_>) {
        self.events += 1;
        match event {
            Event::Clock(now) => {
                self.now = Some(now);
                self.facts.started.get_or_insert(now);
                self.facts.updated = self.facts.updated.max(self.now);
            }
            Event::ThreadSwitched(lane) => self.enter(lane),
            Event::Fact(fact) => self.learn(fact),
            Event::TurnStarted => self.thread().announce_turn(),
            Event::TurnEnded(ending) => self.thread().end_turn(ending),
            Event::TurnPaused(is_paused) => self.thread().pause(is_paused),
            Event::Exited => {
                self.thread().touch_last();
                self.exited = Some(self.threads[0].blocks.len());
            }
            Event::Prompt(prompt) => self.push(Block::Prompt(prompt)),
            Event::Reply { text, .. } if text.trim().is_empty() => {}
            Event::Reply { text, may_end } => self.push(Block::Reply { text, may_end }),
            Event::Thinking(body) => self.push(Block::Thinking(body)),
            Event::ReplyChunk(text) => self.add_chunk(text, false),
            Event::ThinkingChunk(text) => self.add_chunk(text, true),
            Event::Notice(notice) => self.notice(notice),
            Event::CallStarted(start) => self.start_call(&start),
            Event::CallAmended(id, amendment) => self.update(id, Update::Amend(amendment)),
            Event::CallEnded(id, outcome) => self.update(id, Update::End(outcome)),
            Event::AgentEnded { key, ending, duration } => {
                self.end_agent(key, Some(ending), duration)
            }
            Event::AgentResumed(key) => self.end_agent(key, None, None),
            Event::Usage { response, tokens } => self.usage.add(response, tokens),
            Event::UsageTotal(tokens) => self.usage.set_total(tokens),
            Event::UsageInherited(tokens) => self.usage.set_inherited_total(tokens),
            Event::Anchor(key) => {
                self.first_anchor.get_or_insert(key);
                self.anchors.insert(
                    key,
                    Anchor { tip: self.threads[0].tip(), responses: self.usage.responses() },
                );
            }
            Event::Branch(point) => {
                let (from, exact) = match point {
                    crate::event::BranchPoint::At(from) => (from, true),
                    crate::event::BranchPoint::AfterTurnOf(from) => (from, false),
                };
                if from.is_none() {
                    self.threads[0].branch(None, exact);
                }
                let key = from.unwrap_or_default();
                if let Some(anchor) = self.anchors.get(&key) {
                    self.threads[0].branch(anchor.tip, exact);
                }
            }
            Event::RolledBack(count) => self.threads[0].roll_back(count),
            Event::Inheriting(inheriting) => self.threads[0].set_inheriting(inheriting),
            // A session that goes on in its own file under a new id has inherited nothing.
            Event::Inherited(from) if self.facts.file_stem.as_deref() == Some(from) => {}
            Event::Inherited(_) => {
                let tip = self.threads[0].blocks.len().checked_sub(1);
                self.inherit(Anchor { tip, responses: self.usage.responses() });
            }
        }
        if self.threads[0].is_inheriting() {
            self.usage.inherit(self.usage.responses());
        }
    }

    pub fn usage(&self) -> Option<Tokens> {
        self.usage.own()
    }

    /// An agent that was opened and closed again leaves a session with nothing to see.
    pub fn has_work(&self) -> bool {
        self.threads[0].blocks.iter().any(|block| !matches!(block, Block::Notice(_)))
    }

    pub fn find_call(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// Identifies the first record. A fork has the same one as the session that it copies.
    pub fn origin(&self) -> Option<u64> {
        self.first_anchor
    }

    /// Marks the history that this file shares with `earlier` as inherited.
    pub fn inherit_from(&mut self, earlier: &Self) {
        let shared = self.anchors.iter().filter(|(key, _)| earlier.anchors.contains_key(key));
        if let Some(last) = shared.map(|(_, anchor)| *anchor).max() {
            self.inherited = Some(last);
            self.inherit(last);
        }
    }

    /// Takes what a host told `original`, which has the same records with other words in them.
    pub fn adopt(&mut self, original: &Self) {
        self.facts.handles.clone_from(&original.facts.handles);
        if let Some(last) = original.inherited.filter(|last| {
            last.tip < Some(self.threads[0].blocks.len())
                && last.responses <= self.usage.responses()
        }) {
            self.inherit(last);
        }
    }

    fn inherit(&mut self, last: Anchor) {
        self.usage.inherit(last.responses);
        if let Some(tip) = last.tip {
            self.threads[0].inherit(tip);
        }
    }

    fn thread(&mut self) -> &mut Thread {
        &mut self.threads[self.lane]
    }

    fn push(&mut self, mut block: Block) {
        if !self.secrets.is_empty() {
            block.conceal(&self.secrets.distinctive());
        }
        // The turn that the agent left may go on.
        if self.exited == Some(self.threads[0].blocks.len()) {
            self.threads[0].touch_turn();
        }
        self.threads[self.lane].push(block, self.now);
    }

    fn add_chunk(&mut self, chunk: &str, is_thinking: bool) {
        let thread = &mut self.threads[self.lane];
        thread.is_chunked = true;
        let is_open = thread.settled < thread.blocks.len();
        match thread.blocks.last_mut().filter(|_| is_open) {
            Some(Block::Reply { text, .. }) if !is_thinking => text.push_str(chunk),
            Some(Block::Thinking(body)) if is_thinking => {
                *body = (body.text(&EmptyStore).unwrap_or_default() + chunk).into()
            }
            _ if chunk.trim().is_empty() => return,
            _ if is_thinking => return self.push(Block::Thinking(chunk.to_owned().into())),
            _ => return self.push(Block::Reply { text: chunk.to_owned(), may_end: false }),
        }
        thread.touch_last();
        thread
            .blocks
            .last_mut()
            .into_iter()
            .for_each(|block| block.conceal(&self.secrets.distinctive()));
    }

    fn enter(&mut self, lane: Option<InlineAgent>) {
        let Some(lane) = lane else { return self.lane = 0 };
        self.lane = *self.lanes.entry(lane.key.clone()).or_insert(self.threads.len());
        if self.lane == self.threads.len() {
            self.threads.push(Thread::inline(lane));
        }
    }

    fn learn(&mut self, fact: Fact<'_>) {
        if let Fact::Cwd(cwd) = fact
            && !cwd.is_empty()
        {
            cwd.clone_into(&mut self.cwd);
        }
        if self.lane == 0 {
            let is_title = matches!(fact, Fact::Title(..));
            self.facts.learn(fact);
            self.facts
                .title
                .iter_mut()
                .filter(|_| is_title)
                .for_each(|(_, title)| self.secrets.distinctive().hide(title));
        }
    }

    /// Adds a notice, or completes the one before it: some agents write one in two records.
    fn notice(&mut self, notice: Notice) {
        if let Notice::PullRequest(url) = &notice {
            self.facts
                .pull_requests
                .extend(self.facts.branch.clone().map(|branch| (branch, url.clone())));
        }
        self.thread().touch_last();
        match (self.thread().blocks.last_mut(), notice) {
            (Some(Block::Notice(Notice::Typed(typed))), Notice::Typed(rest))
                if rest.command.is_empty() =>
            {
                typed.exit = typed.exit.or(rest.exit);
                if typed.output.is_empty() {
                    typed.output = rest.output;
                }
            }
            (_, Notice::Typed(rest)) if rest.command.is_empty() => {}
            (
                Some(Block::Notice(Notice::Compacted { summary })),
                Notice::Compacted { summary: text },
            ) if summary.is_empty() => {
                *summary = text;
            }
            (Some(Block::Notice(Notice::Error(said))), Notice::Error(text)) if *said == text => {}
            (_, notice) => self.push(Block::Notice(notice)),
        }
        let secrets = self.secrets.distinctive();
        self.thread().blocks.last_mut().into_iter().for_each(|block| block.conceal(&secrets));
    }

    fn end_agent(&mut self, key: &str, ending: Option<Ending>, duration: Option<u64>) {
        self.has_agent_news = true;
        self.agent_ends.insert(key.to_owned(), AgentEnd { ending, duration, order: self.events });
    }

    fn start_call(&mut self, start: &CallStart<'_>) {
        let index = self.find_call(start.id).unwrap_or_else(|| self.add_call(start));
        let call = &mut self.calls[index];
        if !call.streaming && !start.revises {
            return;
        }
        call.streaming = start.streaming;
        call.edits += 1;
        self.threads[call.thread].touch(call.block);
        call.input = start.input.body(body::plain);
        start.input.unwrapped(|input| {
            let tool = start.tool.unwrap_or_else(|| self.aliases.kind_of(start.full_name));
            let mut classified =
                classify::classify_as(tool, start.full_name, input, &self.cwd, &self.aliases);
            let thread = &mut self.threads[call.thread];
            thread.named.add(&mut classified.acts);
            call.page = thread
                .story
                .start_call(
                    self.aliases.known_browser_tool(start.full_name),
                    classified.tool,
                    input,
                    !start.streaming,
                )
                .map(Box::new);
            call.tells_of_page = call.page.is_some() || thread.story.may_read_snapshot(input);
            if call.page.is_some() && classified.tool == Tool::Other {
                (classified.tool, classified.acts) =
                    (Tool::Browser, vec![Act::Use(Bucket::Browser, None)]);
            }
            call.set_input(input, classified);
        });
        let list = match call.tool {
            Tool::Cell => Some(&mut self.cells),
            Tool::Agent => Some(&mut self.spawns),
            tool => [Tool::Todo, Tool::TodoAdd, Tool::TodoUpdate]
                .contains(&tool)
                .then_some(&mut self.todos),
        };
        if let Some(list) = list
            && let Err(place) = list.binary_search(&index)
        {
            list.insert(place, index);
        }
        self.learn_passwords(index);
        for update in self.early.remove(start.id).unwrap_or_default() {
            self.update(start.id, update);
        }
    }

    fn add_call(&mut self, start: &CallStart<'_>) -> usize {
        let index = self.calls.len();
        let mut call = Call::new(start, self.now);
        // A script's calls hang from the outermost one, which bounds how deep views go.
        let script = start.parent.and_then(|id| self.find_call(id)).map(|index| &self.calls[index]);
        (call.thread, call.block) = match script {
            Some(script) => (script.thread, script.block),
            None => {
                self.push(Block::Call(index));
                (self.lane, self.thread().blocks.len() - 1)
            }
        };
        if let Block::Call(outer) = self.threads[call.thread].blocks[call.block]
            && outer != index
        {
            self.calls[outer].nested.push(index);
        }
        self.by_id.insert(start.id.to_owned(), index);
        self.unended.insert(index);
        self.calls.push(call);
        index
    }

    fn update(&mut self, id: &str, update: Update) {
        let Some(index) = self.find_call(id) else {
            return self.early.entry(id.to_owned()).or_default().push(update);
        };
        let call = &mut self.calls[index];
        call.edits += 1;
        self.threads[call.thread].touch(call.block);
        let is_capture = matches!(update, Update::Amend(Amendment::Element { .. }));
        match update {
            Update::Amend(amendment) => call.amend(amendment, &self.cwd),
            Update::End(outcome) => {
                if outcome.background && call.tool == Tool::Command && !call.in_background() {
                    self.background.push(index);
                }
                self.unended.remove(&index);
                (call.outcome, call.ended) = (Some(outcome), self.now);
                self.page_results.extend(call.tells_of_page.then_some(index));
            }
        }
        match is_capture {
            true => self.learn_passwords(index),
            false => self.calls[index].conceal(&self.secrets),
        }
    }
}
