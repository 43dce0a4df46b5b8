//! Codex's prompts and replies, each of which is written twice.
//!
//! The model's copy of a prompt looks the same as the context injected around
//! it, so the event, which only a real prompt has, is preferred.

use super::goals::Goals;
use super::questions::Answers;
use super::{agents, wrappers};
use crate::body;
use crate::event::{Emit, Event, Fact, Image, Notice, Prompt, TypedCommand};
use crate::formats::common::pairs::Unpaired;
use crate::formats::common::{markup, unknown};
use crate::json::Json;

/// The starts of the texts without an opening tag that are sent to the model as the user's.
const INJECTED_STARTS: &[&str] = &[
    "# AGENTS.md instructions",
    "Warning: apply_patch was requested",
    "Warning: The maximum number of unified exec",
    "Warning: Your account was flagged",
    "</image>",
];

/// Whom a copy of a message was written for.
#[derive(Clone, Copy, PartialEq)]
enum Audience {
    Model,
    Screen,
}

/// An app may send what the user asks for both as a prompt and as a goal.
#[derive(PartialEq)]
enum Request {
    Prompt,
    Goal,
}

#[derive(Default)]
pub struct Messages {
    /// The model's copy of a prompt, until it is clear that no event follows.
    held_prompt: Option<Prompt>,
    /// The file has events for its prompts, so the model's copies are not needed.
    has_prompt_events: bool,
    /// The replies of this turn whose second copy has not come.
    unpaired_replies: Unpaired<Audience>,
    answers: Answers,
    goals: Goals,
    unpaired_requests: Unpaired<Request>,
    is_in_turn: bool,
    /// A review has started. Codex writes the prompt that it makes for the reviewer as the user's.
    awaits_reviewers_prompt: bool,
}

impl Messages {
    /// Forgets a held prompt, because all that the model was sent between turns is context.
    pub fn start_turn(&mut self) {
        self.held_prompt = None;
        self.unpaired_replies.clear();
        self.is_in_turn = true;
    }

    pub fn end_turn(&mut self, emit: &mut Emit<'_>) {
        self.flush_prompt(emit);
        self.unpaired_requests.clear();
        self.is_in_turn = false;
        self.awaits_reviewers_prompt = false;
    }

    /// Shows the start of a review as the command that the user typed.
    pub fn read_review_request(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        self.awaits_reviewers_prompt = true;
        let request = event.get("target").get("instructions").or(event.get("user_facing_hint"));
        let command = format!("/review {}", request.text()).trim_end().to_owned();
        emit(Event::Notice(Notice::TypedCommand(TypedCommand {
            command,
            ..TypedCommand::default()
        })));
    }

    /// Emits the held prompt, unless the file has events for its prompts.
    pub fn flush_prompt(&mut self, emit: &mut Emit<'_>) {
        let held = self.held_prompt.take();
        if !self.has_prompt_events
            && let Some(prompt) = held
        {
            emit(Event::Prompt(prompt));
        }
    }

    /// Reads a message that the model was sent as the user's, and holds any prompt in it.
    pub fn read_user_item(&mut self, item: Json<'_>, emit: &mut Emit<'_>) {
        let content = item.get("content");
        let mut prompt_texts = Vec::new();
        for block in content.items() {
            let value = block.get("text");
            let Some(text) = value.str() else {
                if !matches!(block.kind(), "input_image" | "encrypted_content") {
                    unknown::block(block.kind(), block, emit);
                }
                continue;
            };
            match markup::leading_tag(&text) {
                Some("user_shell_command") => {
                    emit(Event::Notice(Notice::TypedCommand(shell_command(value, &text))));
                }
                Some("subagent_notification") => agents::read_notification(&text, emit),
                Some("environment_context") => {
                    emit(Event::Fact(Fact::Cwd(cwd_in_context(&text).unwrap_or_default())));
                }
                Some("codex_internal_context" | "goal_context") => {
                    if let Some(objective) = self.goals.read_context(&text) {
                        self.emit_goal(objective, emit);
                    }
                }
                // An image's label is context, and so is any text that is all one element.
                Some(tag) if tag == "image" || text.trim_end().ends_with(&format!("</{tag}>")) => {}
                _ if INJECTED_STARTS.iter().any(|start| text.starts_with(start)) => {}
                _ => prompt_texts.push(wrappers::request(&text)),
            }
        }
        let images = images(content);
        if !prompt_texts.is_empty() || !images.is_empty() {
            self.held_prompt = Some(Prompt::new(prompt_texts.join("\n\n"), images));
        }
    }

    pub fn read_prompt_event(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        if !matches!(event.get("kind").raw_str(), "" | "plain") {
            return;
        }
        self.has_prompt_events = true;
        let images = self.held_prompt.take().map(|held| held.images).unwrap_or_default();
        if std::mem::take(&mut self.awaits_reviewers_prompt) {
            return;
        }
        let text = body::content(event.first_of(&["message", "content"]));
        let text = wrappers::request(&text);
        if let Some(message) = wrappers::message_from_elsewhere(&text) {
            emit(Event::Notice(message));
            return;
        }
        let text = self.answers.read(&text, emit).unwrap_or(text);
        if self.unpaired_requests.is_first_copy(&text, Request::Prompt) {
            emit(Event::Prompt(Prompt::new(text, images)));
        }
    }

    pub fn read_goal(&mut self, goal: Json<'_>, emit: &mut Emit<'_>) {
        if let Some(objective) = self.goals.read_event(goal, self.is_in_turn) {
            self.emit_goal(objective, emit);
        }
    }

    fn emit_goal(&mut self, objective: String, emit: &mut Emit<'_>) {
        if self.unpaired_requests.is_first_copy(&objective, Request::Goal) {
            emit(Event::Prompt(Prompt::new(objective, Vec::new())));
        }
    }

    pub fn read_reply_item(&mut self, item: Json<'_>, emit: &mut Emit<'_>) {
        self.read_reply(item, item.get("content"), Audience::Model, emit);
    }

    pub fn read_reply_event(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        self.flush_prompt(emit);
        // This repeats a call that asks a question, and the call has a card.
        if event.get("questions").has_items() {
            return;
        }
        self.read_reply(
            event,
            event.first_of(&["message", "content", "text"]),
            Audience::Screen,
            emit,
        );
    }

    fn read_reply(
        &mut self,
        message: Json<'_>,
        content: Json<'_>,
        audience: Audience,
        emit: &mut Emit<'_>,
    ) {
        self.awaits_reviewers_prompt = false;
        let may_end = message.get("phase").raw_str() != "commentary";
        let block_texts = content.items().map(|block| block.get("text").text());
        for whole in block_texts.chain(content.str()) {
            let text = &wrappers::reply(&whole);
            // The screen gets a plan apart from the text around it, so both copies are split so.
            if let Some(plan) = markup::split(text, "proposed_plan") {
                let around = format!("{}{}", plan.before, plan.after);
                self.emit_first_copy(&around, audience, may_end, emit);
                self.emit_first_copy(plan.inside, audience, may_end, emit);
            } else {
                self.emit_first_copy(text, audience, may_end, emit);
            }
        }
    }

    /// Emits a reply, unless its other copy has been emitted.
    fn emit_first_copy(
        &mut self,
        text: &str,
        audience: Audience,
        may_end: bool,
        emit: &mut Emit<'_>,
    ) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        if self.unpaired_replies.is_first_copy(text, audience) {
            emit(Event::Reply { text: text.to_owned(), may_end });
        }
    }
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    content.items_of("input_image").map(|block| Image::data_url(block.get("image_url"))).collect()
}

/// The folder in an `environment_context`. Early versions give it as a line, and not in a tag.
fn cwd_in_context(context: &str) -> Option<&str> {
    markup::inside(context, "cwd").or_else(|| {
        context.lines().find_map(|line| line.strip_prefix("Current working directory: "))
    })
}

/// Reads a `user_shell_command`. `text` is the decoded `value`.
fn shell_command(value: Json<'_>, text: &str) -> TypedCommand {
    let command = markup::inside(text, "command").unwrap_or_default().trim().to_owned();
    let result = markup::inside(text, "result").unwrap_or_default();
    let exit = result.lines().find_map(|line| line.strip_prefix("Exit code: ")?.parse().ok());
    TypedCommand { shell: true, command, output: value.body(shell_output), exit }
}

fn shell_output(value: Json<'_>) -> String {
    let text = value.text();
    if let Some((_, rest)) = text.split_once("\nOutput:\n")
        && let Some((output, _)) = rest.rsplit_once("</result>")
    {
        return output.trim_end().to_owned();
    }
    String::new()
}
