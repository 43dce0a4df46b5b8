//! The content of a message or a result, which is a string or a list of parts.

use crate::event::{Emit, Image};
use crate::formats::common::unknown;
use crate::json::Json;

/// A part has one of these keys, which says what it is.
const PART_KINDS: &[&str] = &["text", "inlineData", "fileData", "functionCall", "functionResponse"];
/// The keys that any part can have besides.
const PART_DETAILS: &[&str] =
    &["thought", "thoughtSignature", "videoMetadata", "mediaResolution", "callIndex"];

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
    // Newer models take a tool's images inside its response.
    let inner = content.items().flat_map(|part| part.get("functionResponse").get("parts").items());
    for part in content.items().chain(inner) {
        let data = part.get("inlineData");
        if data.get("mimeType").raw_str().starts_with("image") {
            images.push(Image::base64(data.get("mimeType"), data.get("data")));
        }
    }
    images
}

/// True if one of the parts is of this kind.
pub fn has(content: Json<'_>, kind: &str) -> bool {
    content.items().any(|part| part.get(kind).exists())
}

pub fn report_unknown(content: Json<'_>, emit: &mut Emit<'_>) {
    for part in content.items() {
        let keys = || part.entries().map(|(key, _)| key.raw_str());
        if !keys().any(|key| PART_KINDS.contains(&key))
            && let Some(kind) = keys().find(|key| !PART_DETAILS.contains(key))
        {
            unknown::block(kind, part, emit);
        }
    }
}
