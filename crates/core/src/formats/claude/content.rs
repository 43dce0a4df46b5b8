//! A message's or a result's content, which is a string or a list of blocks.

use crate::event::Image;
use crate::json::Json;

/// The start of the text that marks where the user stopped the agent.
pub const INTERRUPTED: &str = "[Request interrupted by user";

/// The first text block's string, or the content itself if it has no such block.
pub fn first_text(content: Json<'_>) -> Json<'_> {
    content.items_of("text").next().map_or(content, |block| block.get("text"))
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    let sources = content.items_of("image").map(|block| block.get("source"));
    sources.map(|source| Image::base64(source.get("media_type"), source.get("data"))).collect()
}
