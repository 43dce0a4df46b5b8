//! Adds to a JSON text, and takes from it, leaving every other byte as the user wrote it.

use std::ops::Range;

use serde::Serialize as _;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};
use tooltrail_core::json::{Document, Json};

/// A key of an object, or an index of an array.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

fn span(text: &str, value: Json<'_>) -> Range<usize> {
    let start = value.raw().as_ptr().addr() - text.as_ptr().addr();
    start..start + value.raw().len()
}

/// The place of a step among a container's children. Of a key that is there twice, the last counts.
fn place(container: Json<'_>, step: Step<'_>) -> Option<usize> {
    match step {
        Step::Key(wanted) => container
            .entries()
            .enumerate()
            .filter(|(_, (key, _))| key.text() == wanted)
            .last()
            .map(|(index, _)| index),
        Step::Index(index) => Some(index),
    }
}

/// Each child's key, or for an array the child itself, and the child.
fn children(container: Json<'_>) -> Vec<(Json<'_>, Json<'_>)> {
    container.entries().chain(container.items().map(|item| (item, item))).collect()
}

fn follow<'a>(root: Json<'a>, path: &[Step<'_>]) -> Option<Json<'a>> {
    path.iter().try_fold(root, |value, &step| Some(children(value).get(place(value, step)?)?.1))
}

fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Adds a last child to the container at `path`. It has a `key` if that is an object.
pub fn add(text: &str, path: &[Step<'_>], key: Option<&str>, value: &Value) -> Option<String> {
    let document = Document::parse(text);
    let container = follow(document.root(), path)?;
    let first =
        children(document.root()).first().map(|(key, _)| indent_at(text, span(text, *key).start));
    let (unit, newline) = (
        first.filter(|unit| !unit.is_empty()).unwrap_or("  "),
        if text.contains("\r\n") { "\r\n" } else { "\n" },
    );
    let whole = span(text, container);
    let (outer, mut pretty) = (format!("{newline}{}", indent_at(text, whole.start)), Vec::new());
    value
        .serialize(&mut Serializer::with_formatter(
            &mut pretty,
            PrettyFormatter::with_indent(unit.as_bytes()),
        ))
        .ok()?;
    let label = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
    let child = format!("\n{label}{}", String::from_utf8(pretty).ok()?)
        .replace('\n', &format!("{outer}{unit}"));
    let (range, added) = match children(container).last().map(|(_, last)| span(text, *last).end) {
        Some(end) => (end..end, format!(",{child}")),
        None => (whole.start + 1..whole.end - 1, child + &outer),
    };
    Some([&text[..range.start], &added, &text[range.end..]].concat())
}

/// Takes out what is at `path`, and with it each container that holds nothing else, short of the root.
pub fn remove(text: &str, path: &[Step<'_>]) -> Option<String> {
    let (document, (step, above)) = (Document::parse(text), path.split_last()?);
    let container = follow(document.root(), above)?;
    let all: Vec<Range<usize>> = children(container)
        .into_iter()
        .map(|(key, value)| span(text, key).start..span(text, value).end)
        .collect();
    let range = match (place(container, *step)?, all.len()) {
        (_, 1) if !above.is_empty() => return remove(text, above),
        (_, 1) => span(text, container).start + 1..span(text, container).end - 1,
        (0, _) => all.first()?.start..all.get(1)?.start,
        (index, _) => all.get(index - 1)?.end..all.get(index)?.end,
    };
    Some([&text[..range.start], &text[range.end..]].concat())
}
