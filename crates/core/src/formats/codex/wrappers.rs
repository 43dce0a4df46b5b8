//! What Codex and its apps wrap around a message, or send in the user's name.

use super::directives;
use crate::event::Notice;
use crate::formats::common::markup;
use crate::text;

/// An editor or the app lists files and other context first, and then has one of these lines.
const REQUEST_HEADINGS: &[&str] = &["## My request for Codex:", "## My request:"];
const HEARTBEAT_TAG: &str = "heartbeat";
const DELEGATION_TAG: &str = "codex_delegation";
/// The tags of the context that is added before or after what the user wrote.
const INJECTED_TAGS: &[&str] =
    &["in-app-browser-context", "image_resize_notice", "system_instruction"];

/// What the user wrote, without the context around it. If they only attached files, it names those.
pub fn request(text: &str) -> String {
    let text = markup::trim(text.trim(), INJECTED_TAGS);
    // Each kind of context has a heading such as `# Selected text:`.
    let first_line = text::first_line(text);
    let starts_with_context = first_line.starts_with('#') && first_line.ends_with(':');
    let parts = REQUEST_HEADINGS.iter().find_map(|heading| text.split_once(heading));
    match parts {
        Some((context, request)) if starts_with_context && request.trim().is_empty() => {
            let files =
                context.lines().filter_map(|line| line.strip_prefix("## ")?.split_once(": "));
            files.map(|(_name, path)| format!("@{path}")).collect::<Vec<_>>().join("\n")
        }
        Some((_, request)) if starts_with_context => request.trim().to_owned(),
        _ => text.to_owned(),
    }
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
    let Some(heartbeat) = markup::split(text, HEARTBEAT_TAG) else {
        return directives::to_markdown(text);
    };
    // A reply may also talk about heartbeats, or show one as code.
    let starts_line = heartbeat.before.is_empty() || heartbeat.before.ends_with('\n');
    let is_in_code = heartbeat.before.matches("```").count() % 2 == 1;
    if !starts_line || is_in_code {
        return directives::to_markdown(text);
    }
    let message = markup::inside(heartbeat.inside, "message").unwrap_or_default();
    let message = markup::unescape(message);
    let mut parts = vec![heartbeat.before.trim(), message.trim(), heartbeat.after.trim()];
    parts.retain(|part| !part.is_empty());
    directives::to_markdown(&parts.join("\n\n"))
}
