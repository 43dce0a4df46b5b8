//! The tags that Claude Code puts around pasted text, and around messages from other agents.

use crate::event::Notice;
use crate::formats::common::markup;
use crate::json::Document;

const PASTE_TAG: &str = "pasted_content";
const SCHEDULED_TAG: &str = "scheduled-task";
const MESSAGE_TAGS: &[&str] =
    &["teammate-message", "cross-session-message", "agent-message", "channel"];
/// The attributes that name a message's sender, with the most readable first.
const SENDER_ATTRIBUTES: &[&str] = &["from-name", "teammate_id", "from", "source"];
const PEER_INTRODUCTION: &str = "Another Claude session sent a message";

/// A prompt as the user gave it, without the tags around each paste or around a scheduled task.
pub fn unwrap_prompt(text: &str) -> String {
    if markup::leading_tag(text) == Some(SCHEDULED_TAG)
        && let Some(task) = markup::inside(text, SCHEDULED_TAG)
    {
        return task.trim().to_owned();
    }
    without_paste_tags(text)
}

pub fn without_paste_tags(text: &str) -> String {
    let mut prompt = String::new();
    let mut rest = text;
    while let Some(paste) = split_paste(rest) {
        let follows_other_paste = paste.before.is_empty() && !prompt.is_empty();
        prompt.push_str(if follows_other_paste { "\n" } else { paste.before });
        prompt.push_str(paste.inside);
        rest = paste.after;
    }
    if rest.len() == text.len() {
        return text.to_owned();
    }
    prompt.push_str(rest);
    prompt.trim().to_owned()
}

/// Splits `text` around its first paste. The closing tag repeats the opening tag's attributes, so
/// that pasted text cannot close it.
fn split_paste(text: &str) -> Option<markup::Split<'_>> {
    let opening = format!("<{PASTE_TAG} ");
    for (start, _) in text.match_indices(&opening) {
        let (attributes, rest) = text[start + opening.len()..].split_once('>')?;
        let parts = rest
            .split_once(&format!("</{PASTE_TAG} {attributes}>"))
            .or_else(|| rest.split_once(&format!("</{PASTE_TAG}>")));
        if let Some((inside, after)) = parts {
            let inside = inside.strip_prefix('\n').unwrap_or(inside);
            let inside = inside.strip_suffix('\n').unwrap_or(inside);
            return Some(markup::Split { before: &text[..start], inside, after });
        }
    }
    None
}

/// The messages in a text that came from other agents or a channel. There are none in a prompt,
/// even if it quotes one.
pub fn messages(text: &str) -> Vec<Notice> {
    let mut rest = text;
    if text.starts_with(PEER_INTRODUCTION) {
        rest = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
    let mut messages = Vec::new();
    while let Some(tag) = markup::leading_tag(rest)
        && MESSAGE_TAGS.contains(&tag)
        && let Some(sender) =
            SENDER_ATTRIBUTES.iter().find_map(|name| markup::attribute(rest, name))
    {
        let (message, after) = match markup::split(rest, tag) {
            Some(element) => (element.inside, element.after),
            None => (rest.split_once('>').map_or("", |(_, message)| message), ""),
        };
        messages.push(Notice::Message {
            from: markup::unescape(sender),
            text: message_text(message.trim()),
        });
        rest = after;
    }
    messages
}

/// Teammates also send each other JSON, such as `{"type":"idle_notification"}`.
fn message_text(message: &str) -> String {
    let document = Document::parse(message);
    let root = document.root();
    if root.kind().is_empty() {
        return message.to_owned();
    }
    let subject = root.kind().replace('_', " ");
    match root.first_non_blank(&["summary", "message", "reason", "subject"]) {
        Some(words) => format!("{subject}: {words}"),
        None => subject,
    }
}
