//! The tags that Claude Code puts around pasted text, and around messages from other agents.

use crate::event::Notice;
use crate::formats::common::markup;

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
    let mut prompt = String::new();
    let mut rest = text;
    while let Some(paste) = split_paste(rest) {
        prompt.push_str(paste.before);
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
    let (before, rest) = text.split_once(&format!("<{PASTE_TAG}"))?;
    let (attributes, rest) = rest.split_once('>')?;
    let (inside, after) = rest
        .split_once(&format!("</{PASTE_TAG}{attributes}>"))
        .or_else(|| rest.split_once(&format!("</{PASTE_TAG}>")))?;
    let inside = inside.strip_prefix('\n').unwrap_or(inside);
    let inside = inside.strip_suffix('\n').unwrap_or(inside);
    Some(markup::Split { before, inside, after })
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
    {
        let sender = SENDER_ATTRIBUTES.iter().find_map(|name| markup::attribute(rest, name));
        let (message, after) = match markup::split(rest, tag) {
            Some(element) => (element.inside, element.after),
            None => (rest.split_once('>').map_or("", |(_, message)| message), ""),
        };
        messages.push(Notice::Message {
            from: markup::unescape(sender.unwrap_or(tag)),
            text: message.trim().to_owned(),
        });
        rest = after;
    }
    messages
}
