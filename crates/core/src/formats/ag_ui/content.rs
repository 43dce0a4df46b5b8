//! The content of a user's message or of a result: a string, or a list of parts.

use crate::body;
use crate::event::{Emit, Image, Label, Prompt};
use crate::formats::common::stream::emit_labelled;
use crate::formats::common::unknown;
use crate::json::Json;

/// The media type and the base64 of a part that holds an image. `binary` is from before version 1.0.
fn image_data(part: Json<'_>) -> Option<(Json<'_>, Json<'_>)> {
    let source = part.get("source");
    match part.kind() {
        "image" if source.kind() == "data" => Some((source.get("mimeType"), source.get("value"))),
        "binary"
            if part.get("mimeType").raw_str().starts_with("image/")
                && part.get("data").exists() =>
        {
            Some((part.get("mimeType"), part.get("data")))
        }
        _ => None,
    }
}

pub fn images(content: Json<'_>) -> Vec<Image> {
    let found = content.items().filter_map(image_data);
    found.map(|(media_type, data)| Image::base64(media_type, data)).collect()
}

pub fn text(content: Json<'_>) -> String {
    if content.exists() { body::content(content) } else { String::new() }
}

pub fn prompt(content: Json<'_>) -> Prompt {
    Prompt::new(text(content), images(content))
}

/// Names the parts that a [`prompt`] cannot hold.
pub fn emit_attachments(content: Json<'_>, emit: &mut Emit<'_>) {
    for part in content.items().filter(|part| image_data(*part).is_none()) {
        let source = part.get("source");
        let name = match part.kind() {
            "text" => continue,
            "image" | "audio" | "video" | "document" => {
                let is_data =
                    source.kind() == "data" || source.get("value").raw_str().starts_with("data:");
                if is_data {
                    source.get("mimeType").or(part.get("type"))
                } else {
                    source.get("value")
                }
            }
            "binary" => part.first_of(&["filename", "url", "mimeType"]),
            kind => {
                unknown::block(kind, part, emit);
                continue;
            }
        };
        emit_labelled(Label::Attachment, name, emit);
    }
}
