//! Tells the user's own words from all else that is sent to the model in the user's name.

use super::images::Assets;
use crate::event::{Emit, Event, Notice, Prompt};
use crate::formats::common::{markup, unknown};
use crate::json::Json;

/// The tags of the context that is added around a prompt.
const INJECTED_TAGS: &[&str] = &[
    "system_notification",
    "system_reminder",
    "reminder",
    "current_datetime",
    "tagged_files",
    "skill-context",
];
/// The sources of the messages with which the agent steers the model.
const INJECTED_SOURCES: &[&str] =
    &["system", "autopilot", "jit-instruction", "thinking-exhausted-continuation"];
/// This is put before a prompt in plan mode.
const PLAN_MARK: &str = "[[PLAN]] ";
/// A long paste is saved to a file, and this empty element takes its place.
const PASTE_START: &str = "<pasted_content ";
const ATTACHMENT_TYPES: &[&str] = &["file", "directory", "selection", "blob", "extension_context"];
const GITHUB_ATTACHMENT_PREFIX: &str = "github_";

/// Reads the record `user.message`.
pub fn read(data: Json<'_>, is_for_sub_agent: bool, assets: &Assets, emit: &mut Emit<'_>) {
    let source = data.get("source").text();
    // A skill's text is sent to the model as a message from the user.
    if source.starts_with("skill")
        || INJECTED_SOURCES.contains(&&*source)
        || data.get("isAutopilotContinuation").is_true()
    {
        return;
    }
    let content = data.get("content").text();
    let text = markup::trim(&content, INJECTED_TAGS);
    let text = with_pastes_named(text.strip_prefix(PLAN_MARK).unwrap_or(text));
    if is_for_sub_agent || is_from_user(&source) {
        let steering = data.get("delivery").raw_str() == "steering" || source == "immediate-prompt";
        read_prompt(Prompt { text, steering, ..Prompt::default() }, data, assets, emit);
    } else if !text.is_empty() {
        emit(Event::Notice(Notice::Message { from: source.into_owned(), text }));
    }
}

/// False for a message that another agent, a schedule or an extension sent.
fn is_from_user(source: &str) -> bool {
    matches!(source, "" | "user" | "immediate-prompt")
        || source.starts_with("command-")
        || source.starts_with("autopilot-")
}

/// Emits a prompt with its images. One without words is named after its first other attachment.
fn read_prompt(mut prompt: Prompt, data: Json<'_>, assets: &Assets, emit: &mut Emit<'_>) {
    let mut unknown_attachments = Vec::new();
    for attachment in data.get("attachments").items() {
        let kind = attachment.kind();
        if let Some(image) = assets.image_of(attachment) {
            prompt.images.push(image);
        } else if !ATTACHMENT_TYPES.contains(&kind) && !kind.starts_with(GITHUB_ATTACHMENT_PREFIX) {
            unknown_attachments.push(attachment);
        } else if prompt.text.is_empty()
            && let Some(name) = attachment.first_non_blank(&["displayName", "url", "path", "title"])
        {
            prompt.text = name;
        }
    }
    if !prompt.text.is_empty() || !prompt.images.is_empty() {
        emit(Event::Prompt(prompt));
    }
    for attachment in unknown_attachments {
        unknown::block(attachment.kind(), attachment, emit);
    }
}

/// `text` with the file's path in the place of each paste's element.
fn with_pastes_named(mut text: &str) -> String {
    let mut named = String::new();
    while let Some(start) = text.find(PASTE_START)
        && let Some(file) = markup::attribute(&text[start..], "file")
        && let Some((_, after)) = text[start..].split_once("/>")
    {
        named.push_str(&text[..start]);
        named.push_str(&markup::unescape(file));
        text = after;
    }
    named + text
}
