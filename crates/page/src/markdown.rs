//! Parses Markdown into a tree of the few elements that the page will make.
//!
//! Invariant: HTML is text, an image is a link, and a link leads only to the web or to mail.

use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag as Start,
};

use crate::wire::{Code, Node, Tag};

/// What is nested deeper keeps its text and loses its form.
const MAX_DEPTH: usize = 24;

pub fn is_web_address(address: &str) -> bool {
    let starts = |scheme: &&str| {
        address.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    ["http://", "https://", "mailto:"].iter().any(starts)
}

pub fn parse(text: &str, highlight: bool) -> Vec<Node> {
    let extensions =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    Builder { events: Parser::new_ext(text, extensions), highlight }.children(0)
}

struct Builder<'a> {
    events: Parser<'a>,
    highlight: bool,
}

fn element(tag: Tag, children: Vec<Node>) -> Node {
    Node::Element { tag, detail: None, children }
}

impl Builder<'_> {
    /// The nodes up to the end of the open element.
    fn children(&mut self, depth: usize) -> Vec<Node> {
        let (mut nodes, mut flattened) = (Vec::new(), 0);
        while let Some(event) = self.events.next() {
            let node = match event {
                Event::End(_) if flattened == 0 => break,
                Event::End(_) => {
                    flattened -= 1;
                    continue;
                }
                Event::Start(_) if depth == MAX_DEPTH => {
                    flattened += 1;
                    continue;
                }
                Event::Start(start) => self.element(start, depth),
                Event::Code(text) => element(Tag::Code, vec![Node::Text(text.into_string())]),
                // Agents write a line break where they mean one.
                Event::SoftBreak | Event::HardBreak => element(Tag::Br, Vec::new()),
                Event::Rule => element(Tag::Hr, Vec::new()),
                Event::TaskListMarker(done) => {
                    Node::Text(if done { "☑ " } else { "☐ " }.to_owned())
                }
                Event::Text(text)
                | Event::Html(text)
                | Event::InlineHtml(text)
                | Event::InlineMath(text)
                | Event::DisplayMath(text)
                | Event::FootnoteReference(text) => Node::Text(text.into_string()),
            };
            match (nodes.last_mut(), node) {
                (Some(Node::Text(text)), Node::Text(more)) => text.push_str(&more),
                (_, node) => nodes.push(node),
            }
        }
        nodes
    }

    fn element(&mut self, start: Start<'_>, depth: usize) -> Node {
        let children = self.children(depth + 1);
        let tag = match start {
            Start::CodeBlock(kind) => return self.code(&kind, &children),
            Start::Table(alignments) => return table(children, &alignments),
            Start::List(Some(first)) => {
                return Node::Element { tag: Tag::Ol, detail: Some(first.to_string()), children };
            }
            Start::Link { link_type, dest_url, .. } | Start::Image { link_type, dest_url, .. } => {
                let href = if link_type == LinkType::Email {
                    format!("mailto:{dest_url}")
                } else {
                    dest_url.into_string()
                };
                let children =
                    if children.is_empty() { vec![Node::Text(href.clone())] } else { children };
                return match is_web_address(&href) {
                    true => Node::Link { href, children },
                    false => Node::Element { tag: Tag::Span, detail: Some(href), children },
                };
            }
            Start::Heading { level: HeadingLevel::H1, .. } => Tag::H1,
            Start::Heading { level: HeadingLevel::H2, .. } => Tag::H2,
            Start::Heading { level: HeadingLevel::H3, .. } => Tag::H3,
            Start::Heading { .. } => Tag::H4,
            Start::Paragraph | Start::HtmlBlock => Tag::P,
            Start::BlockQuote(_) => Tag::Blockquote,
            Start::List(None) => Tag::Ul,
            Start::Item => Tag::Li,
            Start::TableHead | Start::TableRow => Tag::Tr,
            Start::TableCell => Tag::Td,
            Start::Emphasis => Tag::Em,
            Start::Strong => Tag::Strong,
            Start::Strikethrough => Tag::Del,
            _ => Tag::Span,
        };
        element(tag, children)
    }

    fn code(&self, kind: &CodeBlockKind<'_>, children: &[Node]) -> Node {
        let language = match kind {
            CodeBlockKind::Fenced(info) => info.split([' ', ',']).next().unwrap_or_default(),
            CodeBlockKind::Indented => "",
        };
        let text = if let [Node::Text(text)] = children { text.trim_end_matches('\n') } else { "" };
        Node::Block {
            language: language.to_owned(),
            code: Code::source(text, self.highlight.then_some(language)),
        }
    }
}

fn table(mut rows: Vec<Node>, alignments: &[Alignment]) -> Node {
    for (index, row) in rows.iter_mut().enumerate() {
        let Node::Element { children: cells, .. } = row else { continue };
        for (cell, alignment) in cells.iter_mut().zip(alignments) {
            let Node::Element { tag, detail, .. } = cell else { continue };
            *tag = if index == 0 { Tag::Th } else { Tag::Td };
            *detail = match alignment {
                Alignment::Center => Some("center".to_owned()),
                Alignment::Right => Some("right".to_owned()),
                Alignment::Left | Alignment::None => None,
            };
        }
    }
    let body = rows.split_off(rows.len().min(1));
    element(Tag::Table, vec![element(Tag::Thead, rows), element(Tag::Tbody, body)])
}
