//! Rewrites the texts that were put together from pieces.
//!
//! An export masks secrets in a transcript's bytes. That misses a secret that is spread over
//! several records of a stream or is in base64, so the assembled texts are masked once more.

use super::Log;
use crate::body::{Body, EmptyStore};
use crate::event::{CallStart, Event, Notice};
use crate::json::Document;
use crate::model::thread::Block;

type Rewrite<'a> = &'a dyn Fn(&str) -> String;

impl Log {
    /// `rewrite_json` is applied to inputs that are JSON, and `rewrite_text` to all else.
    pub fn rewrite_assembled(&mut self, rewrite_json: Rewrite<'_>, rewrite_text: Rewrite<'_>) {
        for thread in self.threads.iter_mut().filter(|thread| thread.is_chunked) {
            for block in &mut thread.blocks {
                rewrite_block(block, rewrite_text);
            }
        }
        for block in self.threads.iter_mut().flat_map(|thread| &mut thread.blocks) {
            if let Block::Notice(Notice::Compacted(compaction)) = block {
                rewrite_body(&mut compaction.summary, rewrite_text);
            }
        }
        for call in &mut self.calls {
            call.rewrite_findings(&|text| *text = rewrite_text(text));
            rewrite_body(&mut call.progress, rewrite_text);
            if let Some(outcome) = &mut call.outcome {
                rewrite_body(&mut outcome.output, rewrite_text);
            }
        }
        for index in 0..self.calls.len() {
            let Body::Inline(old) = self.calls[index].input.unconcealed() else { continue };
            let new = if Document::parse(old).root().exists() {
                rewrite_json(old)
            } else {
                serde_json::Value::from(rewrite_text(old)).to_string()
            };
            let is_withdrawn = self.find_call(&self.calls[index].id) != Some(index);
            if new != **old && !is_withdrawn {
                self.replace_input(index, &new);
            }
        }
    }

    /// Gives a call the JSON `input`, and classifies it again.
    fn replace_input(&mut self, index: usize, input: &str) {
        let call = &self.calls[index];
        let id = call.id.clone();
        let name = call.name.clone();
        let full_name = call.full_name().to_owned();
        let input = Document::parse(input);
        let start = CallStart {
            full_name: &full_name,
            tool: call.stated_tool,
            streaming: call.streaming,
            revises: true,
            ..CallStart::new(&id, &name, input.root())
        };
        self.apply(Event::CallStarted(start));
    }
}

fn rewrite_block(block: &mut Block, rewrite: Rewrite<'_>) {
    match block {
        Block::Prompt(prompt) => prompt.text = rewrite(&prompt.text),
        Block::Reply { text, .. } | Block::Notice(Notice::Message { text, .. }) => {
            *text = rewrite(text)
        }
        Block::Thinking(body) => rewrite_body(body, rewrite),
        Block::Call(_) | Block::Notice(_) => {}
    }
}

fn rewrite_body(body: &mut Body, rewrite: Rewrite<'_>) {
    // A body that cannot be read here is stored in one record, and so was not assembled.
    if let Ok(text) = body.text(&EmptyStore) {
        *body = rewrite(&text).into();
    }
}
