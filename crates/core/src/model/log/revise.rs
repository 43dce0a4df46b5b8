//! Withdraws blocks, and puts in those that a stream tells of late. No block's index is used for
//! another: one that is withdrawn or moved leaves its place vacant.

use super::{Log, TurnSetAside};
use crate::classify::tools::Tool;
use crate::classify::{Act, ActKind};
use crate::event::{Notice, Prompt};
use crate::model::thread::Block;

impl Log {
    /// Prompts stay, since an agent cannot take back what the user wrote.
    pub(super) fn withdraw_since_checkpoint(&mut self) {
        let thread = &self.threads[self.current_thread];
        for block in thread.checkpoint..thread.blocks.len() {
            match self.thread_mut().blocks[block] {
                Block::Prompt(_) => {}
                Block::Call(index) => self.withdraw_call(index, Notice::Vacant),
                Block::Reply { .. } | Block::Thinking(_) | Block::Notice(_) => {
                    self.thread_mut().replace(block, Block::VACANT);
                }
            }
        }
        self.thread_mut().set_checkpoint();
    }

    /// Puts `notice` in a call's place. The call's id is then free for another call.
    pub(super) fn withdraw_call(&mut self, index: usize, notice: Notice) {
        let call = &self.calls[index];
        let mut block = Block::Notice(notice);
        block.conceal(&self.secrets.distinctive());
        self.threads[call.thread].replace(call.block, block);
        self.calls_by_id.remove(&call.id);
        self.open_calls.remove(&index);
        self.withdraw_review(index);
        for list in [&mut self.cells, &mut self.todos, &mut self.spawns, &mut self.background] {
            list.retain(|&other| other != index);
        }
    }

    /// Makes a call one that starts a sub-agent, whatever its tool is named.
    pub(super) fn mark_as_spawn(&mut self, id: &str, name: Option<String>) {
        let Some(index) = self.find_call(id) else { return };
        let Err(position) = self.spawns.binary_search(&index) else { return };
        self.spawns.insert(position, index);
        let call = &mut self.calls[index];
        call.tool = Tool::Agent;
        call.stated_tool = Some(Tool::Agent);
        call.acts = vec![Act::Use(ActKind::Agent, name)];
        call.revision += 1;
        call.conceal(&self.secrets);
        self.threads[call.thread].mark_changed(call.block);
    }

    pub(super) fn reserve_prompt(&mut self) {
        if self.thread_mut().next_block_starts_turn() {
            self.push_block(Block::VACANT);
        }
    }

    pub(super) fn add_late_prompt(&mut self, prompt: Prompt) {
        let thread = &mut self.threads[self.current_thread];
        let start = thread.turns.last().map(|turn| turn.start);
        match start.map(|start| (start, &thread.blocks[start])) {
            Some((start, first)) if first.is_vacant() => {
                let mut block = Block::Prompt(prompt);
                block.conceal(&self.secrets.distinctive());
                thread.replace(start, block);
            }
            // The host has already given it.
            Some((_, Block::Prompt(given))) if given.hash() == prompt.hash() => {}
            _ => self.push_block(Block::Prompt(prompt)),
        }
    }

    pub(super) fn set_turn_aside(&mut self) {
        let thread = &mut self.threads[0];
        let Some(turn) = thread.turns.last().cloned() else { return };
        let mut blocks = Vec::new();
        for block in turn.start..thread.blocks.len() {
            let taken = std::mem::replace(&mut thread.blocks[block], Block::VACANT);
            blocks.push((taken, thread.times[block]));
        }
        thread.mark_turn_changed();
        self.turn_set_aside = Some(TurnSetAside { turn, blocks });
    }

    pub(super) fn put_turn_back(&mut self) {
        let Some(TurnSetAside { turn, blocks }) = self.turn_set_aside.take() else { return };
        let thread = &mut self.threads[0];
        let old_blocks = turn.start..turn.start + blocks.len();
        let distance = thread.blocks.len() - turn.start;
        thread.push_turn(&turn, blocks);

        for call in &mut self.calls {
            if call.thread == 0 && old_blocks.contains(&call.block) {
                call.block += distance;
            }
        }
        for place in self.messages.values_mut().filter(|place| place.thread == 0) {
            for block in place.blocks.iter_mut().filter(|block| old_blocks.contains(block)) {
                *block += distance;
            }
        }
    }
}
