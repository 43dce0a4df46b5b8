//! Draws Markdown. HTML in it is text like any other.

use anstyle::Style;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::line::Line;
use crate::theme::{ACCENT, BOLD, DIM, PLAIN};
use crate::{Options, code, table};

/// Quotes and lists nested deeper than this are not indented further.
const MAX_INDENTS: usize = 12;

pub fn lines(text: &str, options: Options) -> Vec<Line> {
    use pulldown_cmark::Options as Extensions;
    let extensions =
        Extensions::ENABLE_TABLES | Extensions::ENABLE_STRIKETHROUGH | Extensions::ENABLE_TASKLISTS;
    let mut writer = Writer { options, state: State::default() };
    Parser::new_ext(text, extensions).for_each(|event| writer.take(event));
    writer.end_line();
    writer.state.lines
}

struct Writer {
    options: Options,
    state: State,
}

#[derive(Default)]
struct State {
    lines: Vec<Line>,
    current: Line,
    styles: Vec<Style>,
    indents: Vec<Indent>,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    /// Each open link's address, and where its text starts.
    links: Vec<(String, usize)>,
    /// The language and text of an open code block.
    code: Option<(String, String)>,
    table: Option<(Vec<Alignment>, Vec<Vec<Line>>)>,
    /// A blank line is due before the next one.
    gap: bool,
}

/// What starts each line of a quote or a list item.
struct Indent {
    first: Option<Line>,
    rest: Line,
}

impl Writer {
    fn style(&self) -> Style {
        self.state.styles.last().copied().unwrap_or(PLAIN)
    }

    fn inner(&self) -> Options {
        self.options.inset(
            self.state.indents.iter().take(MAX_INDENTS).map(|indent| indent.rest.width()).sum(),
        )
    }

    fn take(&mut self, event: Event<'_>) {
        let style = self.style();
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::Code(text) if self.options.styled => {
                self.state.current.push(&text, ACCENT | style.get_effects())
            }
            Event::Code(text) => self.text(&format!("`{text}`")),
            // Agents write a line break where they mean one.
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Rule => {
                self.block(vec![Line::new(&"─".repeat(self.inner().width.min(40)), DIM)]);
            }
            Event::TaskListMarker(done) => {
                self.state.current.push(if done { "✓ " } else { "○ " }, style)
            }
            Event::InlineMath(text) | Event::DisplayMath(text) | Event::FootnoteReference(text) => {
                self.text(&text)
            }
        }
    }

    fn text(&mut self, text: &str) {
        if let Some((_, code)) = &mut self.state.code {
            return code.push_str(text);
        }
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.end_line();
            }
            let style = self.style();
            self.state.current.push(part.trim_end_matches('\r'), style);
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        let mut style = self.style();
        match tag {
            Tag::Heading { level, .. } => {
                self.end_line();
                style = if level == HeadingLevel::H1 { BOLD.underline() } else { BOLD };
                if !self.options.styled {
                    self.text(&format!("{} ", "#".repeat(level as usize)));
                }
            }
            Tag::BlockQuote(_) => {
                self.end_line();
                self.open_gap();
                self.state.indents.push(Indent { first: None, rest: Line::new("│ ", DIM) });
            }
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => {
                        info.split([' ', ',']).next().unwrap_or_default()
                    }
                    CodeBlockKind::Indented => "",
                };
                self.state.code = Some((language.to_owned(), String::new()));
            }
            Tag::List(first) => {
                self.end_line();
                self.state.gap &= self.state.lists.is_empty();
                self.state.lists.push(first);
            }
            Tag::Item => self.start_item(),
            Tag::Table(alignments) => self.state.table = Some((alignments, Vec::new())),
            Tag::TableHead | Tag::TableRow => {
                style = if tag == Tag::TableHead { BOLD } else { style };
                self.state.table.iter_mut().for_each(|(_, rows)| rows.push(Vec::new()));
            }
            Tag::Emphasis => style = style.italic(),
            Tag::Strong => style = style.bold(),
            Tag::Strikethrough => {
                style = style.strikethrough();
                self.text(if self.options.styled { "" } else { "~~" });
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                style = style.underline();
                self.state.links.push((dest_url.into_string(), self.state.current.text().len()));
            }
            _ => {}
        }
        self.state.styles.push(style);
    }

    fn start_item(&mut self) {
        self.end_line();
        let marker = match self.state.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
            _ => "• ".to_owned(),
        };
        let first = Line::new(&marker, PLAIN);
        self.state.indents.push(Indent {
            rest: Line::new(&" ".repeat(first.width()), PLAIN),
            first: Some(first),
        });
    }

    fn end(&mut self, tag: TagEnd) {
        self.state.styles.pop();
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::HtmlBlock => self.block(Vec::new()),
            TagEnd::BlockQuote(_) | TagEnd::Item => {
                self.end_line();
                if self.state.indents.last().is_some_and(|indent| indent.first.is_some()) {
                    self.add(&Line::default());
                }
                self.state.indents.pop();
            }
            TagEnd::List(_) => {
                self.state.lists.pop();
                self.state.gap |= self.state.lists.is_empty();
            }
            TagEnd::CodeBlock => {
                let (language, text) = self.state.code.take().unwrap_or_default();
                self.block(crate::wrap::indent(code::source(
                    &text,
                    &language,
                    PLAIN,
                    self.inner().inset(2),
                )));
            }
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.state.current);
                if let Some(row) = self.state.table.as_mut().and_then(|(_, rows)| rows.last_mut()) {
                    row.push(cell);
                }
            }
            TagEnd::Table => {
                let (alignments, rows) = self.state.table.take().unwrap_or_default();
                self.block(table::lines(&rows, &alignments, self.inner().width));
            }
            TagEnd::Strikethrough => self.text(if self.options.styled { "" } else { "~~" }),
            TagEnd::Link | TagEnd::Image => self.end_link(),
            _ => {}
        }
    }

    /// Shows where a link leads, unless its text already says so.
    fn end_link(&mut self) {
        let (address, start) = self.state.links.pop().unwrap_or_default();
        let text = self.state.current.text().get(start..).unwrap_or_default().trim_matches('`');
        let names_file = !address.contains("://") && !text.is_empty() && address.ends_with(text);
        if !address.is_empty() && address != text && !names_file {
            self.state.current.push(&format!(" ({address})"), DIM);
        }
    }

    /// Ends the text so far, adds `lines`, and leaves a gap after them.
    fn block(&mut self, lines: Vec<Line>) {
        self.end_line();
        lines.iter().for_each(|line| self.add(line));
        self.state.gap = true;
    }

    fn end_line(&mut self) {
        if !self.state.current.is_empty() {
            let line = std::mem::take(&mut self.state.current);
            line.wrap(self.inner().width).iter().for_each(|line| self.add(line));
        }
    }

    fn open_gap(&mut self) {
        if std::mem::take(&mut self.state.gap) {
            let mut gap = Line::default();
            self.state.indents.iter().take(MAX_INDENTS).for_each(|indent| gap.append(&indent.rest));
            self.state.lines.push(gap);
        }
    }

    fn add(&mut self, text: &Line) {
        self.open_gap();
        let mut line = Line::default();
        for indent in self.state.indents.iter_mut().take(MAX_INDENTS) {
            line.append(indent.first.take().as_ref().unwrap_or(&indent.rest));
        }
        line.append(text);
        self.state.lines.push(line);
    }
}
