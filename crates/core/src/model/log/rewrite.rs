//! Rewrites the texts that were put together from pieces.
//!
//! An export masks secrets in a transcript's bytes. That misses a secret that is spread over
//! several records of a stream, so the assembled texts are masked once more.

use super::Log;
use crate::body::{Body, EmptyStore};
use crate::event::{CallStart, Event};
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
        for index in 0..self.calls.len() {
            let Body::Inline(old) = self.calls[index].input.unconcealed() else { continue };
            let new = if Document::parse(old).root().exists() {
                rewrite_json(old)
            } else {
                serde_json::Value::from(rewrite_text(old)).to_string()
            };
            if new != **old {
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
        Block::Reply { text, .. } => *text = rewrite(text),
        Block::Thinking(body) => {
            // A body that cannot be read here is stored in one record, and so was not assembled.
            if let Ok(text) = body.text(&EmptyStore) {
                *body = rewrite(&text).into();
            }
        }
        Block::Prompt(_) | Block::Call(_) | Block::Notice(_) => {}
    }
}
