//! Finds one entry or call again, for a surface that loads a session a piece at a time.
//!
//! Ids come back from outside, so each is checked. One that names nothing gives nothing.

use std::ops::Range;

use super::entries::RANK_FOLD;
use super::{CallView, Entry, EntryId, EntryKind, Scope, Viewer};
use crate::ask::AskStage;
use crate::model::asks::{ASKED, PlacedAsk};
use crate::model::session::{CallId, ThreadId};
use crate::model::thread::{Block, Standing};
use crate::state::{CallState, Status};

/// In blocks.
const NEAR: usize = 8;

impl<'s> Viewer<'s> {
    /// The turns that are shown together with `turn`: itself, or a run of folded history.
    pub fn section(&self, thread: ThreadId, turn: usize) -> Range<usize> {
        let turns = &self.session.thread(thread).turns;
        let standing = turns[turn].standing;
        let is_same =
            |index: &usize| standing != Standing::Current && turns[*index].standing == standing;
        turn - (0..turn).rev().take_while(is_same).count()
            ..turn + 1 + (turn + 1..turns.len()).take_while(is_same).count()
    }

    /// The entries of some of the session's own turns.
    pub fn turn_entries(&self, turns: Range<usize>) -> Vec<Entry<'s>> {
        self.entries_of(self.main(), turns)
    }

    /// The newest thing that the agent was told, said or did.
    pub fn newest(&self) -> Option<Entry<'s>> {
        let is_segment =
            |entry: &Entry<'s>| !matches!(entry.kind, EntryKind::Notice(_) | EntryKind::Files(_));
        let turns = self.session.thread(ThreadId::MAIN).turns.iter().enumerate().rev();
        let mut current = turns.filter(|(_, turn)| turn.standing == Standing::Current);
        current
            .find_map(|(turn, _)| self.turn_entries(turn..turn + 1).into_iter().rfind(is_segment))
    }

    /// The status of one of the session's own turns.
    pub fn status_of(&self, turn: usize) -> Option<Status> {
        self.turn_status(self.main(), turn)
    }

    /// Whether a turn counts where turns are numbered: it is current, and the agent had work in it.
    pub fn is_numbered(&self, turn: usize) -> bool {
        self.session.thread(ThreadId::MAIN).turns[turn].standing == Standing::Current
            && self.status_of(turn).is_some()
    }

    /// Whether the call waits for the user or has just been answered, or a sub-agent's call inside it waits.
    pub fn is_asking(&self, view: CallView) -> bool {
        let is_answered = |held: &PlacedAsk| {
            held.card == view.id && matches!(held.ask.stage, AskStage::Answered(..))
        };
        let mut is_asking = view.state == CallState::Waiting
            || (view.state.is_open() && self.session.asks.of(view.id).is_some_and(is_answered));
        if view.state == CallState::Running {
            self.walk(&self.nested(view), &mut |inner| {
                is_asking |= inner.state == CallState::Waiting
            });
        }
        is_asking
    }

    /// The entry with this id, and some of those after it, which are likely to be wanted next.
    pub fn entries_around(&self, id: EntryId) -> Vec<Entry<'s>> {
        let Some(scope) = self
            .scope_of(id.thread, 0)
            .filter(|_| id.block < self.session.thread(id.thread).blocks.len())
        else {
            return Vec::new();
        };
        let turn = self.session.thread(id.thread).turn_of(id.block);
        if id.rank == RANK_FOLD {
            return self.entries_of(scope, self.section(id.thread, turn));
        }
        let mut entries = Vec::new();
        let (thread, whole) =
            (self.session.thread(id.thread), self.session.thread(id.thread).range(turn));
        let near = thread.run_around(id.block).start
            ..thread.run_around((id.block + NEAR).min(whole.end - 1)).end;
        self.add_blocks(scope, turn, if id.rank == 0 { near } else { whole }, &mut entries);
        entries
    }

    pub fn call(&self, id: CallId) -> Option<CallView> {
        match id.file {
            ASKED => self.own_cards().find(|view| view.id == id),
            _ => self.call_below(id, 0),
        }
    }

    /// The number of a notebook cell among those of its file, counting from 1.
    pub(super) fn cell_number(&self, id: CallId) -> usize {
        self.session.log(id.file).cells.partition_point(|&index| index <= id.index)
    }

    /// The indexes of the file's calls that write to the to-do list, up to and including `id`.
    pub(super) fn todo_calls_up_to(&self, id: CallId) -> &'s [usize] {
        let all = &self.session.log(id.file).todos;
        &all[..all.partition_point(|&index| index <= id.index)]
    }

    fn call_below(&self, id: CallId, hops: u8) -> Option<CallView> {
        let call = self.session.feeds().get(id.file)?.log.calls.get(id.index)?;
        let scope = self.scope_of(self.session.thread_of(id), hops)?;
        let thread = self.session.thread(scope.thread);
        let Block::Call(index) = thread.blocks[call.block] else { return None };
        let outer = self.call_view(
            CallId { index, ..id },
            self.is_streaming(scope, thread.turn_of(call.block)),
            scope.depth,
        );
        Some(if index == id.index {
            outer
        } else {
            self.call_view(id, outer.state.is_open(), scope.depth)
        })
    }

    fn scope_of(&self, thread: ThreadId, hops: u8) -> Option<Scope> {
        if thread == ThreadId::MAIN {
            return Some(self.main());
        }
        if self.session.unclaimed().contains(&thread) {
            return Some(Scope { thread, live: self.live, depth: 1 });
        }
        let parent = self.session.parent(thread).filter(|_| hops < super::MAX_DEPTH)?;
        self.child_scopes(self.call_below(parent, hops + 1)?).find(|scope| scope.thread == thread)
    }
}
