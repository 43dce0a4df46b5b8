//! ACP's content blocks: text, images and diffs.

use crate::classify::change::{Change, Op};
use crate::diff::{self, Counts};
use crate::event::Image;
use crate::json::Json;

/// The image in a block of the type `image`.
pub fn image(block: Json<'_>) -> Image {
    Image::base64(block.get("mimeType"), block.get("data"))
}

/// The blocks in a call's `content`, which wraps each of them once more.
fn blocks(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    content.items_of("content").map(|item| item.get("content"))
}

/// The images in a call's `content`.
pub fn images(content: Json<'_>) -> Vec<Image> {
    blocks(content).filter(|block| block.kind() == "image").map(image).collect()
}

/// The text in a call's `content`.
pub fn text(content: Json<'_>) -> String {
    let texts = blocks(content).filter_map(|block| block.get("text").str());
    let unfenced = texts.map(|text| inside_fence(&text).unwrap_or(&text).to_owned());
    unfenced.collect::<Vec<_>>().join("\n")
}

/// Agents put an output in a code fence, since clients take content for Markdown.
fn inside_fence(text: &str) -> Option<&str> {
    let (_language, rest) = text.strip_prefix("```")?.split_once('\n')?;
    Some(rest.trim_end().strip_suffix("```")?.trim_end())
}

/// The change in an item of the type `diff`.
pub fn change(item: Json<'_>) -> Change {
    let path = item.get("path").non_blank();
    let old = item.get("oldText").text();
    let new = item.get("newText");
    if old.is_empty() {
        return Change::reported_whole(path, Op::Create, new);
    }
    let counts = Counts::between(&old, &new.text());
    Change::reported(path, Op::Edit, Some(counts), item.body(unified_diff))
}

fn unified_diff(item: Json<'_>) -> String {
    diff::unified(&item.get("oldText").text(), &item.get("newText").text(), None)
}
