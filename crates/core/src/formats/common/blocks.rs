//! Messages whose content is a list of blocks, as in Anthropic's API.

use super::toolbox::Toolbox;
use super::unknown;
use crate::body;
use crate::event::{Emit, Event, Image};
use crate::json::Json;

/// Emits a response's replies, thinking and calls.
pub fn read_response(content: Json<'_>, toolbox: &Toolbox, emit: &mut Emit<'_>) {
    let may_end = !content.has_item_of("tool_use");
    for block in content.items() {
        match block.kind() {
            "text" => reply(&block.get("text").text(), may_end, emit),
            "thinking" | "reasoning" => thinking(block.first_of(&["thinking", "text"]), emit),
            "redacted_thinking" => {}
            "tool_use" => {
                toolbox.start(
                    &block.get("id").text(),
                    &block.get("name").text(),
                    block.get("input"),
                    emit,
                );
            }
            kind => unknown::block(kind, block, emit),
        }
    }
}

/// Emits nothing for a blank text.
pub fn reply(text: &str, may_end: bool, emit: &mut Emit<'_>) {
    if !text.trim().is_empty() {
        emit(Event::Reply { text: text.trim().to_owned(), may_end });
    }
}

pub fn thinking(text: Json<'_>, emit: &mut Emit<'_>) {
    if !text.head(64).trim().is_empty() {
        emit(Event::Thinking(text.body(body::plain)));
    }
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    let mut images = Vec::new();
    for block in content.items_of("image") {
        let source = block.get("source").or(block);
        if source.get("data").is_string() {
            images.push(Image::base64(
                source.first_of(&["media_type", "mediaType", "mimeType"]),
                source.get("data"),
            ));
        }
    }
    images
}
