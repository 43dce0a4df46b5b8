//! Puts a frame's lines on the terminal, in the colours that it has.

use anstyle::Color as Given;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui_image::picker::cap_parser::QueryStdioOptions;
use ratatui_image::picker::{Capability, Picker, ProtocolType};

use crate::app::App;
use crate::cells::{Cells, cell_style};
use crate::config::TerminalInfo;
use crate::frame::Frame;
use crate::pictures::Pictures;

/// A terminal that has not answered by then is taken for a plain one: here, and over ssh. A later
/// answer would be read as keys.
const QUERY_MS: (i32, i32) = (200, 2000);

/// The colours that the terminal has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    None,
    Basic,
    Indexed,
    True,
}

pub struct Painter {
    depth: Depth,
    /// A shade just off the terminal's own background, where that is known.
    tint: Option<Color>,
    pictures: Option<Pictures>,
}

impl Painter {
    pub fn for_this_terminal(terminal: &TerminalInfo, images: bool) -> Self {
        let name = &terminal.name;
        let depth = match () {
            () if terminal.no_color => Depth::None,
            () if terminal.true_color => Depth::True,
            () if ["256", "kitty", "ghostty"].iter().any(|part| name.contains(part)) => {
                Depth::Indexed
            }
            () => Depth::Basic,
        };
        let is_rich = depth == Depth::True;
        let options = QueryStdioOptions {
            timeout_ms: if terminal.is_over_ssh { QUERY_MS.1 } else { QUERY_MS.0 },
            terminal_background_color_osc: true,
            ..QueryStdioOptions::default()
        };
        let picker = (depth >= Depth::Indexed)
            .then(|| Picker::from_query_stdio_with_options(options).ok())
            .flatten();
        let tint = picker.iter().flat_map(Picker::capabilities).find_map(|found| {
            let Capability::Background(red, green, blue) = *found else { return None };
            let grey = ((u16::from(red) + u16::from(green) + u16::from(blue)) / 3) as u8;
            let shade = |level: u8| {
                if grey < 128 { level.saturating_add(14) } else { level.saturating_sub(12) }
            };
            Some(if is_rich {
                Color::Rgb(shade(red), shade(green), shade(blue))
            } else {
                Color::Indexed(232 + (shade(grey).saturating_sub(3) / 10).min(23))
            })
        });
        let can_draw = |picker: &Picker| {
            images && (is_rich || picker.protocol_type() != ProtocolType::Halfblocks)
        };
        Self { depth, tint, pictures: picker.filter(can_draw).map(Pictures::new) }
    }

    /// A cell's size in pixels, if images can be drawn.
    pub fn cell(&self) -> Option<(usize, usize)> {
        self.pictures.as_ref().map(Pictures::cell)
    }

    pub fn cells(&mut self, frame: &Frame, (columns, rows): (u16, u16), app: &App) -> Cells {
        let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
        for pane in &frame.panes {
            let area =
                Rect::new(pane.x as u16, pane.y as u16, pane.width as u16, pane.lines.len() as u16)
                    .intersection(buffer.area);
            for (line, y) in pane.lines.iter().zip(area.top()..area.bottom()) {
                line.spans().fold(area.x, |x, (text, style)| {
                    buffer
                        .set_stringn(x, y, text, usize::from(area.right() - x), self.style(style))
                        .0
                });
                if let Some(tint) = self.tint.filter(|_| line.tags.panel > 0) {
                    let width = (line.tags.panel as u16 + 1).min(area.width);
                    for x in area.right() - width..area.right() {
                        // Output may have a background of its own.
                        let cell = &mut buffer[(x, y)];
                        cell.bg = if cell.bg == Color::Reset { tint } else { cell.bg };
                    }
                }
            }
            if let Some(pictures) = &mut self.pictures {
                pictures.draw(&pane.lines, area, &mut buffer, app);
            }
        }
        Cells { buffer, cursor: frame.cursor }
    }

    fn style(&self, given: anstyle::Style) -> Style {
        let colour = |given: Option<Given>| match self.depth {
            Depth::None => None,
            Depth::Basic => given.map(|given| {
                anstyle_lossy::color_to_ansi(given, anstyle_lossy::palette::VGA).into()
            }),
            Depth::Indexed => given.map(|given| anstyle_lossy::color_to_xterm(given).into()),
            Depth::True => given,
        };
        cell_style(
            given.fg_color(colour(given.get_fg_color())).bg_color(colour(given.get_bg_color())),
        )
    }
}
