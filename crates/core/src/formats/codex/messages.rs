//! Codex's prompts and replies, each of which is written twice.
//!
//! The model's copy of a prompt looks the same as the context injected around
//! it, so the event, which only a real prompt has, is preferred.

use super::agents;
use crate::body;
use crate::event::{Emit, Event, Fact, Image, Notice, Prompt, Typed};
use crate::formats::common::markup;
use crate::json::Json;

const INJECTED_STARTS: &[&str] = &[
    "# AGENTS.md instructions",
    "Warning: apply_patch was requested",
    "Warning: The maximum number of unified exec",
    "Warning: Your account was flagged",
    "</image>",
];
const REQUEST_HEADING: &str = "## My request for Codex:";

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Model,
    Screen,
}

#[derive(Default)]
pub struct Messages {
    /// The model's copy of a prompt, until it is clear that no event follows.
    held: Option<Prompt>,
    has_prompt_events: bool,
    /// Replies of this turn whose second copy has not come.
    unpaired: Vec<(u64, Source)>,
}

impl Messages {
    /// What the model was sent between turns is context, whatever it looks like.
    pub fn start_turn(&mut self) {
        self.held = None;
        self.unpaired.clear();
    }

    pub fn flush(&mut self, emit: &mut Emit<'_>) {
        if let Some(prompt) = self.held.take().filter(|_| !self.has_prompt_events) {
            emit(Event::Prompt(prompt));
        }
    }

    /// Reads a message that the model was sent.
    pub fn read_input(&mut self, item: Json<'_>, is_bare: bool, emit: &mut Emit<'_>) {
        if item.get("role").tag() != "user" {
            return;
        }
        let content = item.get("content");
        let mut said = Vec::new();
        for value in content.items().map(|block| block.get("text")).filter(|text| text.is_string())
        {
            let text = value.text();
            match markup::leading_tag(&text) {
                Some("user_shell_command") => {
                    emit(Event::Notice(Notice::Typed(shell_command(value, &text))))
                }
                Some("subagent_notification") => agents::read_notification(&text, emit),
                Some("environment_context") => {
                    let cwd = markup::inside(&text, "cwd");
                    let old_form = || {
                        text.lines()
                            .find_map(|line| line.strip_prefix("Current working directory: "))
                    };
                    emit(Event::Fact(Fact::Cwd(cwd.or_else(old_form).unwrap_or_default())));
                }
                Some(tag) if tag == "image" || text.trim_end().ends_with(&format!("</{tag}>")) => {}
                _ if INJECTED_STARTS.iter().any(|start| text.starts_with(start)) => {}
                _ => said.push(request(&text).to_owned()),
            }
        }
        let images = images(content);
        if !said.is_empty() || !images.is_empty() {
            self.held = Some(Prompt { text: said.join("\n\n"), images, ..Prompt::default() });
        }
        if is_bare {
            self.flush(emit);
        }
    }

    pub fn read_prompt(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        if !matches!(event.get("kind").tag(), "" | "plain") {
            return;
        }
        self.has_prompt_events = true;
        let images = self.held.take().map(|held| held.images).unwrap_or_default();
        let text = body::content(event.any(&["message", "content"]));
        emit(Event::Prompt(Prompt {
            text: request(&text).to_owned(),
            images,
            ..Prompt::default()
        }));
    }

    pub fn read_reply(&mut self, item: Json<'_>, emit: &mut Emit<'_>) {
        self.reply(item.get("content"), item, Source::Model, emit);
    }

    pub fn read_shown_reply(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        self.flush(emit);
        self.reply(event.any(&["message", "content", "text"]), event, Source::Screen, emit);
    }

    fn reply(&mut self, content: Json<'_>, message: Json<'_>, source: Source, emit: &mut Emit<'_>) {
        let may_end = message.get("phase").tag() != "commentary";
        let blocks = content.items().map(|block| block.get("text"));
        for value in blocks.chain(content.is_string().then_some(content)) {
            let whole = value.text();
            let whole = markup::trim(&whole, &["oai-mem-citation"]);
            // The screen gets a plan apart from the text around it.
            let (before, plan, after) =
                markup::split(whole, "proposed_plan").unwrap_or((whole, "", ""));
            for text in [&format!("{before}{after}"), plan].map(str::trim) {
                let key = body::hash(&text.split_whitespace().collect::<String>());
                match self.unpaired.iter().position(|&(seen, from)| seen == key && from != source) {
                    _ if text.is_empty() => {}
                    Some(index) => _ = self.unpaired.swap_remove(index),
                    None => {
                        self.unpaired.push((key, source));
                        emit(Event::Reply { text: text.to_owned(), may_end });
                    }
                }
            }
        }
    }
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    content.items_of("input_image").map(|block| Image::data_url(block.get("image_url"))).collect()
}

/// What the user wrote, without the open files that an editor lists above it.
fn request(text: &str) -> &str {
    let split = text.split_once(REQUEST_HEADING).filter(|_| text.trim_start().starts_with("# "));
    split.map_or(text, |(_, request)| request).trim()
}

fn shell_command(value: Json<'_>, text: &str) -> Typed {
    let command = markup::inside(text, "command").unwrap_or_default().trim().to_owned();
    let result = markup::inside(text, "result").unwrap_or_default();
    let exit = result.lines().find_map(|line| line.strip_prefix("Exit code: ")?.parse().ok());
    let output = value.body(|value| {
        let text = value.text();
        let output =
            text.split_once("\nOutput:\n").and_then(|(_, rest)| rest.rsplit_once("</result>"));
        output.map_or("", |(output, _)| output.trim_end()).to_owned()
    });
    Typed { shell: true, command, output, exit }
}
