//! Builds the parts of images.

use tooltrail_core::body::Stale;
use tooltrail_core::event::Image;
use tooltrail_core::model::thread::Block;
use tooltrail_core::session::ThreadId;
use tooltrail_core::view::{CallView, ImageView};

use crate::wire::{Part, Picture, Ref};
use crate::{Page, bitmap};

/// What the page needs in order to leave room for an image. `data` refers to the image's own part.
pub fn picture(view: &ImageView, data: Ref) -> Picture {
    Picture { label: view.label.clone(), size: view.image.size, data }
}

impl<'s> Page<'s> {
    /// One of a prompt's images. The numbers come from the page, so each is checked.
    pub(crate) fn attachment(
        &self,
        thread: ThreadId,
        block: usize,
        index: usize,
    ) -> Option<&'s Image> {
        let log = &self.viewer.session().feeds().get(thread.file)?.log;
        match log.threads.get(thread.index)?.blocks.get(block)? {
            Block::Prompt(prompt) => prompt.images.get(index),
            Block::Reply { .. } | Block::Thinking(_) | Block::Call(_) | Block::Notice(_) => None,
        }
    }

    pub(crate) fn result_images(&self, view: CallView) -> &'s [Image] {
        match &self.viewer.session().call(view.id).outcome {
            Some(outcome) => &outcome.images,
            None => &[],
        }
    }

    pub(crate) fn result_image_part(
        &self,
        view: CallView,
        index: usize,
    ) -> Result<Option<Part>, Stale> {
        self.result_images(view).get(index).map(|image| self.image_part(image)).transpose()
    }

    pub(crate) fn image_part(&self, image: &Image) -> Result<Part, Stale> {
        let data = image.data.text(self.store)?;
        Ok(bitmap::url(&data).map_or(Part::Gone, |url| Part::Image { url }))
    }
}
