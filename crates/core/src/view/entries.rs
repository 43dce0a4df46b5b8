//! Cuts a thread into entries: prompts, replies, groups of calls, file cards and notices.

use std::ops::Range;

use super::pages::Role;
use super::{CallView, Entry, EntryId, EntryKind, GroupItem, GroupView, Key, Scope, Viewer};
use crate::classify::tools::Tool;
use crate::classify::{Act, Bucket};
use crate::event::Notice;
use crate::model::session::{CallId, ThreadId};
use crate::model::thread::{Block, Standing};
use crate::state::Status;
use crate::summary::{Group, LedgerRow, Member, SubAgent};

static SCRIPT: [Act; 1] = [Act::Use(Bucket::Script, None)];

/// What follows a turn's last block, in order.
const RANK_ENDING: u8 = 1;
const RANK_FILES: u8 = 2;
pub(super) const RANK_FOLD: u8 = 3;
const RANK_ASKS: u8 = 4;

impl<'s> Viewer<'s> {
    /// The session's entries after `key`, or all of them. Earlier turns cost nothing.
    pub fn entries(&self, after: Option<Key>) -> Vec<Entry<'s>> {
        let thread = self.session.thread(self.main().thread);
        let first =
            after.map_or(0, |key| self.section(ThreadId::MAIN, thread.turn_of(key.block)).start);
        let mut entries = self.turn_entries(first..thread.turns.len());
        entries.retain(|entry| Some(entry.key) > after);
        entries
    }

    /// The first block of the first entry that a change to the block `touched` can bear on.
    /// In a turn that is still running, that is at most a group away.
    pub fn first_affected(&self, touched: usize) -> usize {
        let thread = self.session.thread(ThreadId::MAIN);
        let Some(last) = thread.blocks.len().checked_sub(1) else { return 0 };
        let turn = thread.turn_of(touched);
        match self.is_streaming(self.main(), turn) {
            true => thread.run_around(touched.min(last)).start,
            false => thread.turns[self.section(ThreadId::MAIN, turn).start].start,
        }
    }

    /// The entries from a block that is the [first affected](Self::first_affected), or the first of a section.
    pub fn entries_from(&self, block: usize) -> Vec<Entry<'s>> {
        let (thread, mut entries) = (self.session.thread(ThreadId::MAIN), Vec::new());
        let turn = thread.turn_of(block);
        if thread.turns.get(turn).is_none_or(|own| own.start == block) {
            return self.turn_entries(turn..thread.turns.len());
        }
        self.add_blocks(self.main(), turn, block..thread.blocks.len(), &mut entries);
        entries
    }

    /// What a call holds: a script's calls, or a sub-agent's work.
    pub fn nested(&self, call: CallView) -> Vec<Entry<'s>> {
        let items: Vec<GroupItem<'s>> =
            self.script_calls(call).into_iter().map(GroupItem::Call).collect();
        let key = Key { block: self.session.call(call.id).block, rank: 0 };
        let id = EntryId { thread: self.session.thread_of(call.id), block: key.block, rank: 0 };
        let live = call.state.is_open();
        let group =
            (!items.is_empty()).then(|| EntryKind::Group(self.group(items, live, None, &[])));
        let group = group.map(|kind| Entry { id, key, settled: !live, kind });
        group
            .into_iter()
            .chain(self.child_scopes(call).flat_map(|scope| self.thread_entries(scope)))
            .collect()
    }

    pub(super) fn thread_entries(&self, scope: Scope) -> Vec<Entry<'s>> {
        self.entries_of(scope, 0..self.session.thread(scope.thread).turns.len())
    }

    pub(super) fn entries_of(&self, scope: Scope, turns: Range<usize>) -> Vec<Entry<'s>> {
        let thread = self.session.thread(scope.thread);
        let mut entries = Vec::new();
        let mut start = turns.start;
        for run in thread.turns[turns].chunk_by(|a, b| a.standing == b.standing) {
            let turns = start..start + run.len();
            start = turns.end;
            match run[0].standing {
                Standing::Current => {
                    turns.for_each(|turn| self.add_turn(scope, turn, &mut entries))
                }
                // A sub-agent inherits from its parent, which is already on view.
                Standing::Inherited if scope.depth > 0 => {}
                standing @ (Standing::Rewound | Standing::Inherited) => {
                    entries.push(self.fold(scope, turns, standing))
                }
            }
        }
        entries
    }

    fn fold(&self, scope: Scope, turns: Range<usize>, standing: Standing) -> Entry<'s> {
        let thread = self.session.thread(scope.thread);
        let mut entries = Vec::new();
        turns.clone().for_each(|turn| self.add_turn(scope, turn, &mut entries));
        let key = Key { block: thread.range(turns.end - 1).end - 1, rank: RANK_FOLD };
        let id = EntryId {
            thread: scope.thread,
            block: thread.turns[turns.start].start,
            rank: RANK_FOLD,
        };
        let count = turns.filter(|&turn| self.turn_status(scope, turn).is_some()).count().max(1);
        let notice = self.fold_notice(standing == Standing::Rewound, count, entries);
        Entry {
            id,
            key,
            settled: standing == Standing::Rewound || key.block + 1 < thread.blocks.len(),
            kind: EntryKind::Notice(notice),
        }
    }

    pub(super) fn add_turn(&self, scope: Scope, turn: usize, entries: &mut Vec<Entry<'s>>) {
        self.add_blocks(scope, turn, self.session.thread(scope.thread).range(turn), entries);
    }

    /// `window` is some of the turn's blocks, and cuts no run of calls.
    pub(super) fn add_blocks(
        &self,
        scope: Scope,
        turn: usize,
        window: Range<usize>,
        entries: &mut Vec<Entry<'s>>,
    ) {
        let thread = self.session.thread(scope.thread);
        let (range, status) = (thread.range(turn), self.turn_status(scope, turn));
        let streaming = self.is_streaming(scope, turn);
        let mut tag =
            status.filter(|status| matches!(status, Status::Cancelled | Status::Interrupted));
        let (file, mut items, mut is_page) = (scope.thread.file, Vec::new(), false);
        let first_entry = entries.len();
        let ledger = if streaming { &[][..] } else { &thread.turns[turn].ledger };
        for index in window.clone() {
            let is_last = index + 1 == range.end;
            let mut settled = true;
            let kind = match &thread.blocks[index] {
                Block::Prompt(prompt) => Some(EntryKind::Prompt {
                    text: &prompt.text,
                    images: self.images(&prompt.images),
                }),
                Block::Reply { text, .. } => {
                    settled = !(streaming && is_last && thread.is_chunked);
                    Some(EntryKind::Reply(text.trim_matches('\n').trim_end()))
                }
                Block::Notice(notice) => {
                    let awaits_output = matches!(notice, Notice::Typed(typed) if typed.shell && typed.output.is_empty());
                    settled = !(streaming && is_last && awaits_output);
                    Some(EntryKind::Notice(self.notice(notice)))
                }
                Block::Thinking(text) => {
                    items.push(GroupItem::Thinking { text, live: streaming && is_last });
                    None
                }
                Block::Call(call) => {
                    let id = CallId { file, index: *call };
                    items.push(GroupItem::Call(self.call_view(id, streaming, scope.depth)));
                    None
                }
            };
            is_page |= self.role(file, &thread.blocks[index]) == Role::Act;
            let next = thread
                .blocks
                .get(index + 1)
                .filter(|next| !is_last && matches!(next, Block::Thinking(_) | Block::Call(_)));
            let group_goes_on = next.is_some_and(|next| {
                self.role(file, next) != if is_page { Role::Other } else { Role::Act }
            });
            let first = index + 1 - items.len().max(1);
            let kind = match kind {
                Some(kind) => kind,
                None if group_goes_on => continue,
                None => {
                    let mut group = self.group(
                        std::mem::take(&mut items),
                        streaming && is_last,
                        tag.take_if(|_| is_last),
                        ledger,
                    );
                    let heading =
                        group.calls().find_map(|call| self.session.call(call.id).heading.clone());
                    heading.into_iter().for_each(|heading| {
                        (group.summary, group.failure_note) = (heading.into(), None)
                    });
                    group.verdict = self
                        .verdict_in(first..=index, group.live)
                        .filter(|_| scope.thread == ThreadId::MAIN);
                    let awaits_result = |call: CallView| {
                        call.state.is_open() && self.session.call(call.id).outcome.is_none()
                    };
                    // What a call is may not be known until its input, or a script's calls, have come.
                    let is_unknown = |next: &Block| {
                        let Block::Call(index) = *next else { return false };
                        let call = self.session.call(CallId { file, index });
                        streaming
                            && call.outcome.is_none()
                            && (call.streaming || call.tool == Tool::Script)
                    };
                    settled = !group.live
                        && !group.calls().any(awaits_result)
                        && !next.is_some_and(is_unknown);
                    let page = std::mem::take(&mut is_page).then(|| Box::new(self.page(&group)));
                    match page {
                        Some(page) => EntryKind::Browser(group, page),
                        None => EntryKind::Group(group),
                    }
                }
            };
            let id = EntryId { thread: scope.thread, block: first, rank: 0 };
            entries.push(Entry { id, key: Key { block: index, rank: 0 }, settled, kind });
        }
        if window.end < range.end || (window.start > range.start && !streaming) {
            return;
        }
        let closing = |rank: u8, kind: EntryKind<'s>| Entry {
            id: EntryId { thread: scope.thread, block: range.start, rank },
            key: Key { block: range.end - 1, rank },
            settled: true,
            kind,
        };
        let files =
            (scope.depth == 0 && !streaming).then(|| self.files(&entries[first_entry..])).flatten();
        entries.extend(
            tag.map(|status| closing(RANK_ENDING, EntryKind::Notice(self.ending_notice(status)))),
        );
        entries.extend(files.map(|files| closing(RANK_FILES, EntryKind::Files(files))));
        let is_end = scope.thread == ThreadId::MAIN && turn + 1 == thread.turns.len();
        let asks: Vec<GroupItem<'s>> =
            self.own_cards().filter(|_| is_end).map(GroupItem::Call).collect();
        if !asks.is_empty() {
            let mut group = self.group(asks, false, None, &[]);
            group.summary.label = self.status_word(Status::Blocked);
            entries.push(Entry { settled: false, ..closing(RANK_ASKS, EntryKind::Group(group)) });
        }
    }

    /// A whole turn in one line: the summary of all its calls. `None` if it made none.
    pub fn turn_line(&self, entries: &[Entry<'s>]) -> Option<GroupView<'s>> {
        let groups = || entries.iter().filter_map(Entry::group);
        let calls: Vec<GroupItem<'s>> =
            groups().flat_map(GroupView::calls).map(GroupItem::Call).collect();
        (!calls.is_empty()).then(|| self.group(calls, groups().any(|group| group.live), None, &[]))
    }

    fn group(
        &self,
        items: Vec<GroupItem<'s>>,
        live: bool,
        tag: Option<Status>,
        ledger: &'s [LedgerRow],
    ) -> GroupView<'s> {
        let mut group = Group { live, ledger, ..Group::default() };
        for item in &items {
            match item {
                GroupItem::Thinking { .. } => group.has_thinking = true,
                GroupItem::Call(call) => self.add_member(*call, &mut group),
            }
        }
        let summary = group.summary(self.words);
        let failure_note =
            (summary.failed > 0).then(|| self.words.counted("group.failed", summary.failed));
        GroupView {
            summary,
            failure_note,
            tag: tag.map(|status| self.status_word(status)),
            verdict: None,
            live,
            items,
        }
    }

    fn add_member(&self, view: CallView, group: &mut Group<'s>) {
        let call = self.session.call(view.id);
        let inner = self.script_calls(view);
        inner.iter().for_each(|call| self.add_member(*call, group));
        group.has_thinking |= call.tool == Tool::Thinking;
        if call.tool == Tool::Agent {
            group.agents.push(SubAgent { name: call.target(), status: view.agent });
        }
        if inner.is_empty() {
            group.calls.push(Member { acts: &call.acts, state: view.state });
        } else if self.has_own_state(view) {
            group.calls.push(Member { acts: &SCRIPT, state: view.state });
        }
    }

    /// Visits each call of `entries` and each call inside those. Folded history is passed over.
    pub(super) fn walk(&self, entries: &[Entry<'s>], visit: &mut dyn FnMut(CallView)) {
        for call in entries.iter().filter_map(Entry::group).flat_map(GroupView::calls) {
            visit(call);
            self.walk(&self.nested(call), visit);
        }
    }
}
