//! Styled text, and Telegram's MarkdownV2 for it.
//!
//! Invariant: text is kept apart from its styles until it is written out, and each run is closed by
//! itself. So any text can be cut anywhere, and each part is valid markup.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What a message may hold once it is parsed, in UTF-16 units.
pub const MAX_UNITS: usize = 4096;
/// The Bot API's server takes 32 KiB of markup. The rest is room for a heading.
const MAX_MARKUP_BYTES: usize = 30_000;
/// Telegram ignores a message's styles and links after this many.
pub const MAX_ENTITIES: usize = 100;
/// The rest are for the heading and the last lines that a part is given.
const MAX_ENTITIES_IN_PART: usize = 90;
/// Telegram refuses a message whose entities take much more than 9 KB, and links' targets count.
const MAX_LINK_BYTES_IN_PART: usize = 6000;

const RESERVED_IN_PROSE: &str = r"\_*[]()~`>#+-=|{}.!";
const RESERVED_IN_CODE: &str = r"\`";
const RESERVED_IN_URL: &str = r"\)";
/// Unicode has a visible symbol for each control code, in order from here.
const FIRST_CONTROL_PICTURE: u32 = 0x2400;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    #[default]
    Plain,
    Prose {
        bold: bool,
        italic: bool,
        struck: bool,
        link: Option<String>,
    },
    Code,
    /// A block of code, with its language. It must start a line.
    Block(String),
}

pub const BOLD: Style = Style::Prose { bold: true, italic: false, struck: false, link: None };
pub const ITALIC: Style = Style::Prose { bold: false, italic: true, struck: false, link: None };

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<SavedRun>", into = "Vec<SavedRun>")]
pub struct Text {
    text: String,
    /// They cover all of the text, in order. None is empty.
    runs: Vec<Run>,
}

/// A stretch of text in one style.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Run {
    bytes: Range<usize>,
    style: Style,
}

/// A run as it is stored. It has its own text, so a damaged file cannot give it a wrong range.
#[derive(Serialize, Deserialize)]
struct SavedRun {
    text: String,
    style: Style,
}

impl From<Vec<SavedRun>> for Text {
    fn from(runs: Vec<SavedRun>) -> Self {
        let mut text = Self::default();
        for run in runs {
            text.push(&run.text, run.style);
        }
        text
    }
}

impl From<Text> for Vec<SavedRun> {
    fn from(Text { text, runs }: Text) -> Self {
        let save = |run: Run| SavedRun { text: text[run.bytes].to_owned(), style: run.style };
        runs.into_iter().map(save).collect()
    }
}

impl Style {
    fn write(&self, text: &str, out: &mut String) {
        match self {
            Self::Plain => write_escaped(text, RESERVED_IN_PROSE, out),
            Self::Code => {
                out.push('`');
                write_escaped(text, RESERVED_IN_CODE, out);
                out.push('`');
            }
            Self::Block(language) => {
                out.push_str(&format!("```{language}\n"));
                write_escaped(text, RESERVED_IN_CODE, out);
                out.push_str("```");
            }
            Self::Prose { bold, italic, struck, link } => {
                // Italics are innermost, since two underscores in a row would be an underline.
                let mut marks = String::new();
                for (is_on, mark) in [(*struck, '~'), (*bold, '*'), (*italic, '_')] {
                    if is_on {
                        marks.push(mark);
                    }
                }
                if link.is_some() {
                    out.push('[');
                }
                out.push_str(&marks);
                write_escaped(text, RESERVED_IN_PROSE, out);
                out.extend(marks.chars().rev());
                if let Some(url) = link {
                    out.push_str("](");
                    write_escaped(url, RESERVED_IN_URL, out);
                    out.push(')');
                }
            }
        }
    }

    /// The number of entities that Telegram makes of a run in this style.
    fn entities(&self) -> usize {
        match self {
            Self::Plain => 0,
            Self::Code | Self::Block(_) => 1,
            Self::Prose { bold, italic, struck, link } => {
                [*bold, *italic, *struck, link.is_some()].into_iter().filter(|&is_on| is_on).count()
            }
        }
    }

    fn link(&self) -> Option<&str> {
        match self {
            Self::Prose { link, .. } => link.as_deref(),
            Self::Plain | Self::Code | Self::Block(_) => None,
        }
    }

    /// The bytes of markup that a run in this style takes, besides its text.
    fn overhead(&self) -> usize {
        let mut markup = String::new();
        self.write("", &mut markup);
        markup.len()
    }
}

fn write_escaped(text: &str, reserved: &str, out: &mut String) {
    for character in text.chars() {
        if reserved.contains(character) {
            out.push('\\');
        }
        out.push(character);
    }
}

/// Telegram would drop a control code or make a space of it, so each becomes a visible symbol.
fn visible(character: char) -> char {
    match character {
        '\n' | '\t' => character,
        '\0'..='\x1f' => {
            char::from_u32(FIRST_CONTROL_PICTURE + u32::from(character)).unwrap_or(character)
        }
        _ => character,
    }
}

impl Text {
    pub fn new(text: &str) -> Self {
        Self::styled(text, Style::Plain)
    }

    pub fn italic(text: &str) -> Self {
        Self::styled(text, ITALIC)
    }

    pub fn styled(text: &str, style: Style) -> Self {
        Self::default().with(text, style)
    }

    /// Adds text with no style.
    pub fn plain(self, text: &str) -> Self {
        self.with(text, Style::Plain)
    }

    /// Adds text in a style.
    pub fn with(mut self, text: &str, style: Style) -> Self {
        self.push(text, style);
        self
    }

    /// The same as [`push_line`](Self::push_line), for a chain of calls.
    pub fn line(mut self, other: &Self) -> Self {
        self.push_line(other);
        self
    }

    pub fn push(&mut self, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let start = self.text.len();
        self.text.extend(text.chars().map(visible));
        let end = self.text.len();
        match self.runs.last_mut() {
            Some(last) if last.style == style => last.bytes.end = end,
            Some(_) | None => self.runs.push(Run { bytes: start..end, style }),
        }
    }

    /// Adds `other` on a line of its own, unless it is empty.
    pub fn push_line(&mut self, other: &Self) {
        if !self.text.is_empty() && !other.text.is_empty() {
            self.push("\n", Style::Plain);
        }
        for run in &other.runs {
            self.push(&other.text[run.bytes.clone()], run.style.clone());
        }
    }

    /// The same text, with a line break before it.
    pub fn after_line_break(&self) -> Self {
        let mut text = Self::new("\n");
        for run in &self.runs {
            text.push(&self.text[run.bytes.clone()], run.style.clone());
        }
        text
    }

    /// The text without its styles.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The length of the text in UTF-16 units, which is how Telegram counts.
    pub fn units(&self) -> usize {
        self.text.encode_utf16().count()
    }

    pub fn entities(&self) -> usize {
        self.runs.iter().map(|run| run.style.entities()).sum()
    }

    /// The same text with no entities. Each link's target is written out after it.
    pub fn unstyled(&self) -> Self {
        let mut unstyled = Self::default();
        for run in &self.runs {
            unstyled.push(&self.text[run.bytes.clone()], Style::Plain);
            if let Some(target) = run.style.link() {
                unstyled.push(&format!(" ({target})"), Style::Plain);
            }
        }
        unstyled
    }

    pub fn markup(&self) -> String {
        let mut markup = String::new();
        for run in &self.runs {
            run.style.write(&self.text[run.bytes.clone()], &mut markup);
        }
        markup
    }

    /// Parts of at most `max_units`. Each is cut at a line break, else at whitespace, else anywhere.
    /// Blank parts are left out.
    pub fn split(&self, max_units: usize) -> impl Iterator<Item = Self> {
        let mut start = 0;
        std::iter::from_fn(move || {
            while start < self.text.len() {
                let end = self.end_of_part(start, max_units);
                let kept = self.text[start..end].trim_end_matches('\n');
                let part = self.slice(start..start + kept.len());
                start = end;
                if !part.text.trim().is_empty() {
                    return Some(part);
                }
            }
            None
        })
    }

    fn end_of_part(&self, start: usize, max_units: usize) -> usize {
        let limit = self.end_of_what_fits(start, max_units);
        if limit == self.text.len() {
            return limit;
        }
        let fitting = &self.text[start..limit];
        let length = length_to_late_break(fitting, |character| character == '\n')
            .or_else(|| length_to_late_break(fitting, char::is_whitespace))
            .unwrap_or(fitting.len());
        start + length
    }

    /// The end of as much from `start` as fits in one message. That is at least one character.
    fn end_of_what_fits(&self, start: usize, max_units: usize) -> usize {
        let mut end = start;
        let mut units = 0;
        let mut markup_bytes = 0;
        let mut entities = 0;
        let mut link_bytes = 0;
        for run in self.runs_from(start) {
            markup_bytes += run.style.overhead();
            entities += run.style.entities();
            link_bytes += run.style.link().map_or(0, str::len);
            let style_fits =
                entities <= MAX_ENTITIES_IN_PART && link_bytes <= MAX_LINK_BYTES_IN_PART;
            for character in self.text[end..run.bytes.end].chars() {
                let backslashes = usize::from(RESERVED_IN_PROSE.contains(character));
                units += character.len_utf16();
                markup_bytes += backslashes + character.len_utf8();
                let fits = style_fits && units <= max_units && markup_bytes <= MAX_MARKUP_BYTES;
                if !fits && end > start {
                    return end;
                }
                end += character.len_utf8();
            }
        }
        end
    }

    fn slice(&self, bytes: Range<usize>) -> Self {
        let mut slice = Self::default();
        for run in self.runs_from(bytes.start) {
            if run.bytes.start >= bytes.end {
                break;
            }
            let overlap = run.bytes.start.max(bytes.start)..run.bytes.end.min(bytes.end);
            slice.push(&self.text[overlap], run.style.clone());
        }
        slice
    }

    /// The run that holds the byte at `start`, and all those after it.
    fn runs_from(&self, start: usize) -> &[Run] {
        &self.runs[self.runs.partition_point(|run| run.bytes.end <= start)..]
    }
}

/// The length of `text` up to and including its last break. A break in the first half does not
/// count, since cutting there would make many small parts.
fn length_to_late_break(text: &str, is_break: fn(char) -> bool) -> Option<usize> {
    let (offset, character) = text.char_indices().rfind(|(_, character)| is_break(*character))?;
    if offset < text.len() / 2 {
        return None;
    }
    Some(offset + character.len_utf8())
}
