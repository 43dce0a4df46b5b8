//! The images in a prompt or a result.

use crate::event::Image;
use crate::json::Json;

pub fn images(content: Json<'_>) -> Vec<Image> {
    let blocks = content.items_of("image");
    blocks.map(|block| Image::base64(block.get("mimeType"), block.get("data"))).collect()
}
