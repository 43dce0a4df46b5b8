//! Keeps the blocks of each message that has an id, and changes them in place.

use super::{Log, MessagePlace};
use crate::body::EmptyStore;
use crate::event::{MessageEdit, MessageKind, MessageUpdate, Notice, Prompt};
use crate::model::thread::{Block, Thread};

impl Log {
    pub(super) fn update_message(&mut self, update: MessageUpdate<'_>) {
        let mut place = self
            .messages
            .remove(&update.id)
            .unwrap_or(MessagePlace { thread: self.current_thread, blocks: Vec::new() });
        let thread = &self.threads[place.thread];
        place.blocks.retain(|&block| !thread.blocks[block].is_vacant());

        let id = update.id;
        let current_thread = std::mem::replace(&mut self.current_thread, place.thread);
        match update.edit {
            MessageEdit::Replace => self.replace_message(&mut place.blocks, update),
            MessageEdit::Append | MessageEdit::AppendUntilEnded => {
                self.lengthen_message(&mut place.blocks, update);
            }
        }
        self.current_thread = current_thread;
        self.messages.insert(id, place);
    }

    pub(super) fn end_message(&mut self, id: u64) {
        let Some(place) = self.messages.get(&id) else { return };
        let thread = &mut self.threads[place.thread];
        if let Some(&block) = place.blocks.last()
            && thread.open_messages.remove(&block)
        {
            thread.mark_changed(block);
        }
    }

    fn lengthen_message(&mut self, blocks: &mut Vec<usize>, update: MessageUpdate<'_>) {
        let stays_open = update.edit == MessageEdit::AppendUntilEnded;
        let thread = self.thread_mut();
        thread.is_chunked = true;
        let block = match blocks.last() {
            Some(&block) if can_grow(thread, block) => {
                lengthen(&mut thread.blocks[block], update);
                self.block_changed(block);
                block
            }
            _ if is_blank(&update) => return,
            _ => self.push_message(blocks, update),
        };
        if stays_open {
            self.thread_mut().open_messages.insert(block);
        }
    }

    fn replace_message(&mut self, blocks: &mut Vec<usize>, update: MessageUpdate<'_>) {
        let thread = self.thread_mut();
        if blocks.len() > 1 && has_same_words(thread, blocks, update.text) {
            return;
        }
        let kept = if is_blank(&update) { 0 } else { blocks.len().min(1) };
        for block in blocks.split_off(kept) {
            thread.replace(block, Block::VACANT);
        }
        if let Some(&block) = blocks.first() {
            thread.blocks[block] = new_block(update);
            self.block_changed(block);
        } else if !is_blank(&update) {
            self.push_message(blocks, update);
        }
    }

    /// Returns the index of the new block.
    fn push_message(&mut self, blocks: &mut Vec<usize>, update: MessageUpdate<'_>) -> usize {
        let block = self.thread_mut().blocks.len();
        self.push_block(new_block(update));
        blocks.push(block);
        block
    }

    fn block_changed(&mut self, block: usize) {
        let thread = &mut self.threads[self.current_thread];
        thread.blocks[block].conceal(&self.secrets.distinctive());
        thread.mark_changed(block);
    }
}

/// True if the message in `block` is open, or if no call or notice has come after it.
fn can_grow(thread: &Thread, block: usize) -> bool {
    let is_message = |later: &Block| {
        matches!(later, Block::Reply { .. } | Block::Thinking(_)) || later.is_vacant()
    };
    block >= thread.settled_blocks
        && (thread.open_messages.contains(&block)
            || thread.blocks[block + 1..].iter().all(is_message))
}

fn is_blank(update: &MessageUpdate<'_>) -> bool {
    update.text.trim().is_empty() && update.images.is_empty()
}

/// True if `blocks` together say `text`, apart from spaces.
fn has_same_words(thread: &Thread, blocks: &[usize], text: &str) -> bool {
    let mut shown = String::new();
    for &block in blocks {
        match &thread.blocks[block] {
            Block::Reply { text, .. } => shown.push_str(text),
            Block::Thinking(body) => shown.push_str(&body.text(&EmptyStore).unwrap_or_default()),
            Block::Prompt(_) | Block::Call(_) | Block::Notice(_) => return false,
        }
    }
    let is_visible = |c: &char| !c.is_whitespace();
    shown.chars().filter(is_visible).eq(text.chars().filter(is_visible))
}

fn new_block(update: MessageUpdate<'_>) -> Block {
    let text = update.text.to_owned();
    match update.kind {
        MessageKind::Prompt => Block::Prompt(Prompt::new(text, update.images)),
        MessageKind::Reply => Block::Reply { text, may_end: false },
        MessageKind::Thinking => Block::Thinking(text.into()),
        MessageKind::FromAgent(from) => {
            Block::Notice(Notice::Message { from: from.to_owned(), text })
        }
    }
}

fn lengthen(block: &mut Block, update: MessageUpdate<'_>) {
    match block {
        Block::Prompt(prompt) => {
            prompt.text.push_str(update.text);
            prompt.images.extend(update.images);
            prompt.original_hash = None;
        }
        Block::Reply { text, .. } | Block::Notice(Notice::Message { text, .. }) => {
            text.push_str(update.text);
        }
        Block::Thinking(body) => {
            let so_far = body.text(&EmptyStore).unwrap_or_default();
            *body = (so_far + update.text).into();
        }
        Block::Call(_) | Block::Notice(_) => {}
    }
}
