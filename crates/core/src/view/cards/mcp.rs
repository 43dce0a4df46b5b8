//! The card for a tool of an MCP server.

use serde_json::Value;

use super::{Card, CardBody, CardSource, Head, arguments};
use crate::classify::tools::mcp_parts;
use crate::state::CallState;
use crate::text;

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
    let head = Head::new(title.unwrap_or(name), arguments::summary(source.input));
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
