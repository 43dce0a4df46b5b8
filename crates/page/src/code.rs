//! Gives the spans of a text their CSS classes, from a grammar or from colour codes.

use anstyle::{AnsiColor, Color, Effects, Style};
use tooltrail_core::ansi;
use tooltrail_highlight::{Class, Highlighter};

use crate::wire::Code;

/// Lines past this many in one piece of code stay plain.
pub const MAX_HIGHLIGHTED_LINES: usize = 1500;
/// The class of text that has no style.
const NO_CLASS: &str = "";

impl Code {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), spans: Vec::new() }
    }

    /// Source code. `language` is `None` where highlighting is off.
    pub fn source(text: &str, language: Option<&str>) -> Self {
        let Some(mut highlighter) = language.and_then(Highlighter::new) else {
            return Self::plain(text);
        };
        let mut code = CodeBuilder::default();
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                code.push("\n", NO_CLASS);
            }
            if index >= MAX_HIGHLIGHTED_LINES {
                code.push(line, NO_CLASS);
                continue;
            }
            for (class, span) in highlighter.line(line) {
                code.push(span, syntax_class(class));
            }
        }
        code.finish()
    }

    /// A program's output in its own colours. Any other control code becomes a visible symbol.
    pub fn output(text: &str) -> Self {
        let has_control_codes =
            text.bytes().any(|byte| byte < b' ' && byte != b'\n' && byte != b'\t');
        if !has_control_codes {
            return Self::plain(text);
        }
        let mut code = CodeBuilder::default();
        for (index, runs) in ansi::lines(text).enumerate() {
            if index > 0 {
                code.push("\n", NO_CLASS);
            }
            for run in runs {
                let visible_text: String = run.text.chars().map(visible).collect();
                code.push(&visible_text, &style_classes(run.style));
            }
        }
        if text.ends_with('\n') {
            code.push("\n", NO_CLASS);
        }
        code.finish()
    }
}

#[derive(Default)]
pub struct CodeBuilder {
    text: String,
    spans: Vec<(usize, String)>,
}

impl CodeBuilder {
    /// Adds text, and joins it to the last span if that has the same class.
    pub fn push(&mut self, text: &str, class: &str) {
        if text.is_empty() {
            return;
        }
        self.text.push_str(text);
        let length = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        match self.spans.last_mut() {
            Some((last_length, last_class)) if last_class == class => *last_length += length,
            _ => self.spans.push((length, class.to_owned())),
        }
    }

    pub fn finish(mut self) -> Code {
        // The page takes whatever follows the last span to be plain.
        self.spans.pop_if(|(_, class)| class == NO_CLASS);
        Code { text: self.text, spans: self.spans }
    }
}

/// A control code's symbol from Unicode's Control Pictures. A tab and any other character stay.
fn visible(character: char) -> char {
    if character >= ' ' || character == '\t' {
        return character;
    }
    char::from_u32(u32::from('␀') + u32::from(character)).unwrap_or(character)
}

pub fn syntax_class(class: Class) -> &'static str {
    match class {
        Class::Plain => NO_CLASS,
        Class::Comment => "comment",
        Class::String => "string",
        Class::Constant => "constant",
        Class::Keyword => "keyword",
        Class::Function => "function",
        Class::Type => "type",
    }
}

fn style_classes(style: Style) -> String {
    let colour = colour_classes(style);
    let mut classes = Vec::new();
    classes.extend(colour.as_deref());
    for (effect, class) in [
        (Effects::BOLD, "bold"),
        (Effects::DIMMED, "comment"),
        (Effects::ITALIC, "italic"),
        (Effects::UNDERLINE, "underline"),
    ] {
        if style.get_effects().contains(effect) {
            classes.push(class);
        }
    }
    classes.join(" ")
}

/// Every colour becomes the nearest of eight, for which each theme has a shade that can be read.
fn colour_classes(style: Style) -> Option<String> {
    let nearest = |color: Color| anstyle_lossy::color_to_ansi(color, anstyle_lossy::palette::VGA);
    let number = |color: AnsiColor| color.bright(false) as u8;
    if let Some(background) = style.get_bg_color() {
        return Some(format!("ansi-{} ansi-back", number(nearest(background))));
    }
    Some(match nearest(style.get_fg_color()?) {
        AnsiColor::BrightBlack => "comment".to_owned(),
        foreground => format!("ansi-{}", number(foreground)),
    })
}
