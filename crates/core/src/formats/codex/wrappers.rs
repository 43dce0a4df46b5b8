//! What Codex and its apps wrap around a message, or send in the user's name.

use super::directives;
use crate::event::Notice;
use crate::formats::common::markup;

/// An editor or the app lists files and other context first, and then has one of these lines.
const REQUEST_HEADINGS: &[&str] = &["## My request for Codex:", "## My request:"];
const HEARTBEAT_TAG: &str = "heartbeat";
const DELEGATION_TAG: &str = "codex_delegation";
/// The tags of the context that is added before or after what the user wrote.
const INJECTED_TAGS: &[&str] =
    &["in-app-browser-context", "image_resize_notice", "system_instruction"];

/// What the user wrote, without the context around it.
pub fn request(text: &str) -> &str {
    let text = markup::trim(text.trim(), INJECTED_TAGS);
    if text.starts_with('#') {
        for heading in REQUEST_HEADINGS {
            if let Some((_, request)) = text.split_once(heading) {
                return request.trim();
            }
        }
    }
    text
}

/// The notice for a message that came as a prompt, but from an automation or another thread.
pub fn message_from_elsewhere(text: &str) -> Option<Notice> {
    let (tag, sender_tag, text_tag) = match markup::leading_tag(text)? {
        HEARTBEAT_TAG => (HEARTBEAT_TAG, "automation_id", "instructions"),
        DELEGATION_TAG => (DELEGATION_TAG, "source_thread_id", "input"),
        _ => return None,
    };
    let message = markup::inside(text, tag)?;
    Some(Notice::Message {
        from: markup::inside(message, sender_tag).unwrap_or(tag).trim().to_owned(),
        text: markup::unescape(markup::inside(message, text_tag).unwrap_or(message).trim()),
    })
}

/// A reply without what is meant for the app.
pub fn reply(text: &str) -> String {
    let text = markup::trim(text, &["oai-mem-citation"]);
    let ends_in_heartbeat = text.ends_with("</heartbeat>");
    if ends_in_heartbeat && let Some(heartbeat) = markup::split(text, HEARTBEAT_TAG) {
        let message = markup::inside(heartbeat.inside, "message").unwrap_or_default().trim();
        let before = directives::to_markdown(heartbeat.before);
        return format!("{}\n\n{}", before.trim_end(), markup::unescape(message));
    }
    directives::to_markdown(text)
}
