//! The content of a message or a result, which is a string or a list of parts.

use crate::event::Image;
use crate::json::Json;

/// The text, leaving out the parts that are thoughts.
pub fn text(content: Json<'_>) -> String {
    if let Some(text) = content.str() {
        return text.into_owned();
    }
    let parts = content.items().filter(|part| !part.get("thought").is_true());
    parts.map(|part| part.get("text").or(part).text()).collect()
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    let mut images = Vec::new();
    for part in content.items() {
        let data = part.get("inlineData");
        if data.get("mimeType").raw_str().starts_with("image") {
            images.push(Image::base64(data.get("mimeType"), data.get("data")));
        }
    }
    images
}
