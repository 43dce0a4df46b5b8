//! Gives stretches of text their classes: from a grammar, from colour codes, or as changed words.

use std::fmt::Write as _;
use std::ops::Range;

use anstyle::{Color, Effects, Style};
use tooltrail_core::diff::{Hunk, Sign};
use tooltrail_core::{ansi, marks};
use tooltrail_highlight::{Class, Highlighter};

use crate::wire::{Code, DiffLine};

/// Lines past this many in one piece of code stay plain.
const MAX_HIGHLIGHTED: usize = 1500;

impl Code {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), spans: Vec::new() }
    }

    fn push(&mut self, text: &str, class: &str) {
        self.text.push_str(text);
        let length = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        match self.spans.last_mut() {
            Some((last, same)) if same == class => *last += length,
            _ if text.is_empty() => {}
            _ => self.spans.push((length, class.to_owned())),
        }
    }

    /// What follows the last span is plain.
    fn trimmed(mut self) -> Self {
        self.spans.pop_if(|(_, class)| class.is_empty());
        self
    }

    /// `language` is `None` where highlighting is off.
    pub fn source(text: &str, language: Option<&str>) -> Self {
        let Some(mut highlighter) = language.and_then(Highlighter::new) else {
            return Self::plain(text);
        };
        let mut code = Self::plain("");
        for (index, line) in text.split('\n').enumerate() {
            code.push(if index > 0 { "\n" } else { "" }, "");
            match index < MAX_HIGHLIGHTED {
                true => highlighter
                    .line(line)
                    .into_iter()
                    .for_each(|(class, text)| code.push(text, name(class))),
                false => code.push(line, ""),
            }
        }
        code.trimmed()
    }

    /// A program's output in its own colours. Any other control code becomes a visible symbol.
    pub fn output(text: &str) -> Self {
        if !text.bytes().any(|byte| byte < b' ' && byte != b'\n' && byte != b'\t') {
            return Self::plain(text);
        }
        let symbol = |next: char| match next {
            '\0'..='\x1f' if next != '\t' => {
                char::from_u32(0x2400 + u32::from(next)).unwrap_or(next)
            }
            _ => next,
        };
        let mut code = Self::plain("");
        for (index, runs) in ansi::lines(text).enumerate() {
            code.push(if index > 0 { "\n" } else { "" }, "");
            runs.iter().for_each(|run| {
                code.push(&run.text.chars().map(symbol).collect::<String>(), &classes(run.style))
            });
        }
        code.push(if text.ends_with('\n') { "\n" } else { "" }, "");
        code.trimmed()
    }
}

fn name(class: Class) -> &'static str {
    match class {
        Class::Plain => "",
        Class::Comment => "comment",
        Class::Text => "string",
        Class::Constant => "constant",
        Class::Keyword => "keyword",
        Class::Function => "function",
        Class::Type => "type",
    }
}

/// Every colour becomes the nearest of eight, for which each theme has a shade that can be read.
fn classes(style: Style) -> String {
    let nearest =
        |color: Color| anstyle_lossy::color_to_ansi(color, anstyle_lossy::palette::VGA) as u8;
    let mut names = String::new();
    match (style.get_fg_color().map(nearest), style.get_bg_color().map(nearest)) {
        (_, Some(back)) => _ = write!(names, "ansi-{} ansi-back ", back % 8),
        (Some(8), None) => names.push_str("comment "),
        (Some(fore), None) => _ = write!(names, "ansi-{} ", fore % 8),
        (None, None) => {}
    }
    let effects = [
        (Effects::BOLD, "bold "),
        (Effects::DIMMED, "comment "),
        (Effects::ITALIC, "italic "),
        (Effects::UNDERLINE, "underline "),
    ];
    names.extend(
        effects
            .iter()
            .filter(|(effect, _)| style.get_effects().contains(*effect))
            .map(|(_, name)| *name),
    );
    names.trim_end().to_owned()
}

pub fn hunks(hunks: &[Hunk], language: Option<&str>) -> Vec<Vec<DiffLine>> {
    let mut budget = MAX_HIGHLIGHTED;
    let of_hunk = |hunk: &Hunk| {
        // The old and the new file each have a grammar of their own to follow.
        let [mut old, mut new] = [(); 2].map(|()| language.and_then(Highlighter::new));
        let has_removals = hunk.iter().any(|line| line.sign == Sign::Removed);
        let lines = hunk.iter().zip(marks::changed_words(hunk)).map(|(line, marks)| {
            budget = budget.saturating_sub(1);
            let paint = |side: &mut Option<Highlighter>| {
                side.as_mut().filter(|_| budget > 0).map(|side| side.line(&line.text))
            };
            let before =
                (has_removals && line.sign != Sign::Added).then(|| paint(&mut old)).flatten();
            let spans = if line.sign == Sign::Removed { before } else { paint(&mut new) };
            let code = marked(&spans.unwrap_or_else(|| vec![(Class::Plain, &*line.text)]), &marks);
            DiffLine { sign: line.sign, old: line.old, new: line.new, code }
        });
        lines.collect()
    };
    hunks.iter().map(of_hunk).collect()
}

fn marked(spans: &[(Class, &str)], marks: &[Range<usize>]) -> Code {
    let (mut code, mut at) = (Code::plain(""), 0);
    for &(class, mut text) in spans {
        while !text.is_empty() {
            let next = marks.iter().find(|mark| mark.end > at);
            let is_marked = next.is_some_and(|mark| mark.start <= at);
            let edge =
                next.map_or(usize::MAX, |mark| if is_marked { mark.end } else { mark.start });
            let (piece, rest) = text.split_at(text.len().min(edge - at));
            match is_marked {
                true => code.push(piece, format!("{} mark", name(class)).trim_start()),
                false => code.push(piece, name(class)),
            }
            (text, at) = (rest, at + piece.len());
        }
    }
    code.trimmed()
}
