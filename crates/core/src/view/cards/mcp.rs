//! The card for a tool of an MCP server.

use serde_json::Value;

use super::{Card, CardBody, CardSource, Head};
use crate::classify::tools::mcp_parts;
use crate::json::Json;
use crate::state::CallState;
use crate::text;

const PRIORITY: [&str; 11] = [
    "query", "question", "email", "name", "id", "customer", "url", "issue", "body", "summary",
    "title",
];

pub fn card(source: &CardSource<'_>) -> Option<Card> {
    let name = display_name(source.call.full_name())?;
    let (verb, rest) = name.split_once(' ').unwrap_or((&name, ""));
    let conjugated = |tense: &str| {
        let said = source
            .words
            .find(&format!("verb-{}.{tense}", verb.to_lowercase()), &[("x", rest.into())]);
        said.map(|said| said.trim_end().to_owned())
    };
    let title = match source.view.state {
        CallState::Streaming => Some(source.words.named("mcp.preparing", &name)),
        CallState::Running => conjugated("now"),
        CallState::Success => conjugated("done"),
        CallState::Waiting | CallState::Error | CallState::Cancelled | CallState::Interrupted => {
            None
        }
    };
    let json = serde_json::from_str(source.result())
        .ok()
        .filter(|json: &Value| json.is_object() || json.is_array());
    let output =
        json.as_ref().map_or_else(|| source.result().to_owned(), |json| format!("{json:#}"));
    let head = Head::new(title.unwrap_or(name), arguments(source.input));
    Some(source.card(head, CardBody::Mcp { output, is_json: json.is_some() }))
}

fn display_name(name: &str) -> Option<String> {
    let tool = match name.trim_end_matches("Tool") {
        "ListMcpResources" | "list_mcp_resources" => "list_resources",
        "ReadMcpResource" | "read_mcp_resource" => "read_resource",
        _ => mcp_parts(name)?.1,
    };
    let words = tool.split('_').filter(|word| !word.is_empty()).map(text::capitalised);
    Some(words.collect::<Vec<_>>().join(" "))
}

/// The two arguments that say most about a call, as `key: value`.
pub fn arguments(input: Json<'_>) -> Option<String> {
    let shown = |value: Json<'_>| match value.str() {
        Some(text) => text::one_line(&text),
        None => serde_json::from_str::<Value>(value.raw())
            .map_or_else(|_| value.raw().to_owned(), |json| json.to_string()),
    };
    let mut all: Vec<_> = input.entries().filter(|(_, value)| value.exists()).collect();
    all.sort_by_key(|(key, _)| {
        PRIORITY.iter().position(|name| *name == key.tag()).unwrap_or(PRIORITY.len())
    });
    let filled = all
        .into_iter()
        .map(|(key, value)| (key, shown(value)))
        .filter(|(_, value)| !matches!(&**value, "" | "[]" | "{}"));
    let said =
        filled.take(2).map(|(key, value)| format!("{}: {}", key.text(), text::cut_to(&value, 30)));
    said.reduce(|first, second| format!("{first}, {second}"))
}
