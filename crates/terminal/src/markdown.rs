//! Draws Markdown. HTML in it is text like any other.

use anstyle::Style;
use tooltrail_core::markdown::{self, Block, Inline, Link, List, Table, TableRow};

use crate::line::Line;
use crate::theme::{ACCENT, BOLD, DIM, PLAIN};
use crate::{Options, code, table, wrap};

/// Quotes and lists nested deeper than this are not indented further.
const MAX_INDENTS: usize = 12;
const MAX_RULE_WIDTH: usize = 40;

pub fn lines(text: &str, options: Options) -> Vec<Line> {
    let mut writer = Writer {
        options,
        lines: Vec::new(),
        current: Line::default(),
        indents: Vec::new(),
        open_lists: 0,
        is_gap_due: false,
    };
    writer.blocks(&markdown::parse(text));
    writer.end_line();
    writer.lines
}

struct Writer {
    options: Options,
    lines: Vec<Line>,
    /// The line that is being written. It is wrapped and indented once it ends.
    current: Line,
    /// One for each open quote or list item, outermost first.
    indents: Vec<Indent>,
    open_lists: usize,
    /// True if a blank line is to come before the next line.
    is_gap_due: bool,
}

/// What starts each line of a quote or a list item.
struct Indent {
    /// An item's bullet or number, until its first line has been written.
    marker: Option<Line>,
    /// What starts every other line.
    prefix: Line,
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
                self.inlines(content, PLAIN);
                self.end_block();
            }
            Block::BareText(content) => self.inlines(content, PLAIN),
            Block::Heading { level, content } => self.heading(*level, content),
            Block::Quote(content) => {
                self.end_line();
                self.write_due_gap();
                self.indented(Indent { marker: None, prefix: Line::new("│ ", DIM) }, content);
            }
            Block::List(list) => self.list(list),
            Block::Code(block) => {
                let options = self.inner_options().inset(2);
                let lines = code::source(&block.text, block.language(), PLAIN, options);
                self.write_block(&wrap::indent(lines));
            }
            Block::Html(text) => {
                self.text(text, PLAIN);
                self.end_block();
            }
            Block::Table(table) => self.table(table),
            Block::Rule => {
                let width = self.inner_options().width.min(MAX_RULE_WIDTH);
                self.write_block(&[Line::new(&"─".repeat(width), DIM)]);
            }
        }
    }

    fn heading(&mut self, level: usize, content: &[Inline<'_>]) {
        self.end_line();
        if !self.options.styled {
            self.current.push(&format!("{} ", "#".repeat(level)), PLAIN);
        }
        self.inlines(content, if level == 1 { BOLD.underline() } else { BOLD });
        self.end_block();
    }

    /// A list has a gap before and after it, unless it is inside another.
    fn list(&mut self, list: &List<'_>) {
        self.end_line();
        let is_nested = self.open_lists > 0;
        if is_nested {
            self.is_gap_due = false;
        }
        self.open_lists += 1;
        for (offset, item) in (0..).zip(&list.items) {
            let marker = match list.first_number {
                Some(first) => Line::new(&format!("{}. ", first + offset), PLAIN),
                None => Line::new("• ", PLAIN),
            };
            let prefix = Line::new(&" ".repeat(marker.width()), PLAIN);
            self.indented(Indent { marker: Some(marker), prefix }, item);
        }
        self.open_lists -= 1;
        if !is_nested {
            self.is_gap_due = true;
        }
    }

    fn indented(&mut self, indent: Indent, content: &[Block<'_>]) {
        self.indents.push(indent);
        self.blocks(content);
        self.end_line();
        // An empty item still shows its marker.
        if self.indents.last().is_some_and(|indent| indent.marker.is_some()) {
            self.write_line(&Line::default());
        }
        self.indents.pop();
    }

    fn table(&mut self, table: &Table<'_>) {
        self.end_line();
        let header = self.table_row(&table.header, BOLD);
        let rows: Vec<_> = table.rows.iter().map(|row| self.table_row(row, PLAIN)).collect();
        let width = self.inner_options().width;
        self.write_block(&table::lines(&header, &rows, &table.alignments, width));
    }

    fn table_row(&mut self, row: &TableRow<'_>, style: Style) -> Vec<Line> {
        let mut cells = Vec::new();
        for content in row {
            self.inlines(content, style);
            cells.push(std::mem::take(&mut self.current));
        }
        cells
    }

    fn inlines(&mut self, inlines: &[Inline<'_>], style: Style) {
        let is_styled = self.options.styled;
        for inline in inlines {
            match inline {
                Inline::Text(text) => self.text(text, style),
                Inline::Code(code) if is_styled => {
                    self.current.push(code, ACCENT | style.get_effects());
                }
                Inline::Code(code) => self.text(&format!("`{code}`"), style),
                Inline::Emphasis(content) => self.inlines(content, style.italic()),
                Inline::Strong(content) => self.inlines(content, style.bold()),
                Inline::Strikethrough(content) => {
                    let mark = if is_styled { "" } else { "~~" };
                    self.current.push(mark, style);
                    self.inlines(content, style.strikethrough());
                    self.current.push(mark, style);
                }
                Inline::Link(link) => self.link(link, style),
                Inline::LineBreak => self.end_line(),
                Inline::Checkbox { is_checked: true } => self.current.push("✓ ", style),
                Inline::Checkbox { is_checked: false } => self.current.push("○ ", style),
            }
        }
    }

    fn text(&mut self, text: &str, style: Style) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.end_line();
            }
            self.current.push(line.trim_end_matches('\r'), style);
        }
    }

    /// Writes a link's label, and then where it leads unless the label already says so.
    fn link(&mut self, link: &Link<'_>, style: Style) {
        let start = self.current.text().len();
        self.inlines(&link.label, style.underline());
        let label = self.current.text().get(start..).unwrap_or_default().trim_matches('`');
        let target = &*link.target;
        let label_names_file =
            !target.contains("://") && !label.is_empty() && target.ends_with(label);
        if !target.is_empty() && target != label && !label_names_file {
            self.current.push(&format!(" ({target})"), DIM);
        }
    }

    /// The options for what is inside the open quotes and list items.
    fn inner_options(&self) -> Options {
        let indents = self.indents.iter().take(MAX_INDENTS);
        self.options.inset(indents.map(|indent| indent.prefix.width()).sum())
    }

    /// Writes a block whose lines already fit the width.
    fn write_block(&mut self, lines: &[Line]) {
        self.end_line();
        for line in lines {
            self.write_line(line);
        }
        self.is_gap_due = true;
    }

    fn end_block(&mut self) {
        self.end_line();
        self.is_gap_due = true;
    }

    fn end_line(&mut self) {
        if self.current.is_empty() {
            return;
        }
        let unwrapped = std::mem::take(&mut self.current);
        for line in unwrapped.wrap(self.inner_options().width) {
            self.write_line(&line);
        }
    }

    fn write_due_gap(&mut self) {
        if !self.is_gap_due {
            return;
        }
        self.is_gap_due = false;
        let mut gap = Line::default();
        for indent in self.indents.iter().take(MAX_INDENTS) {
            gap.append(&indent.prefix);
        }
        self.lines.push(gap);
    }

    fn write_line(&mut self, text: &Line) {
        self.write_due_gap();
        let mut line = Line::default();
        for indent in self.indents.iter_mut().take(MAX_INDENTS) {
            match indent.marker.take() {
                Some(marker) => line.append(&marker),
                None => line.append(&indent.prefix),
            }
        }
        line.append(text);
        self.lines.push(line);
    }
}
