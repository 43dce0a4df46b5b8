//! Writes a session as Markdown, for a pull request: the conversation, its summary lines and its diffs.
//!
//! Invariant: agent text cannot leave its place. A reply is written anew from
//! its tree, so it holds no HTML or image, and no fence of it stays open.

use std::fmt::Write as _;

use tooltrail_core::body::Stale;
use tooltrail_core::diff::{Counts, hunk_lines};
use tooltrail_core::view::{BrowserView, EntryKind, Files, GroupView, StepState, StepView};

use crate::wire::{Node, Tag};
use crate::{Page, markdown};

pub fn write(page: &Page<'_>) -> Result<String, Stale> {
    let header = page.viewer.header();
    let facts = header.facts;
    let agent = header.agent_name;
    let about = [
        agent,
        facts.model.as_deref(),
        facts.branch.as_deref(),
        header.duration.as_deref(),
        header.usage_label.as_deref(),
    ];
    let mut blocks = vec![
        format!("# {}", line(&header.title)),
        line(&about.into_iter().flatten().collect::<Vec<_>>().join(" · ")),
    ];
    for entry in page.viewer.entries(None) {
        blocks.push(match &entry.kind {
            EntryKind::Prompt { text, images } => {
                let lines = text.trim().lines().chain(images.iter().map(|image| &*image.label));
                format!(
                    "---\n\n{}",
                    prefixed(&lines.map(line).collect::<Vec<_>>().join("  \n"), "> ", "> ")
                )
            }
            EntryKind::Reply(text) => block_list(&markdown::nodes(text, false), "\n\n"),
            EntryKind::Group(group) => summary(&group.summary.label, group),
            EntryKind::Browser(group, view) => page_session(group, view),
            EntryKind::Files(files) => file_card(page, files)?,
            EntryKind::Notice(notice) => format!("— *{}*", line(&notice.text)),
        });
    }
    blocks
        .extend(page.viewer.footnotes().iter().map(|notice| format!("— *{}*", line(&notice.text))));
    Ok(blocks.join("\n\n") + "\n")
}

fn summary(label: &str, group: &GroupView<'_>) -> String {
    let notes = [&group.failure_note, &group.tag]
        .into_iter()
        .flatten()
        .map(|note| format!(" · **{note}**"));
    format!("▸ *{}*{}{}", line(label), notes.collect::<String>(), badge(group.summary.counts))
}

fn page_session(group: &GroupView<'_>, view: &BrowserView) -> String {
    let row = |(step, number): (&StepView, usize)| {
        let text = line(&step.said.text());
        match step.state {
            StepState::Active | StepState::Complete => format!("\n{number}. {text}"),
            StepState::Error => format!("\n{number}. ✗ {text}"),
            StepState::Aborted => format!("\n{number}. ~~{text}~~"),
        }
    };
    let label =
        view.address.iter().fold(view.line(), |label, address| format!("{label} · {address}"));
    format!(
        "{}\n{}",
        summary(&label, group),
        view.steps.iter().zip(1..).map(row).collect::<String>()
    )
}

fn badge(counts: Option<Counts>) -> String {
    counts.map(|counts| format!(" `{counts}`")).unwrap_or_default()
}

fn file_card(page: &Page<'_>, files: &Files<'_>) -> Result<String, Stale> {
    let total = files.counts.map(|counts| format!(" | {counts}")).unwrap_or_default();
    let mut out = format!("<details>\n<summary>{}{total}</summary>\n", files.label);
    for file in &files.files {
        let mut diff = String::new();
        for edit in &file.edits {
            if let Some(change) = page.viewer.session().call(edit.call.id).changes().nth(edit.index)
            {
                let text = change.diff.text(page.store)?;
                diff.extend(hunk_lines(&text).flat_map(|line| [line, "\n"]));
            }
        }
        _ = write!(
            out,
            "\n**{}**{}\n\n{}\n",
            line(&file.label),
            badge(file.counts),
            fenced(diff.trim_end(), "diff")
        );
    }
    Ok(out + "\n</details>")
}

/// Text on one line, in which nothing is markup. `@` is broken up so that it mentions nobody.
fn line(text: &str) -> String {
    inline_text(text.trim())
}

fn inline_text(text: &str) -> String {
    let mut out = String::new();
    for (at, next) in text.char_indices() {
        let starts_block = match next {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => {
                (1..10).contains(&at)
                    && text[..at].bytes().all(|byte| byte.is_ascii_digit())
                    && matches!(text.as_bytes().get(at + 1), None | Some(b' '))
            }
            _ => false,
        };
        // A link may follow, which `!` would make an image.
        let starts_image = next == '!' && at + 1 == text.len();
        match next {
            '<' => out.push_str("&lt;"),
            '&' => out.push_str("&amp;"),
            '@' => out.push_str("@\u{200B}"),
            _ if next.is_control() => out.push(' '),
            _ if starts_block || starts_image || "\\`*_[]>#|~$".contains(next) => {
                out.extend(['\\', next])
            }
            _ => out.push(next),
        }
    }
    out
}

/// A run of backticks that `text` does not have.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|next| next != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least),
    )
}

fn fenced(code: &str, language: &str) -> String {
    let (fence, code) = (
        ticks(code, 3),
        code.replace(|next: char| next.is_control() && !"\n\t".contains(next), " "),
    );
    let language: String = language
        .chars()
        .filter(|next| next.is_ascii_alphanumeric() || "+-#".contains(*next))
        .collect();
    format!("{fence}{language}\n{code}\n{fence}")
}

fn prefixed(text: &str, first: &str, rest: &str) -> String {
    format!("{first}{}", text.replace('\n', &format!("\n{rest}")))
}

fn is_inline(node: &Node) -> bool {
    match node {
        Node::Text(_) | Node::Link { .. } => true,
        Node::Block { .. } => false,
        Node::Element { tag, .. } => {
            [Tag::Em, Tag::Strong, Tag::Del, Tag::Code, Tag::Span, Tag::Br].contains(tag)
        }
    }
}

fn block_list(nodes: &[Node], gap: &str) -> String {
    nodes.chunk_by(|a, b| is_inline(a) && is_inline(b)).map(joined).collect::<Vec<_>>().join(gap)
}

fn joined(nodes: &[Node]) -> String {
    nodes.iter().map(node).collect()
}

fn node(node: &Node) -> String {
    let (tag, detail, children) = match node {
        Node::Text(text) => return inline_text(text),
        Node::Block { language, code } => return fenced(&code.text, language),
        Node::Link { href, children } => {
            let encoded = |byte: u8| {
                if byte.is_ascii_graphic() && !b"<>()\\`|".contains(&byte) {
                    char::from(byte).to_string()
                } else {
                    format!("%{byte:02X}")
                }
            };
            return format!(
                "[{}]({})",
                joined(children),
                href.bytes().map(encoded).collect::<String>()
            );
        }
        Node::Element { tag, detail, children } => (tag, detail.as_deref(), children),
    };
    match tag {
        Tag::P | Tag::Span | Tag::Th | Tag::Td => joined(children).trim().to_owned(),
        Tag::H1 | Tag::H2 => format!("## {}", joined(children)),
        Tag::H3 | Tag::H4 => format!("### {}", joined(children)),
        Tag::Blockquote => prefixed(&block_list(children, "\n\n"), "> ", "> "),
        Tag::Ul | Tag::Ol => {
            let first: u64 = detail.and_then(|first| first.parse().ok()).unwrap_or(1);
            let item = |(item, number): (&Node, u64)| {
                let marker = if *tag == Tag::Ul { "- ".to_owned() } else { format!("{number}. ") };
                prefixed(&self::node(item), &marker, &" ".repeat(marker.len()))
            };
            children.iter().zip(first..).map(item).collect::<Vec<_>>().join("\n")
        }
        Tag::Li => block_list(children, "\n\n"),
        Tag::Table | Tag::Tbody => block_list(children, "\n"),
        Tag::Thead => {
            let columns = if let [Node::Element { children: cells, .. }] = &**children {
                cells.len()
            } else {
                0
            };
            format!("{}\n|{}", joined(children), "---|".repeat(columns))
        }
        Tag::Tr => children.iter().fold("|".to_owned(), |row, cell| {
            format!("{row} {} |", self::node(cell).replace("\\|", "|").replace('|', "\\|"))
        }),
        Tag::Em => format!("*{}*", joined(children)),
        Tag::Strong => format!("**{}**", joined(children)),
        Tag::Del => format!("~~{}~~", joined(children)),
        Tag::Code => {
            let text = if let [Node::Text(text)] = &**children {
                text.replace(char::is_control, " ")
            } else {
                String::new()
            };
            let (ticks, pad) = (ticks(&text, 1), if text.contains('`') { " " } else { "" });
            format!("{ticks}{pad}{text}{pad}{ticks}")
        }
        Tag::Br => "  \n".to_owned(),
        Tag::Hr => "***".to_owned(),
    }
}
