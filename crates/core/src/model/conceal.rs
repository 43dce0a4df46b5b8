//! Takes passwords out of all that a file says, so that no view, search or export can have them.

use super::call::Call;
use super::log::Log;
use super::thread::Block;
use crate::body::{Body, EmptyStore};
use crate::browser::secrets::Secrets;
use crate::classify::Act;
use crate::event::{CallStart, Event, Notice};
use crate::json::Document;

impl Log {
    /// Hides more passwords, in what has been read and in what will be.
    pub fn conceal(&mut self, more: &Secrets) {
        let all = self.secrets.union(more);
        if all == self.secrets {
            return;
        }
        let rare = all.distinctive();
        self.calls.iter_mut().for_each(|call| call.conceal(&all));
        for thread in &mut self.threads {
            thread.blocks.iter_mut().for_each(|block| block.conceal(&rare));
            thread.touch(0);
        }
        self.facts.title.iter_mut().for_each(|(_, title)| rare.hide(title));
        self.secrets = all;
    }
}

impl Log {
    /// Rewrites what was put together from pieces, in each of which a secret was only partly.
    /// `json` is for inputs, and `text` for the rest.
    pub fn rewrite_assembled(
        &mut self,
        json: &dyn Fn(&str) -> String,
        text: &dyn Fn(&str) -> String,
    ) {
        for block in self
            .threads
            .iter_mut()
            .filter(|thread| thread.is_chunked)
            .flat_map(|thread| &mut thread.blocks)
        {
            match block {
                Block::Reply { text: said, .. } => *said = text(said),
                Block::Thinking(body) => {
                    body.text(&EmptyStore).into_iter().for_each(|said| *body = text(&said).into())
                }
                Block::Prompt(_) | Block::Call(_) | Block::Notice(_) => {}
            }
        }
        for index in 0..self.calls.len() {
            let call = &self.calls[index];
            let Body::Inline(given) = call.input.unconcealed() else { continue };
            let is_json = Document::parse(given).root().exists();
            let input = if is_json {
                json(given)
            } else {
                serde_json::Value::from(text(given)).to_string()
            };
            if input != **given {
                let (id, name, full_name, streaming) = (
                    call.id.clone(),
                    call.name.clone(),
                    call.full_name().to_owned(),
                    call.streaming,
                );
                let input = Document::parse(&input);
                self.apply(Event::CallStarted(CallStart {
                    full_name: &full_name,
                    streaming,
                    revises: true,
                    ..CallStart::new(&id, &name, input.root())
                }));
            }
        }
    }
}

impl Call {
    pub(super) fn conceal(&mut self, all: &Secrets) {
        if all.is_empty() {
            return;
        }
        let secrets = if self.page.is_some() || !self.nested.is_empty() {
            all.clone()
        } else {
            all.distinctive()
        };
        let ended =
            self.outcome.iter_mut().flat_map(|outcome| [&mut outcome.output, &mut outcome.detail]);
        [&mut self.input, &mut self.progress]
            .into_iter()
            .chain(ended)
            .for_each(|body| body.conceal(&secrets));
        for act in &mut self.acts {
            match act {
                Act::Use(_, target) => target.iter_mut().for_each(|target| secrets.hide(target)),
                Act::Change(change) => change.diff.conceal(&secrets),
            }
        }
        self.todo.iter_mut().flat_map(|todo| &mut todo.text).for_each(|text| secrets.hide(text));
        if let Some(page) = &mut self.page {
            let rare = all.distinctive();
            for step in &mut page.steps {
                step.value.iter_mut().for_each(|value| secrets.hide(value));
                [&mut step.name, &mut step.description, &mut step.url]
                    .into_iter()
                    .flatten()
                    .for_each(|text| rare.hide(text));
            }
            page.url.iter_mut().for_each(|url| rare.hide(url));
        }
        self.edits += 1;
    }
}

impl Block {
    pub(super) fn conceal(&mut self, secrets: &Secrets) {
        match self {
            Self::Prompt(prompt) => {
                prompt.original_hash = Some(prompt.hash());
                secrets.hide(&mut prompt.text);
            }
            Self::Reply { text, .. }
            | Self::Notice(
                Notice::Error(text)
                | Notice::Info(text)
                | Notice::Recap(text)
                | Notice::Message { text, .. },
            ) => secrets.hide(text),
            Self::Thinking(body)
            | Self::Notice(
                Notice::Compacted { summary: body } | Notice::BranchSummary { summary: body },
            ) => body.conceal(secrets),
            Self::Notice(Notice::Typed(typed)) => {
                secrets.hide(&mut typed.command);
                typed.output.conceal(secrets);
            }
            Self::Call(_)
            | Self::Notice(Notice::PullRequest(_) | Notice::Continues(_) | Notice::Unknown(_)) => {}
        }
    }
}
