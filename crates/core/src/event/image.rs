//! An image in a prompt or a result.

use base64::Engine as _;

use crate::body::{self, Body};
use crate::json::Json;

/// How many bytes at the start of an image's base64 are searched for its size.
const MAX_HEADER_BYTES: usize = 16 << 10;
/// What separates the media type from the data in a `data:` URL.
const BASE64_MARKER: &str = ";base64,";

#[derive(Clone, Debug)]
pub struct Image {
    pub media_type: String,
    /// Its width and height in pixels.
    pub size: Option<(usize, usize)>,
    /// The image in base64.
    pub data: Body,
}

impl Image {
    pub fn base64(media_type: Json<'_>, data: Json<'_>) -> Self {
        Self::new(&media_type.text(), &data.head(MAX_HEADER_BYTES), data.body(body::plain))
    }

    pub fn data_url(url: Json<'_>) -> Self {
        let head = url.head(MAX_HEADER_BYTES);
        let parts = head.strip_prefix("data:").and_then(|rest| rest.split_once(BASE64_MARKER));
        let (media_type, header) = parts.unwrap_or_default();
        Self::new(media_type, header, url.body(data_in_url))
    }

    /// `header` is the start of the base64.
    fn new(media_type: &str, header: &str, data: Body) -> Self {
        // Base64 is decoded in groups of four characters.
        let whole_groups = &header.as_bytes()[..header.len() / 4 * 4];
        let bytes =
            base64::engine::general_purpose::STANDARD.decode(whole_groups).unwrap_or_default();
        let size = imagesize::blob_size(&bytes).ok().map(|size| (size.width, size.height));
        let media_type = if media_type.is_empty() { "image" } else { media_type };
        Self { media_type: media_type.to_owned(), size, data }
    }
}

fn data_in_url(url: Json<'_>) -> String {
    url.text().split_once(BASE64_MARKER).map_or("", |(_, data)| data).to_owned()
}
