//! Converts between the styles of lines, which are anstyle's, and those of cells, which are ratatui's.

use anstyle::{Ansi256Color, Effects};
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier, Style};

const EFFECTS: [(Effects, Modifier); 6] = [
    (Effects::BOLD, Modifier::BOLD),
    (Effects::DIMMED, Modifier::DIM),
    (Effects::ITALIC, Modifier::ITALIC),
    (Effects::UNDERLINE, Modifier::UNDERLINED),
    (Effects::INVERT, Modifier::REVERSED),
    (Effects::STRIKETHROUGH, Modifier::CROSSED_OUT),
];

/// The colours that a terminal has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColorDepth {
    NoColor,
    Ansi16,
    Ansi256,
    TrueColor,
}

impl ColorDepth {
    fn nearest(self, color: anstyle::Color) -> Option<Color> {
        let nearest = match self {
            Self::NoColor => return None,
            Self::Ansi16 => anstyle_lossy::color_to_ansi(color, anstyle_lossy::palette::VGA).into(),
            Self::Ansi256 => anstyle_lossy::color_to_xterm(color).into(),
            Self::TrueColor => color,
        };
        Some(match nearest {
            anstyle::Color::Ansi(basic) => Color::Indexed(Ansi256Color::from_ansi(basic).0),
            anstyle::Color::Ansi256(index) => Color::Indexed(index.0),
            anstyle::Color::Rgb(rgb) => Color::Rgb(rgb.0, rgb.1, rgb.2),
        })
    }
}

/// A line's style for a cell, with the nearest colours that the terminal has.
pub fn cell_style(line_style: anstyle::Style, depth: ColorDepth) -> Style {
    let mut style = Style {
        fg: line_style.get_fg_color().and_then(|color| depth.nearest(color)),
        bg: line_style.get_bg_color().and_then(|color| depth.nearest(color)),
        ..Style::new()
    };
    for (effect, modifier) in EFFECTS {
        if line_style.get_effects().contains(effect) {
            style = style.add_modifier(modifier);
        }
    }
    style
}

/// A cell's style in the form that can be written as escape codes.
pub fn ansi_style(cell: &Cell) -> anstyle::Style {
    let mut effects = Effects::new();
    for (effect, modifier) in EFFECTS {
        if cell.modifier.contains(modifier) {
            effects |= effect;
        }
    }
    let style = anstyle::Style::new().effects(effects);
    style.fg_color(ansi_color(cell.fg)).bg_color(ansi_color(cell.bg))
}

fn ansi_color(color: Color) -> Option<anstyle::Color> {
    match color {
        Color::Indexed(index) => match Ansi256Color(index).into_ansi() {
            Some(basic) => Some(basic.into()),
            None => Some(index.into()),
        },
        Color::Rgb(red, green, blue) => Some((red, green, blue).into()),
        _ => None,
    }
}
