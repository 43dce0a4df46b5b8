//! Draws images in the room that the layout has left for them.

use std::collections::HashMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget as _;
use ratatui_image::picker::Picker;
use ratatui_image::sliced::{SlicedImage, SlicedProtocol};
use tooltrail_core::body::Body;
use tooltrail_runtime::Logged as _;
use tooltrail_terminal::Line;
use tooltrail_terminal::folds::Slice;

const MAX_ENCODED_IMAGES: usize = 24;

/// Reads a body of the session that is on screen. It returns `None` if that cannot be done.
pub type ReadBody<'a> = dyn Fn(&Body) -> Option<String> + 'a;

pub struct Images {
    picker: Picker,
    /// An image that cannot be decoded is `None` here, and its room stays empty.
    encoded: HashMap<ImageKey, Option<SlicedProtocol>>,
}

#[derive(PartialEq, Eq, Hash)]
struct ImageKey {
    fingerprint: u32,
    size: (usize, usize),
}

impl Images {
    pub fn new(picker: Picker) -> Self {
        Self { picker, encoded: HashMap::new() }
    }

    /// The width and height of a character cell, in pixels.
    pub fn cell_size(&self) -> (usize, usize) {
        let size = self.picker.font_size();
        (size.width.into(), size.height.into())
    }

    /// Draws the images of `lines`, which have been written to `area`.
    pub fn draw(&mut self, lines: &[Line], area: Rect, buffer: &mut Buffer, read: &ReadBody<'_>) {
        for (y, line) in lines.iter().enumerate() {
            let Some(slice) = &line.tags.image else { continue };
            // An image is drawn whole, from the first of its rows that is on screen.
            let is_first_on_screen = slice.row == 0 || y == 0;
            if is_first_on_screen && let Some(image) = self.encoded(slice, read) {
                let left = line.width() as i16 - 1;
                let top = y as i16 - slice.row as i16;
                SlicedImage::new(image, (left, top).into()).render(area, buffer);
            }
        }
    }

    fn encoded(&mut self, slice: &Slice, read: &ReadBody<'_>) -> Option<&SlicedProtocol> {
        if self.encoded.len() > MAX_ENCODED_IMAGES {
            self.encoded.clear();
        }
        let key = ImageKey { fingerprint: slice.data.fingerprint(), size: slice.size };
        self.encoded.entry(key).or_insert_with(|| encode(&self.picker, slice, read)).as_ref()
    }
}

/// Puts an image into the form that the terminal takes.
fn encode(picker: &Picker, slice: &Slice, read: &ReadBody<'_>) -> Option<SlicedProtocol> {
    let bytes = BASE64.decode(read(&slice.data)?).or_debug("decode an image's base64")?;
    let image = image::load_from_memory(&bytes).or_debug("decode an image")?;
    let (columns, rows) = slice.size;
    let size = Size::new(columns as u16, rows as u16);
    SlicedProtocol::new(picker, image, Some(size)).or_debug("encode an image for the terminal")
}
