//! The card for a tool of an MCP server.

use serde_json::Value;

use super::source::CardSource;
use super::{Card, CardBody, Head, arguments};
use crate::classify::tools::mcp_parts;
use crate::state::CallState;
use crate::text;
use crate::words::Words;

/// Returns `None` if the call's tool is not an MCP server's.
pub fn card(source: &CardSource<'_>) -> Option<Card> {
    let name = display_name(source.call.full_name())?;
    let title = match source.view.state {
        CallState::Streaming => Some(source.words.named("mcp.preparing", &name)),
        CallState::Running => conjugate(&name, "now", source.words),
        CallState::Success => conjugate(&name, "done", source.words),
        CallState::Waiting | CallState::Error | CallState::Cancelled | CallState::Interrupted => {
            None
        }
    };
    let body = match serde_json::from_str(source.result()) {
        Ok(json @ (Value::Object(_) | Value::Array(_))) => {
            CardBody::Mcp { output: format!("{json:#}"), is_json: true }
        }
        _ => CardBody::Mcp { output: source.result().to_owned(), is_json: false },
    };
    Some(source.card(Head::new(title.unwrap_or(name), arguments::summary(source.input)), body))
}

/// `List Issues`, for `mcp__linear__list_issues`.
fn display_name(full_name: &str) -> Option<String> {
    let tool = match full_name.trim_end_matches("Tool") {
        "ListMcpResources" | "list_mcp_resources" => "list_resources",
        "ReadMcpResource" | "read_mcp_resource" => "read_resource",
        _ => mcp_parts(full_name).map(|(_server, tool)| tool)?,
    };
    let words: Vec<String> =
        tool.split('_').filter(|word| !word.is_empty()).map(text::capitalised).collect();
    Some(words.join(" "))
}

/// `Listed Issues`, for `List Issues`. Returns `None` unless the name starts with a known verb.
fn conjugate(name: &str, tense: &str, words: &Words) -> Option<String> {
    let (verb, object) = name.split_once(' ').unwrap_or((name, ""));
    let key = format!("verb-{}.{tense}", verb.to_lowercase());
    Some(words.find(&key, &[("x", object.into())])?.trim_end().to_owned())
}
