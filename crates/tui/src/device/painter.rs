//! Turns a frame's lines into cells, with the colours and images that the terminal can show.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use ratatui_image::picker::cap_parser::QueryStdioOptions;
use ratatui_image::picker::{Capability, Picker, ProtocolType};
use tooltrail_runtime::Logged as _;
use tooltrail_terminal::Line;

use super::cells::Cells;
use super::images::{Images, ReadBody};
use super::styles::{ColorDepth, cell_style};
use crate::config::TerminalInfo;
use crate::frame::Frame;

/// A terminal that has not answered a query by then is taken for a plain one. A later answer would be
/// read as keys, so a slow link is given longer.
const QUERY_TIMEOUT_MS: i32 = 200;
const QUERY_TIMEOUT_OVER_SSH_MS: i32 = 2000;
/// A terminal has 256 colours if its name contains one of these.
const NAMES_WITH_256_COLORS: [&str; 3] = ["256", "kitty", "ghostty"];
/// The last 24 of the 256 colours are greys, whose levels are about 10 apart.
const FIRST_GREY: u8 = 232;
const GREY_COUNT: u8 = 24;

pub struct Painter {
    depth: ColorDepth,
    /// The background of an open card. It is `None` if the terminal's own background is unknown.
    panel_color: Option<Color>,
    images: Option<Images>,
}

impl Painter {
    /// Asks the terminal what it can do, and reads its answer from the keyboard's input.
    pub fn for_terminal(terminal: &TerminalInfo, wants_images: bool) -> Self {
        let depth = color_depth(terminal);
        if depth >= ColorDepth::Ansi256
            && let Some(picker) = query(terminal)
        {
            let panel_color = panel_color(&picker, depth);
            // An image that is made of coloured half blocks needs true colour.
            let can_draw_images = depth == ColorDepth::TrueColor
                || picker.protocol_type() != ProtocolType::Halfblocks;
            let images = (wants_images && can_draw_images).then(|| Images::new(picker));
            return Self { depth, panel_color, images };
        }
        Self { depth, panel_color: None, images: None }
    }

    /// A cell's width and height in pixels, if images can be drawn.
    pub fn cell_size(&self) -> Option<(usize, usize)> {
        self.images.as_ref().map(Images::cell_size)
    }

    pub fn paint(&mut self, frame: &Frame, size: Size, read_body: &ReadBody<'_>) -> Cells {
        let mut buffer = Buffer::empty(Rect::new(0, 0, size.width, size.height));
        for region in &frame.regions {
            let wanted = Rect {
                x: region.top_left.x as u16,
                y: region.top_left.y as u16,
                width: region.width as u16,
                height: region.lines.len() as u16,
            };
            let area = wanted.intersection(buffer.area);
            for (line, row) in region.lines.iter().zip(area.rows()) {
                self.paint_text(line, row, &mut buffer);
                self.paint_panel(line, row, &mut buffer);
            }
            if let Some(images) = &mut self.images {
                images.draw(&region.lines, area, &mut buffer, read_body);
            }
        }
        Cells { buffer, cursor: frame.cursor }
    }

    fn paint_text(&self, line: &Line, row: Rect, buffer: &mut Buffer) {
        let mut x = row.left();
        for (text, style) in line.spans() {
            let room = usize::from(row.right() - x);
            (x, _) = buffer.set_stringn(x, row.y, text, room, cell_style(style, self.depth));
        }
    }

    fn paint_panel(&self, line: &Line, row: Rect, buffer: &mut Buffer) {
        let Some(panel_color) = self.panel_color else { return };
        if line.tags.panel == 0 {
            return;
        }
        let width = (line.tags.panel as u16 + 1).min(row.width);
        for x in row.right() - width..row.right() {
            let cell = &mut buffer[(x, row.y)];
            // A command's output may have a background of its own.
            if cell.bg == Color::Reset {
                cell.bg = panel_color;
            }
        }
    }
}

fn color_depth(terminal: &TerminalInfo) -> ColorDepth {
    if terminal.no_color {
        ColorDepth::NoColor
    } else if terminal.true_color {
        ColorDepth::TrueColor
    } else if NAMES_WITH_256_COLORS.iter().any(|part| terminal.name.contains(part)) {
        ColorDepth::Ansi256
    } else {
        ColorDepth::Ansi16
    }
}

fn query(terminal: &TerminalInfo) -> Option<Picker> {
    let options = QueryStdioOptions {
        timeout_ms: if terminal.is_over_ssh { QUERY_TIMEOUT_OVER_SSH_MS } else { QUERY_TIMEOUT_MS },
        terminal_background_color_osc: true,
        ..QueryStdioOptions::default()
    };
    Picker::from_query_stdio_with_options(options).or_debug("ask the terminal what it can do")
}

/// A shade that is a little lighter than a dark background, or a little darker than a light one.
fn panel_color(picker: &Picker, depth: ColorDepth) -> Option<Color> {
    let (red, green, blue) = picker.capabilities().iter().find_map(|found| match *found {
        Capability::Background(red, green, blue) => Some((red, green, blue)),
        _ => None,
    })?;
    let grey = ((u16::from(red) + u16::from(green) + u16::from(blue)) / 3) as u8;
    let is_dark = grey < 128;
    let shade =
        |level: u8| if is_dark { level.saturating_add(14) } else { level.saturating_sub(12) };
    if depth == ColorDepth::TrueColor {
        return Some(Color::Rgb(shade(red), shade(green), shade(blue)));
    }
    let nearest_grey = (shade(grey).saturating_sub(3) / 10).min(GREY_COUNT - 1);
    Some(Color::Indexed(FIRST_GREY + nearest_grey))
}
