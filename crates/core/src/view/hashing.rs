//! Hashes what a call's card shows, so that a surface can tell when to draw it again.
//!
//! Invariant: the hash changes whenever the content does, even if a transcript is rewritten in
//! place, as when a user scrubs a secret from it. No body is read: its fingerprint stands in for it.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::viewer::Scope;
use super::{CallView, ImageView, Viewer};
use crate::browser::BrowserCall;
use crate::classify::Act;
use crate::classify::tools::Tool;
use crate::event::{Image, Notice, Outcome};
use crate::model::thread::{Block, TurnStanding};
use crate::session::CallId;

impl Viewer<'_> {
    /// Hashes the call's card and all that is inside it: its input, output, diffs and images, the
    /// calls that it made as a script, and the work of its sub-agents.
    pub fn hash_call(&self, view: CallView, hasher: &mut impl Hasher) {
        let call = self.session.call(view.id);
        (&call.id, &call.name, call.full_name(), discriminant(&call.tool)).hash(hasher);
        (view.state, view.agent, call.streaming, call.started, call.ended).hash(hasher);
        (call.input.fingerprint(), call.progress.fingerprint(), &call.heading).hash(hasher);
        for act in &call.acts {
            hash_act(act, hasher);
        }
        if let Some(outcome) = &call.outcome {
            hash_outcome(outcome, hasher);
        }
        if let Some(browser_call) = &call.browser {
            hash_browser_call(browser_call, hasher);
        }
        self.wait_of(view).hash(hasher);
        call.findings().hash(hasher);
        self.hash_context(view.id, hasher);
        for inner in self.script_calls(view) {
            self.hash_call(inner, hasher);
        }
        for scope in self.child_scopes(view) {
            self.hash_sub_agent(scope, hasher);
        }
    }

    /// Hashes what a card takes from the rest of the session.
    fn hash_context(&self, id: CallId, hasher: &mut impl Hasher) {
        // Paths are shown relative to this folder.
        self.session.log(0).facts.cwd.hash(hasher);
        if let Some(placed) = self.session.asks.of(id) {
            // An ask's id is never used twice, so it stands for the ask's content.
            (&placed.ask.id, &placed.ask.stage, placed.card, self.agent_name()).hash(hasher);
            if placed.is_waiting {
                self.session.asks.existing_files.hash(hasher);
            }
        }
        match self.session.call(id).tool {
            Tool::Agent => self.session.agent_end(id).map(|end| end.duration).hash(hasher),
            Tool::Cell => self.cell_number(id).hash(hasher),
            Tool::Todo => self.todo_calls_up_to(id).len().hash(hasher),
            // These cards show the whole list, which the earlier calls have built.
            Tool::TodoAdd | Tool::TodoUpdate => {
                for &index in self.todo_calls_up_to(id) {
                    let earlier = self.session.call(CallId { index, ..id });
                    let ending = earlier.ending().map(|ending| discriminant(&ending));
                    (earlier.input.fingerprint(), earlier.agent_keys.first(), ending).hash(hasher);
                }
            }
            _ => {}
        }
    }

    fn hash_sub_agent(&self, scope: Scope, hasher: &mut impl Hasher) {
        let thread = self.session.thread(scope.thread);
        scope.thread.hash(hasher);
        for (turn_index, turn) in thread.turns.iter().enumerate() {
            // The history that a sub-agent inherits is not shown, and it can be very long.
            if turn.standing == TurnStanding::Inherited {
                continue;
            }
            let status = self.turn_status(scope, turn_index);
            (turn.start, discriminant(&turn.standing), status).hash(hasher);
            for row in &turn.ledger {
                (&row.path, discriminant(&row.op), row.counts, row.shared).hash(hasher);
            }
            let is_streaming = self.is_streaming(scope, turn_index);
            for block in &thread.blocks[thread.blocks_of_turn(turn_index)] {
                discriminant(block).hash(hasher);
                match block {
                    Block::Prompt(prompt) => {
                        prompt.text.hash(hasher);
                        for image in &prompt.images {
                            hash_image(image, hasher);
                        }
                    }
                    Block::Reply { text, .. } => text.hash(hasher),
                    Block::Thinking(text) => text.fingerprint().hash(hasher),
                    Block::Notice(notice) => hash_notice(notice, hasher),
                    Block::Call(index) => {
                        let id = CallId { file: scope.thread.file, index: *index };
                        self.hash_call(self.call_view(id, is_streaming, scope.depth), hasher);
                    }
                }
            }
        }
    }
}

impl Hash for ImageView {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash_image(&self.image, hasher);
    }
}

fn hash_image(image: &Image, hasher: &mut impl Hasher) {
    (&image.media_type, image.size, image.data.fingerprint()).hash(hasher);
}

fn hash_act(act: &Act, hasher: &mut impl Hasher) {
    (discriminant(&act.kind()), act.target()).hash(hasher);
    if let Some(change) = act.change() {
        (change.counts(), change.diff.fingerprint()).hash(hasher);
    }
}

fn hash_outcome(outcome: &Outcome, hasher: &mut impl Hasher) {
    (outcome.output.fingerprint(), outcome.detail.fingerprint()).hash(hasher);
    (outcome.exit, outcome.duration, outcome.background).hash(hasher);
    for image in &outcome.images {
        hash_image(image, hasher);
    }
}

/// A step's names and areas come from earlier calls' snapshots, so its own input is not enough.
fn hash_browser_call(call: &BrowserCall, hasher: &mut impl Hasher) {
    (&call.url, call.scene, call.is_desktop, call.failed_action).hash(hasher);
    for (shot, steps_before) in &call.screenshots {
        (discriminant(shot), steps_before).hash(hasher);
    }
    for step in &call.steps {
        (&step.name, &step.description, &step.reference, &step.value, &step.url).hash(hasher);
        (discriminant(&step.verb), step.is_password, step.action, step.scene).hash(hasher);
        step.is_on_link.hash(hasher);
        let drag_area = step.drag_end.as_ref().and_then(|end| end.area);
        for area in step.area.into_iter().chain(drag_area) {
            [area.x, area.y, area.width, area.height].map(f32::to_bits).hash(hasher);
        }
    }
}

fn hash_notice(notice: &Notice, hasher: &mut impl Hasher) {
    discriminant(notice).hash(hasher);
    match notice {
        Notice::TypedCommand(typed) => {
            (typed.shell, &typed.command, typed.output.fingerprint(), typed.exit).hash(hasher);
        }
        Notice::Compacted(compaction) => {
            compaction.summary.fingerprint().hash(hasher);
            (compaction.tokens_before, compaction.tokens_after).hash(hasher);
        }
        Notice::BranchSummary { summary } => summary.fingerprint().hash(hasher),
        Notice::Message { from, text } => (from, text).hash(hasher),
        Notice::Labelled(label, text) => (label, text).hash(hasher),
        Notice::Vacant => {}
        Notice::Error(text)
        | Notice::Info(text)
        | Notice::Recap(text)
        | Notice::PullRequest(text)
        | Notice::Continues(text)
        | Notice::Unknown(text) => text.hash(hasher),
    }
}
