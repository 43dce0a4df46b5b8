//! Leaves room for images. The screen draws them there.

use tooltrail_core::event::Image;
use tooltrail_core::view::ImageView;

use crate::Layout;
use crate::folds::Slice;
use crate::line::Line;
use crate::theme::{DIM, PLAIN};

const MAX_IMAGE_ROWS: usize = 16;

impl Layout<'_> {
    /// Each image's label, and under it room for the image itself if the screen can draw one.
    pub(crate) fn images(&self, images: &[ImageView]) -> Vec<Line> {
        let mut lines = Vec::new();
        for view in images {
            lines.push(Line::new(&view.label, DIM).clip(self.options.width));
            let Some((columns, rows)) = self.size_in_cells(&view.image) else { continue };
            for row in 0..rows {
                let slice = Slice { data: view.image.data.clone(), size: (columns, rows), row };
                let mut line = Line::new(" ", PLAIN);
                line.tags.image = Some(Box::new(slice));
                lines.push(line);
            }
        }
        lines
    }

    /// The columns and rows that an image takes. It is shrunk to fit, and never enlarged.
    fn size_in_cells(&self, image: &Image) -> Option<(usize, usize)> {
        let (cell_width, cell_height) = self.reader?.cell?;
        let (image_width, image_height) = image.size?;
        if [cell_width, cell_height, image_width, image_height].contains(&0) {
            return None;
        }
        let full_columns = image_width as f32 / cell_width as f32;
        let full_rows = image_height as f32 / cell_height as f32;
        let scale_to_fit_width = self.options.width as f32 / full_columns;
        let scale_to_fit_height = MAX_IMAGE_ROWS as f32 / full_rows;
        let scale = scale_to_fit_width.min(scale_to_fit_height).min(1.0);
        let columns = (full_columns * scale) as usize;
        let rows = (full_rows * scale).round() as usize;
        Some((columns.max(1), rows.max(1)))
    }
}
