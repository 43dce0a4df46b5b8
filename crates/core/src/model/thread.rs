//! One agent's conversation: its blocks in file order, cut into turns.
//!
//! Invariant: blocks are only appended or lengthened, and no turn is empty. A block's index
//! is therefore an identity that a live view can keep.

use std::ops::Range;

use crate::body::Body;
use crate::browser::state::BrowserState;
use crate::classify::NamedPaths;
use crate::event::{InlineAgent, Millis, Notice, Prompt};
use crate::state::Ending;
use crate::summary::LedgerRow;

pub enum Block {
    Prompt(Prompt),
    Reply {
        text: String,
        may_end: bool,
    },
    Thinking(Body),
    /// An index into the file's calls.
    Call(usize),
    Notice(Notice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Current,
    Rewound,
    Inherited,
}

#[derive(Clone)]
pub struct Turn {
    pub start: usize,
    pub standing: Standing,
    pub ending: Option<Ending>,
    /// It waits for an answer, whether or not its agent lives.
    pub is_paused: bool,
    /// The agent's own account of what it did to files.
    pub ledger: Vec<LedgerRow>,
    /// The block that it goes on from.
    after: Option<usize>,
}

#[derive(Default)]
pub struct Thread {
    pub lane: Option<InlineAgent>,
    pub blocks: Vec<Block>,
    /// When each block was written, where its file says.
    pub times: Vec<Option<Millis>>,
    pub turns: Vec<Turn>,
    pub named: NamedPaths,
    pub story: BrowserState,
    /// A turn has ended since each block before this one, so none of them is still running.
    pub settled: usize,
    /// Its last block may still grow.
    pub is_chunked: bool,
    /// How many times it has changed.
    pub edits: u64,
    /// The earliest block that has changed since a host last took this.
    pub touched: Option<usize>,
    /// The block that the conversation goes on from: the last, unless it was rewound.
    tip: Option<usize>,
    /// The next block starts a turn.
    cut: bool,
    /// The agent announced the current turn, and has not ended it.
    announced: bool,
    inheriting: bool,
}

impl Thread {
    pub fn inline(lane: InlineAgent) -> Self {
        Self { lane: Some(lane), ..Self::default() }
    }

    pub fn touch(&mut self, block: usize) {
        self.edits += 1;
        self.touched = Some(self.touched.map_or(block, |earlier| earlier.min(block)));
    }

    pub fn touch_last(&mut self) {
        self.touch(self.blocks.len().saturating_sub(1));
    }

    pub fn tip(&self) -> Option<usize> {
        self.tip
    }

    pub fn range(&self, turn: usize) -> Range<usize> {
        self.turns[turn].start
            ..self.turns.get(turn + 1).map_or(self.blocks.len(), |next| next.start)
    }

    pub fn turn_of(&self, block: usize) -> usize {
        self.turns.partition_point(|turn| turn.start <= block).saturating_sub(1)
    }

    /// The run of calls and thinking that a block is in, or else the block alone.
    pub fn run_around(&self, block: usize) -> Range<usize> {
        let (turn, is_work) = (self.range(self.turn_of(block)), |block: &&Block| {
            matches!(block, Block::Call(_) | Block::Thinking(_))
        });
        match self.blocks[block..turn.end].iter().take_while(is_work).count() {
            0 => block..block + 1,
            after => {
                block - self.blocks[turn.start..block].iter().rev().take_while(is_work).count()
                    ..block + after
            }
        }
    }

    pub fn has_prompt(&self, turn: usize) -> bool {
        self.blocks[self.range(turn)].iter().any(|block| matches!(block, Block::Prompt(_)))
    }

    /// The first prompt that was not inherited.
    pub fn first_prompt(&self) -> Option<&Prompt> {
        let own = self.turns.iter().find(|turn| turn.standing != Standing::Inherited)?;
        self.blocks[own.start..].iter().find_map(|block| match block {
            Block::Prompt(prompt) => Some(prompt),
            Block::Reply { .. } | Block::Thinking(_) | Block::Call(_) | Block::Notice(_) => None,
        })
    }

    pub fn announce_turn(&mut self) {
        let only_prompt = self.turns.last().is_some_and(|turn| {
            turn.ending.is_none() && matches!(self.blocks[turn.start..], [Block::Prompt(_)])
        });
        self.cut |= self.announced || !only_prompt;
        self.announced = true;
    }

    pub fn end_turn(&mut self, ending: Ending) {
        self.announced = false;
        self.settled = self.blocks.len();
        self.touch_turn();
        // A routine end marker often follows the record that said how the turn really ended.
        if let Some(turn) = self.turns.last_mut().filter(|_| !self.cut)
            && (turn.ending.is_none() || ending != Ending::Success)
        {
            turn.ending = Some(ending);
        }
    }

    pub fn pause(&mut self, is_paused: bool) {
        if let Some(turn) = self.turns.last_mut().filter(|turn| turn.is_paused != is_paused) {
            turn.is_paused = is_paused;
            self.touch_turn();
        }
    }

    pub fn touch_turn(&mut self) {
        self.touch(self.turns.last().map_or(0, |turn| turn.start));
    }

    pub fn push(&mut self, block: Block, time: Option<Millis>) {
        // A new turn also closes the one before.
        self.touch_last();
        let is_open = self.turns.last().is_some_and(|turn| turn.ending.is_none());
        let starts_turn = match &block {
            Block::Prompt(prompt) => !(is_open && (self.announced || prompt.steering)),
            Block::Notice(Notice::Typed(_)) => !(is_open && self.announced),
            Block::Notice(_) => !is_open,
            // Work after the end, as when a hook sends the agent back, is the same turn's.
            Block::Reply { .. } | Block::Thinking(_) | Block::Call(_) => self.turns.is_empty(),
        };
        if std::mem::take(&mut self.cut) || starts_turn {
            let standing = if self.inheriting { Standing::Inherited } else { Standing::Current };
            self.turns.push(Turn {
                start: self.blocks.len(),
                standing,
                ending: None,
                is_paused: false,
                ledger: Vec::new(),
                after: self.tip,
            });
            self.named = NamedPaths::default();
        } else if self.turns.last_mut().and_then(|turn| turn.ending.take()).is_some() {
            self.touch_turn();
        }
        self.tip = Some(self.blocks.len());
        self.blocks.push(block);
        self.times.push(time);
    }

    /// Makes the conversation go on after the block `from`, or after that block's turn.
    pub fn branch(&mut self, from: Option<usize>, exact: bool) {
        let end_of_turn = |block: usize| self.range(self.turn_of(block)).end - 1;
        let tip = if exact { from } else { from.map(end_of_turn) };
        if tip == self.tip {
            return;
        }
        self.touch(0);
        if let Some(block) = tip {
            self.split_after(block);
        }
        let kept = self.ancestors(tip);
        let is_left =
            |turn: usize| self.turns[turn].standing == Standing::Current && !kept.contains(&turn);
        // Bookkeeping is not always chained, so only leaving a prompt behind is a rewind.
        if !exact && !(0..self.turns.len()).any(|turn| is_left(turn) && self.has_prompt(turn)) {
            return;
        }
        for (index, turn) in self.turns.iter_mut().enumerate() {
            if turn.standing != Standing::Inherited {
                turn.standing =
                    if kept.contains(&index) { Standing::Current } else { Standing::Rewound };
            }
        }
        // The turn that is taken up again was not cut off.
        if let Some(&last) = kept.last().filter(|_| exact) {
            self.turns[last].ending.get_or_insert(Ending::Success);
        }
        (self.tip, self.cut) = (tip, true);
    }

    /// Takes back the last `count` turns that have a prompt.
    pub fn roll_back(&mut self, count: usize) {
        let prompted =
            self.ancestors(self.tip).into_iter().rev().filter(|&turn| self.has_prompt(turn));
        if let Some(earliest) = prompted.take(count).last() {
            self.branch(self.turns[earliest].after, true);
        }
    }

    pub fn set_inheriting(&mut self, inheriting: bool) {
        self.cut |= self.inheriting != inheriting;
        self.inheriting = inheriting;
    }

    pub fn is_inheriting(&self) -> bool {
        self.inheriting
    }

    /// Marks every block up to `last` as inherited.
    pub fn inherit(&mut self, last: usize) {
        self.touch(0);
        self.split_after(last);
        self.cut |= last + 1 == self.blocks.len();
        for turn in self.turns.iter_mut().take_while(|turn| turn.start <= last) {
            turn.standing = Standing::Inherited;
        }
    }

    /// The turns that lead to `tip`.
    fn ancestors(&self, tip: Option<usize>) -> std::collections::BTreeSet<usize> {
        let turn_of = |block: Option<usize>| block.map(|block| self.turn_of(block));
        std::iter::successors(turn_of(tip), |&turn| turn_of(self.turns[turn].after)).collect()
    }

    fn split_after(&mut self, block: usize) {
        let index = self.turn_of(block);
        if block + 1 < self.range(index).end {
            let rest = Turn { start: block + 1, after: Some(block), ..self.turns[index].clone() };
            self.turns[index].ending = Some(Ending::Success);
            self.turns.insert(index + 1, rest);
        }
    }
}
