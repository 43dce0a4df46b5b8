//! Adds blocks to the current thread, and lengthens its last one.

use super::Log;
use crate::body::EmptyStore;
use crate::event::Notice;
use crate::model::thread::Block;

impl Log {
    pub(super) fn push_block(&mut self, mut block: Block) {
        if !self.secrets.is_empty() {
            block.conceal(&self.secrets.distinctive());
        }
        // This is the first block since the agent exited, so the turn that it left may go on.
        if self.blocks_at_exit == Some(self.threads[0].blocks.len()) {
            self.threads[0].mark_turn_changed();
        }
        self.threads[self.current_thread].push(block, self.now);
    }

    pub(super) fn add_reply_chunk(&mut self, chunk: &str) {
        let thread = self.thread_mut();
        thread.is_chunked = true;
        if let Some(Block::Reply { text, .. }) = thread.unsettled_last_block() {
            text.push_str(chunk);
            self.last_block_changed();
        } else if !chunk.trim().is_empty() {
            self.push_block(Block::Reply { text: chunk.to_owned(), may_end: false });
        }
    }

    pub(super) fn add_thinking_chunk(&mut self, chunk: &str) {
        let thread = self.thread_mut();
        thread.is_chunked = true;
        if let Some(Block::Thinking(body)) = thread.unsettled_last_block() {
            let so_far = body.text(&EmptyStore).unwrap_or_default();
            *body = (so_far + chunk).into();
            self.last_block_changed();
        } else if !chunk.trim().is_empty() {
            self.push_block(Block::Thinking(chunk.to_owned().into()));
        }
    }

    /// Adds a notice, or completes the one before it: some agents write one in two records.
    pub(super) fn add_notice(&mut self, notice: Notice) {
        if let Notice::PullRequest(url) = &notice
            && let Some(branch) = &self.facts.branch
        {
            self.facts.pull_requests.push((branch.clone(), url.clone()));
        }
        self.thread_mut().mark_last_changed();
        let previous = match self.thread_mut().blocks.last_mut() {
            Some(Block::Notice(previous)) => Some(previous),
            _ => None,
        };
        match (previous, notice) {
            // This is only the output of a typed command. Without that command it is not shown.
            (previous, Notice::TypedCommand(output)) if output.command.is_empty() => {
                if let Some(Notice::TypedCommand(command)) = previous {
                    command.exit = command.exit.or(output.exit);
                    if command.output.is_empty() {
                        command.output = output.output;
                    }
                }
            }
            (Some(Notice::Compacted(first)), Notice::Compacted(second))
                if first.summary.is_empty() || second.summary.is_empty() =>
            {
                if first.summary.is_empty() {
                    first.summary = second.summary;
                }
                first.tokens_before = first.tokens_before.or(second.tokens_before);
                first.tokens_after = second.tokens_after.or(first.tokens_after);
            }
            (Some(Notice::Error(previous)), Notice::Error(error)) if *previous == error => {}
            (_, notice) => self.push_block(Block::Notice(notice)),
        }
        self.conceal_last_block();
    }

    fn last_block_changed(&mut self) {
        self.thread_mut().mark_last_changed();
        self.conceal_last_block();
    }

    fn conceal_last_block(&mut self) {
        if let Some(block) = self.threads[self.current_thread].blocks.last_mut() {
            block.conceal(&self.secrets.distinctive());
        }
    }
}
