//! Takes passwords out of all that a file says, so that no view, search or export can have them.

use super::call::Call;
use super::log::Log;
use super::thread::Block;
use crate::browser::BrowserCall;
use crate::classify::Act;
use crate::event::{Compaction, Notice, ThreadName};
use crate::secrets::Secrets;

impl Log {
    /// Hides more passwords, in what has been read and in what will be.
    pub fn conceal(&mut self, more: &Secrets) {
        let all = self.secrets.union(more);
        if all == self.secrets {
            return;
        }
        for call in &mut self.calls {
            call.conceal(&all);
        }
        let distinctive = all.distinctive();
        for thread in &mut self.threads {
            for block in &mut thread.blocks {
                block.conceal(&distinctive);
            }
            if let Some(name) = &mut thread.name {
                name.conceal(&distinctive);
            }
            thread.mark_changed(0);
        }
        if let Some((_, title)) = &mut self.facts.title {
            distinctive.hide(title);
        }
        self.secrets = all;
    }
}

impl Call {
    pub(super) fn conceal(&mut self, all: &Secrets) {
        if all.is_empty() {
            return;
        }
        // Ordinary words are hidden only in a browser call, or in a script, which may make one.
        let may_type_password = self.browser.is_some() || !self.nested.is_empty();
        let secrets = if may_type_password { all.clone() } else { all.distinctive() };
        self.conceal_names(&all.distinctive());
        self.input.conceal(&secrets);
        self.progress.conceal(&secrets);
        if let Some(outcome) = &mut self.outcome {
            outcome.output.conceal(&secrets);
            outcome.detail.conceal(&secrets);
        }
        for act in &mut self.acts {
            match act {
                Act::Use(_, target) => hide_if_present(target, &secrets),
                Act::Change(change) => change.diff.conceal(&secrets),
            }
        }
        if let Some(todo) = &mut self.todo {
            hide_if_present(&mut todo.text, &secrets);
        }
        if let Some(browser_call) = &mut self.browser {
            conceal_browser_call(browser_call, all);
        }
        self.revision += 1;
    }
}

/// Ordinary words are hidden only in the values that steps type, and not in names or addresses.
fn conceal_browser_call(call: &mut BrowserCall, all: &Secrets) {
    let distinctive = all.distinctive();
    for step in &mut call.steps {
        hide_if_present(&mut step.value, all);
        hide_if_present(&mut step.name, &distinctive);
        hide_if_present(&mut step.description, &distinctive);
        hide_if_present(&mut step.url, &distinctive);
    }
    hide_if_present(&mut call.url, &distinctive);
}

fn hide_if_present(text: &mut Option<String>, secrets: &Secrets) {
    if let Some(text) = text {
        secrets.hide(text);
    }
}

impl ThreadName {
    pub(super) fn conceal(&mut self, secrets: &Secrets) {
        let (Self::SubAgent(name) | Self::Session(name)) = self;
        secrets.hide(name);
    }
}

impl Block {
    pub(super) fn conceal(&mut self, secrets: &Secrets) {
        match self {
            Self::Prompt(prompt) => {
                prompt.original_hash = Some(prompt.hash());
                secrets.hide(&mut prompt.text);
            }
            Self::Reply { text, .. } => secrets.hide(text),
            Self::Thinking(body) => body.conceal(secrets),
            Self::Notice(notice) => conceal_notice(notice, secrets),
            Self::Call(_) => {}
        }
    }
}

fn conceal_notice(notice: &mut Notice, secrets: &Secrets) {
    match notice {
        Notice::Error(text)
        | Notice::Info(text)
        | Notice::Recap(text)
        | Notice::Labelled(_, text)
        | Notice::Message { text, .. } => {
            secrets.hide(text);
        }
        Notice::Compacted(Compaction { summary, .. }) | Notice::BranchSummary { summary } => {
            summary.conceal(secrets)
        }
        Notice::TypedCommand(typed) => {
            secrets.hide(&mut typed.command);
            typed.output.conceal(secrets);
        }
        Notice::PullRequest(_) | Notice::Continues(_) | Notice::Unknown(_) | Notice::Vacant => {}
    }
}
