//! Picks the kind of card for a call, and adds what all kinds have in common.

use super::source::CardSource;
use super::{
    Card, CardBody, FileDiff, Head, agent, checks, code, commands, edits, footer, generic, losses,
    mcp, passwords, plan, questions, search, todo,
};
use crate::ask::Answer;
use crate::body::{Body, BodyStore, Stale};
use crate::classify::tools::Tool;
use crate::json::{Document, Json};
use crate::model::thread::Block;
use crate::state::{CallState, Status};
use crate::text;
use crate::view::{CallView, Viewer};

const MAX_THINKING_PREVIEW_CHARS: usize = 200;

impl Viewer<'_> {
    pub fn card(&self, view: CallView, store: &dyn BodyStore) -> Result<Card, Stale> {
        // Such a call looks like any that waits, but what is asked of the user is shown elsewhere.
        let waits_without_footer =
            view.state == CallState::Running && self.own_wait(view).is_some();
        let view = if waits_without_footer {
            CallView { state: CallState::Waiting, ..view }
        } else {
            view
        };
        let call = self.session.call(view.id);
        let needs_passwords = self.needs_passwords_to_approve(view, store)?;
        let shows_passwords = needs_passwords && !self.is_sent_away;
        let input_body = if shows_passwords { call.input.unconcealed() } else { &call.input };
        let input_text = input_body.text(store)?;
        let detail_text = match &call.outcome {
            Some(outcome) => outcome.detail.text(store)?,
            None => String::new(),
        };
        let input = Document::parse(&input_text);
        let detail = Document::parse(&detail_text);
        let mut source = CardSource {
            viewer: self,
            words: self.words,
            store,
            view,
            call,
            input: input.root(),
            input_text: &input_text,
            output: call.output().text(store)?,
            detail: detail.root(),
            shows_passwords,
        };
        // The agent's account of a rejection only repeats the reason, in more words.
        if view.state == CallState::Cancelled
            && let Some(Answer::Reject { reason, .. }) = source.answer()
        {
            source.output = reason.clone();
        }

        let mut card = card_for_tool(&source)?;
        if !waits_without_footer {
            card.footer = footer::of(&source, &card);
        }
        if let Some(footer) = &mut card.footer {
            footer.details.extend(losses::warnings(&source));
            let hidden_passwords = source.hidden_passwords();
            for detail in &mut footer.details {
                hidden_passwords.hide(detail);
            }
        }
        if needs_passwords && !shows_passwords {
            passwords::withhold_approval(&mut card, self.words);
        }
        card.images = self.result_images(call);
        card.duration = self.call_millis(view).and_then(|millis| self.words.duration(millis));
        match view.state {
            CallState::Waiting => {
                card.status = Some(self.status_word(Status::Blocked));
                footer::reveal_hidden_characters(&mut card.body);
            }
            CallState::Cancelled => card.status = Some(self.words.say("card.cancelled")),
            CallState::Error => card.status = self.exit_note(self.exit_code(view)),
            CallState::Interrupted if call.is_unrecorded() => {
                card.status = Some(self.words.say("card.unrecorded"))
            }
            // A sub-agent's card has its own title for that.
            CallState::Interrupted if call.tool == Tool::Agent => {}
            CallState::Interrupted => {
                card.head.title = self.words.named("card.interrupted", &call.name);
                card.row.title.clone_from(&card.head.title);
            }
            CallState::Running if self.wait_of(view).is_some() => {
                card.status = Some(self.status_word(Status::Blocked));
            }
            CallState::Streaming | CallState::Running | CallState::Success => {}
        }
        checks::mark_failure(&source, &mut card);
        Ok(card)
    }

    /// One of the diffs on a call's card, without the work of making the others where that can be
    /// saved. Returns `None` if there is none with this index.
    pub fn call_diff(
        &self,
        view: CallView,
        index: usize,
        store: &dyn BodyStore,
    ) -> Result<Option<FileDiff>, Stale> {
        // The card of a call that waits shows more than the call's own changes.
        if self.own_wait(view).is_some()
            && let CardBody::Diff(files) = self.card(view, store)?.body
        {
            return Ok(files.into_iter().nth(index));
        }
        let change = self.session.call(view.id).changes().nth(index);
        change.map(|change| self.file_diff(change, store)).transpose()
    }

    /// The title that the row of a finished step had while it ran. It is for a surface that shows
    /// the last step of a running sub-agent or cell as in progress. Returns `None` for a call that
    /// is no such step, or has not succeeded.
    pub fn running_step_title(
        &self,
        view: CallView,
        store: &dyn BodyStore,
    ) -> Result<Option<String>, Stale> {
        let call = self.session.call(view.id);
        let block = self.session.thread(self.session.thread_of(view.id)).blocks.get(call.block);
        let has_own_block = matches!(block, Some(&Block::Call(index)) if index == view.id.index);
        if view.state != CallState::Success || (view.depth == 0 && has_own_block) {
            return Ok(None);
        }
        let input_text = call.input.text(store)?;
        let input = Document::parse(&input_text);
        let agent = view.agent.map(|_| Status::Running);
        let source = CardSource {
            viewer: self,
            words: self.words,
            store,
            view: CallView { state: CallState::Running, agent, ..view },
            call,
            input: input.root(),
            input_text: &input_text,
            output: String::new(),
            detail: Json::missing(),
            shows_passwords: false,
        };
        Ok(Some(card_for_tool(&source)?.row.title))
    }

    /// The card of a block of thinking, which is not a call.
    pub fn thinking_card(
        &self,
        body: &Body,
        is_live: bool,
        store: &dyn BodyStore,
    ) -> Result<Card, Stale> {
        let state = if is_live { CallState::Running } else { CallState::Success };
        let title =
            self.words.say(if is_live { "thinking-card.now" } else { "thinking-card.done" });
        let thinking = body.text(store)?;
        let first_line = text::first_line(&thinking).trim_matches(['*', '#', ' ']);
        let preview = text::cut_to(first_line, MAX_THINKING_PREVIEW_CHARS);
        Ok(Card {
            starts_open: false,
            row: Head::new(title.clone(), Some(preview)),
            ..Card::new(state, Head::new(title, None), CardBody::Thinking(thinking))
        })
    }

    /// The time that the agent reports. Without one, for the kinds of work that take time, it is
    /// the time between the call and its result.
    fn call_millis(&self, view: CallView) -> Option<u64> {
        let call = self.session.call(view.id);
        let outcome = call.outcome.as_ref()?;
        if call.tool == Tool::Agent && outcome.background {
            return self.session.agent_end(view.id)?.duration;
        }
        if outcome.duration.is_some() {
            return outcome.duration;
        }
        let takes_time = matches!(call.tool, Tool::Command | Tool::Cell | Tool::Agent);
        if !takes_time || view.state == CallState::Cancelled {
            return None;
        }
        u64::try_from(call.ended? - call.started?).ok()
    }
}

fn card_for_tool(source: &CardSource<'_>) -> Result<Card, Stale> {
    Ok(match source.call.tool {
        Tool::Command if is_shown_as_diff(source) => edits::card(source)?,
        Tool::Command => commands::card(source),
        Tool::ShellOutput | Tool::ShellInput | Tool::ShellKill => commands::control_card(source),
        Tool::Cell => code::cell_card(source)?,
        Tool::Script => code::script_card(source),
        Tool::Write | Tool::Edit | Tool::Patch => edits::card(source)?,
        Tool::Grep | Tool::Glob => search::code_card(source),
        Tool::WebSearch => search::web_card(source),
        Tool::Todo | Tool::TodoAdd | Tool::TodoUpdate => todo::card(source),
        Tool::Plan => plan::card(source),
        Tool::Ask => questions::card(source),
        Tool::Agent => agent::card(source),
        Tool::Thinking => generic::thinking_card(source),
        Tool::Read => generic::path_card(source, "read-card"),
        Tool::List => generic::path_card(source, "list-card"),
        Tool::Fetch => generic::fetch_card(source),
        Tool::Skill => generic::skill_card(source),
        Tool::Browser | Tool::Computer | Tool::Rare | Tool::Other => {
            generic::host_described_card(source)
                .or_else(|| mcp::card(source))
                .unwrap_or_else(|| generic::fallback_card(source))
        }
        Tool::Worded(_) => mcp::card(source).unwrap_or_else(|| generic::worded_card(source)),
        Tool::AgentWait
        | Tool::AgentMessage
        | Tool::AgentClose
        | Tool::TodoCheck
        | Tool::PlanMode
        | Tool::Memory
        | Tool::ImageMake
        | Tool::ImageView
        | Tool::Publish
        | Tool::ToolSearch
        | Tool::Wait => generic::summary_line_card(source),
    })
}

/// A command that only writes files is shown as its diff, except while it is being approved.
fn is_shown_as_diff(source: &CardSource<'_>) -> bool {
    source.view.state != CallState::Waiting
        && source.call.acts.iter().all(|act| act.change().is_some())
}
