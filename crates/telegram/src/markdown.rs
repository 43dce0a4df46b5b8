//! Draws an agent's Markdown as styled text.

use tooltrail_core::markdown::{self, Block, Inline, Link, LinkKind, List};

use crate::markup::{Style, Text};

const MAX_URL_BYTES: usize = 2000;
const MAX_LANGUAGE_CHARS: usize = 20;
/// Lists nested deeper than this are not indented further.
const MAX_INDENTS: usize = 8;

pub fn convert(source: &str) -> Text {
    let source = source.replace("\r\n", "\n");
    let mut writer = Writer::default();
    writer.blocks(&markdown::parse(&source));
    writer.text
}

#[derive(Default)]
struct Writer {
    text: Text,
    open_lists: usize,
    open_quotes: usize,
    /// What is to come between the text so far and the next.
    pending_gap: Gap,
    /// True just after an item's bullet or number, which its text must follow on the same line.
    is_after_marker: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    NewLine,
    BlankLine,
}

/// The formats that are open around a piece of text.
#[derive(Clone, Copy, Default)]
struct Format<'a> {
    bold: bool,
    italic: bool,
    struck: bool,
    link: Option<&'a Link<'a>>,
}

impl Writer {
    fn blocks(&mut self, blocks: &[Block<'_>]) {
        for block in blocks {
            self.block(block);
        }
    }

    fn block(&mut self, block: &Block<'_>) {
        match block {
            Block::Paragraph(content) => {
                self.inlines(content, Format::default());
                self.end_paragraph();
            }
            Block::BareText(content) => self.inlines(content, Format::default()),
            Block::Heading { content, .. } => {
                self.inlines(content, Format { bold: true, ..Format::default() });
                self.leave_gap(Gap::BlankLine);
            }
            Block::Quote(content) => {
                self.open_quotes += 1;
                self.blocks(content);
                self.open_quotes -= 1;
            }
            Block::List(list) => self.list(list),
            Block::Code(code) => self.code_block(code.language(), &code.text),
            Block::Html(text) => {
                for line in text.lines() {
                    self.prose(line.trim_end(), Format::default());
                    self.leave_gap(Gap::NewLine);
                }
                self.end_paragraph();
            }
            // Telegram has no tables, but a table's source lines up in a block of code.
            Block::Table(table) => self.code_block("", table.source),
            Block::Rule => {
                self.write("———", Style::Plain);
                self.leave_gap(Gap::BlankLine);
            }
        }
    }

    fn list(&mut self, list: &List<'_>) {
        let indent = "  ".repeat(self.open_lists.min(MAX_INDENTS));
        self.open_lists += 1;
        for (offset, item) in (0..).zip(&list.items) {
            let marker = match list.first_number {
                Some(first) => format!("{indent}{}. ", first + offset),
                None => format!("{indent}• "),
            };
            self.start_line();
            self.write(&marker, Style::Plain);
            self.is_after_marker = true;
            self.blocks(item);
        }
        self.open_lists -= 1;
        self.is_after_marker = false;
        self.end_paragraph();
    }

    fn code_block(&mut self, language: &str, code: &str) {
        let language = language.chars().take_while(char::is_ascii_alphanumeric);
        let style = Style::Block(language.take(MAX_LANGUAGE_CHARS).collect());
        self.start_line();
        self.write(code.trim_end_matches('\n'), style);
        self.leave_gap(Gap::BlankLine);
    }

    fn inlines(&mut self, inlines: &[Inline<'_>], format: Format<'_>) {
        for inline in inlines {
            match inline {
                Inline::Text(text) => self.prose(text, format),
                // Telegram cannot put code inside a link.
                Inline::Code(code) if format.link.is_some() => self.prose(code, format),
                Inline::Code(code) => self.write(code, Style::Code),
                Inline::Emphasis(content) => {
                    self.inlines(content, Format { italic: true, ..format })
                }
                Inline::Strong(content) => self.inlines(content, Format { bold: true, ..format }),
                Inline::Strikethrough(content) => {
                    self.inlines(content, Format { struck: true, ..format });
                }
                Inline::Link(link) => self.link(link, format),
                Inline::LineBreak => self.leave_gap(Gap::NewLine),
                Inline::Checkbox { is_checked: true } => self.prose("[x] ", format),
                Inline::Checkbox { is_checked: false } => self.prose("[ ] ", format),
            }
        }
    }

    /// A target that cannot be tapped, such as a file's path, is written out after the label.
    fn link(&mut self, link: &Link<'_>, format: Format<'_>) {
        let start = self.text.as_str().len();
        self.inlines(&link.label, Format { link: Some(link), ..format });
        let label = self.text.as_str()[start..].trim();
        let can_be_tapped = is_accepted(link) && !label.is_empty();
        if !can_be_tapped && !link.target.is_empty() && link.target != label {
            self.prose(&format!(" ({})", link.target), format);
        }
    }

    fn prose(&mut self, text: &str, format: Format<'_>) {
        let Format { bold, italic, struck, link } = format;
        let link = link.filter(|link| is_accepted(link)).map(|link| link.target.to_string());
        self.write(text, Style::Prose { bold, italic, struck, link });
    }

    fn end_paragraph(&mut self) {
        self.leave_gap(if self.open_lists == 0 { Gap::BlankLine } else { Gap::NewLine });
    }

    /// Asks for a gap before the next text, unless that text follows an item's marker.
    fn leave_gap(&mut self, gap: Gap) {
        if !self.is_after_marker {
            self.pending_gap = self.pending_gap.max(gap);
        }
    }

    /// Makes the next text start a line, even after an item's marker.
    fn start_line(&mut self) {
        self.pending_gap = self.pending_gap.max(Gap::NewLine);
    }

    fn write(&mut self, text: &str, style: Style) {
        let gap = std::mem::take(&mut self.pending_gap);
        let is_first = self.text.as_str().is_empty();
        if !is_first {
            let newlines = match gap {
                Gap::None => "",
                Gap::NewLine => "\n",
                Gap::BlankLine => "\n\n",
            };
            self.text.push(newlines, Style::Plain);
        }
        let starts_line = is_first || gap != Gap::None;
        if starts_line && self.open_quotes > 0 && !matches!(style, Style::Block(_)) {
            self.text.push("│ ", Style::Plain);
        }
        self.text.push(text, style);
        self.is_after_marker = false;
    }
}

/// True if Telegram keeps the link's target. It drops any that is not a web address.
fn is_accepted(link: &Link<'_>) -> bool {
    link.kind() == LinkKind::Web
        && link.target.len() <= MAX_URL_BYTES
        && !link.target.contains(char::is_control)
}
