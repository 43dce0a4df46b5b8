//! The images in prompts and results. Newer versions write each one once, in a record of its own
//! that comes first, and refer to it by its id.

use rustc_hash::FxHashMap;

use crate::event::Image;
use crate::json::Json;

#[derive(Default)]
pub struct Assets {
    images_by_id: FxHashMap<String, Image>,
}

impl Assets {
    /// Reads the record `session.binary_asset`.
    pub fn add(&mut self, asset: Json<'_>) {
        if let Some(image) = inline_image(asset) {
            self.images_by_id.insert(asset.get("assetId").text().into_owned(), image);
        }
    }

    /// The image that an attachment or a part of a result holds or refers to.
    pub fn image_of(&self, item: Json<'_>) -> Option<Image> {
        inline_image(item).or_else(|| self.images_by_id.get(&*item.get("assetId").str()?).cloned())
    }

    pub fn images_in_result(&self, result: Json<'_>) -> Vec<Image> {
        let images_in = |key: &str| -> Vec<Image> {
            result.get(key).items().filter_map(|item| self.image_of(item)).collect()
        };
        // A result may have the same images in both lists.
        let images = images_in("binaryResultsForLlm");
        if images.is_empty() { images_in("contents") } else { images }
    }
}

fn inline_image(item: Json<'_>) -> Option<Image> {
    let is_image = item.get("mimeType").raw_str().starts_with("image");
    let data = item.get("data");
    (is_image && data.is_string()).then(|| Image::base64(item.get("mimeType"), data))
}
