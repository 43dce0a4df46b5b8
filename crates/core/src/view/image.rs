//! An image that came with a prompt or a result.

use super::Viewer;
use crate::event::Image;
use crate::model::call::Call;

#[derive(Clone, Debug)]
pub struct ImageView {
    /// The text that stands for the image where it cannot be drawn.
    pub label: String,
    pub image: Image,
}

impl Viewer<'_> {
    pub(super) fn images(&self, images: &[Image]) -> Vec<ImageView> {
        let view =
            |image: &Image| ImageView { label: self.image_label(image), image: image.clone() };
        images.iter().map(view).collect()
    }

    /// The images in a call's result.
    pub(super) fn result_images(&self, call: &Call) -> Vec<ImageView> {
        call.outcome.as_ref().map(|outcome| self.images(&outcome.images)).unwrap_or_default()
    }

    fn image_label(&self, image: &Image) -> String {
        let media_type = image.media_type.as_str();
        let Some((width, height)) = image.size else {
            return self.words.named("image.unsized", media_type);
        };
        let args = [("x", media_type.into()), ("w", width.into()), ("h", height.into())];
        self.words.with("image.sized", &args)
    }
}
