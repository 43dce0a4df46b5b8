//! ACP's content blocks, in messages and in calls.

use std::borrow::Cow;

use crate::event::{Emit, Event, Image, Label, UnknownKind};
use crate::formats::common::stream::emit_labelled;
use crate::formats::common::unknown;
use crate::json::Json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    Agent,
}

/// The items of a list. A chunk has a single one instead.
pub fn one_or_many(value: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    value.items().chain(value.is_object().then_some(value))
}

fn image(block: Json<'_>) -> Option<Image> {
    (block.kind() == "image").then(|| Image::base64(block.get("mimeType"), block.get("data")))
}

/// What a block says. A file that the user attached is only named, since they did not write it.
fn block_text(block: Json<'_>, author: Author) -> Option<Cow<'_, str>> {
    let resource = block.get("resource");
    match (block.kind(), author) {
        ("resource_link", Author::User) => block.get("uri").str(),
        ("resource_link", Author::Agent) => {
            let uri = block.get("uri").text();
            let name = block.first_of(&["title", "name", "uri"]).text();
            Some(format!("[{name}](<{uri}>)").into())
        }
        ("resource", Author::User) => resource.get("uri").str(),
        ("resource", Author::Agent) => resource.get("text").str(),
        ("skill", _) => Some(format!("/{}", block.get("name").text()).into()),
        _ => block.get("text").str(),
    }
}

/// An agent's blocks are joined as its chunks would be. The user's are each on a line of their own.
pub fn message_text(blocks: Json<'_>, author: Author) -> String {
    let texts: Vec<_> = one_or_many(blocks).filter_map(|block| block_text(block, author)).collect();
    texts.join(if author == Author::User { "\n" } else { "" })
}

pub fn message_images(blocks: Json<'_>) -> Vec<Image> {
    one_or_many(blocks).filter_map(image).collect()
}

/// Names the blocks that a message's text and images leave out.
pub fn emit_attachments(blocks: Json<'_>, author: Author, emit: &mut Emit<'_>) {
    for block in one_or_many(blocks).filter(|block| block_text(*block, author).is_none()) {
        match block.kind() {
            "image" if author == Author::User => {}
            "image" | "audio" => emit_labelled(Label::Attachment, block.get("mimeType"), emit),
            "resource" => emit_labelled(Label::Attachment, block.get("resource").get("uri"), emit),
            "text" | "resource_link" => {}
            kind => unknown::block(kind, block, emit),
        }
    }
}

/// The items of one type in a call's `content`.
pub fn items_of<'a>(content: Json<'a>, kind: &'a str) -> impl Iterator<Item = Json<'a>> {
    one_or_many(content).filter(move |item| item.kind() == kind)
}

/// The blocks in a call's `content`, which wraps each of them once more.
fn blocks(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    items_of(content, "content").map(|item| item.get("content"))
}

/// The images in a call's `content`.
pub fn images(content: Json<'_>) -> Vec<Image> {
    blocks(content).filter_map(image).collect()
}

/// The text in a call's `content`. What has no text is named.
pub fn text(content: Json<'_>) -> String {
    let texts = blocks(content).filter_map(|block| match block.kind() {
        "resource_link" => block.get("uri").str(),
        "resource" => block.get("resource").first_of(&["text", "uri"]).str(),
        "audio" => Some(format!("[{}]", block.get("mimeType").text()).into()),
        _ => block.get("text").str(),
    });
    let unfenced = texts.map(|text| inside_fence(&text).unwrap_or(&text).to_owned());
    unfenced.collect::<Vec<_>>().join("\n")
}

/// Counts the items and blocks in a call's `content` that are of no known type.
pub fn count_unknown(content: Json<'_>, emit: &mut Emit<'_>) {
    for item in one_or_many(content) {
        let inner = if item.kind() == "content" { item.get("content") } else { item };
        let known =
            ["diff", "terminal", "session", "text", "image", "audio", "resource_link", "resource"];
        if !known.contains(&inner.kind()) {
            emit(Event::Unknown { kind: UnknownKind::Block, name: inner.kind(), sample: inner });
        }
    }
}

/// Agents put an output in a code fence, since clients take content for Markdown.
fn inside_fence(text: &str) -> Option<&str> {
    let (_language, rest) = text.strip_prefix("```")?.split_once('\n')?;
    Some(rest.trim_end().strip_suffix("```")?.trim_end())
}
