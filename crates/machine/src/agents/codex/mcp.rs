//! Turns what Codex asks on behalf of an MCP server into asks, and answers into its results.
//!
//! One request carries both a server's own forms and Codex's approvals of calls. A server can mark
//! its form as an approval, so a request counts as one only if such a call is under way.

use serde::Deserialize;
use serde_json::{Value, json};
use tooltrail_protocol::{Answer, ApprovalOption, Ask, AskContent, AskStage};
use tooltrail_runtime::Logged as _;

use super::messages::items::McpToolCall;
use crate::integration::Form;

pub enum McpKey {
    /// For each of the ask's further options, how long Codex is to remember the approval.
    Approval(Vec<&'static str>),
    Form(Box<Form>),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Elicitation {
    server_name: String,
    mode: Option<String>,
    #[serde(alias = "description")]
    message: Option<String>,
    url: Option<String>,
    requested_schema: Value,
    #[serde(rename = "_meta")]
    meta: Value,
}

pub fn to_ask<'a>(
    params: Value,
    open_calls: impl Iterator<Item = &'a McpToolCall>,
) -> (Ask, McpKey) {
    let asked = Elicitation::deserialize(&params).or_debug("read an MCP request");
    let asked = asked.unwrap_or_default();
    if asked.mode.as_deref() != Some("form") {
        return observed_ask(asked);
    }
    if asked.is_approval() {
        let calls: Vec<&McpToolCall> = open_calls.filter(|call| asked.is_about(call)).collect();
        return match calls.as_slice() {
            [first, others @ ..] if others.iter().all(|other| other.tool == first.tool) => {
                let (mut ask, key) = approval_ask(&asked, first);
                // Of several calls that look alike, nothing tells which one is meant.
                ask.call = others.is_empty().then(|| first.id.clone());
                (ask, key)
            }
            _ => observed_ask(asked),
        };
    }
    let Some(form) = Form::parse(params) else { return observed_ask(asked) };
    let mut ask = form.ask();
    // Only Codex can say which call an ask is about, and which server is asking.
    ask.call = None;
    ask.note = Some(match ask.note {
        Some(message) => format!("{}: {message}", asked.server_name),
        None => asked.server_name,
    });
    (ask, McpKey::Form(Box::new(form)))
}

impl Elicitation {
    fn is_approval(&self) -> bool {
        let fields = self.requested_schema["properties"].as_object();
        self.meta["codex_approval_kind"].is_string()
            && fields.is_none_or(|fields| fields.is_empty())
    }

    fn is_about(&self, call: &McpToolCall) -> bool {
        // Some versions leave the tool's name out.
        self.meta["codex_approval_kind"] == "mcp_tool_call"
            && call.server == self.server_name
            && self.meta["tool_name"].as_str().is_none_or(|name| name == call.tool)
            && self.meta["tool_params"] == call.arguments
    }

    /// True if Codex offers to remember the approval for this long. It lists one span or several.
    fn can_remember(&self, span: &str) -> bool {
        let offered = &self.meta["persist"];
        offered == span || offered.as_array().is_some_and(|all| all.iter().any(|one| one == span))
    }
}

fn approval_ask(asked: &Elicitation, call: &McpToolCall) -> (Ask, McpKey) {
    let tool = format!("mcp__{}__{}", call.server, call.tool);
    let input = if call.arguments.is_null() { &json!({}) } else { &call.arguments };
    let mut ask = Ask::new(AskContent::Call { tool, input: input.to_string() });
    ask.note.clone_from(&asked.message);

    // What Codex remembers covers the tool with any arguments.
    let rule = format!("{}.{}", call.server, call.tool);
    let mut spans = Vec::new();
    for (span, option) in [
        ("session", ApprovalOption::ForSession(rule.clone())),
        ("always", ApprovalOption::Always(rule)),
    ] {
        if asked.can_remember(span) {
            ask.options.push(option);
            spans.push(span);
        }
    }
    (ask, McpKey::Approval(spans))
}

/// For a request that only Codex's own terminal can answer, such as one to sign in at an address.
fn observed_ask(asked: Elicitation) -> (Ask, McpKey) {
    let input = json!({"server": asked.server_name, "message": asked.message, "url": asked.url});
    let tool = "request_permissions".to_owned();
    let mut ask = Ask::new(AskContent::Call { tool, input: input.to_string() });
    ask.stage = AskStage::Observed;
    (ask, McpKey::Approval(Vec::new()))
}

impl McpKey {
    /// `answer` must be one of those that the ask offers.
    pub fn result(&self, answer: &Answer) -> Value {
        match (self, answer) {
            (Self::Form(form), _) => form.result(answer),
            (Self::Approval(_), Answer::Approve { option: None }) => json!({"action": "accept"}),
            (Self::Approval(spans), Answer::Approve { option: Some(index) }) => {
                json!({"action": "accept", "_meta": {"persist": spans[*index]}})
            }
            (Self::Approval(_), Answer::Reject { .. } | Answer::Replies { .. }) => {
                json!({"action": "decline"})
            }
        }
    }
}
