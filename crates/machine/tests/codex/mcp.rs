//! The approvals of MCP calls, and the servers' own forms.

use serde_json::{Value, json};
use tooltrail_protocol::{Answer, ApprovalOption, AskStage};

use crate::setup::{TOP, call_of, text_input, working_thread};
use crate::support::{APPROVE, Home, reject, replies};

fn arguments() -> Value {
    json!({"text": "buy milk", "tags": ["home"]})
}

fn call_item() -> Value {
    json!({"type": "mcpToolCall", "id": "call-1", "status": "inProgress", "server": "notes",
           "tool": "add_note", "arguments": arguments()})
}

fn elicitation(id: usize, meta: &Value, fields: &Value) -> Value {
    let params = json!({"threadId": TOP, "serverName": "notes", "mode": "form", "_meta": meta,
        "message": "May I?", "requestedSchema": {"type": "object", "properties": fields}});
    json!({"id": id, "method": "mcpServer/elicitation/request", "params": params})
}

fn approval_of(tool: &str) -> Value {
    json!({"codex_approval_kind": "mcp_tool_call", "persist": ["session", "always"],
           "tool_name": tool, "tool_params": arguments()})
}

#[test]
fn a_call_is_shown_whole_and_answered_with_each_option() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, call_item());
    let remembered = |span: &str| json!({"action": "accept", "_meta": {"persist": span}});
    let cases = [
        (APPROVE, json!({"action": "accept"})),
        (Answer::Approve { option: Some(0) }, remembered("session")),
        (Answer::Approve { option: Some(1) }, remembered("always")),
        (reject("Not milk"), json!({"action": "decline"})),
    ];
    for (id, (answer, result)) in cases.into_iter().enumerate() {
        daemon.send(elicitation(id, &approval_of("add_note"), &json!({})));
        let ask = surface.waiting_ask();
        assert_eq!(call_of(&ask), ("mcp__notes__add_note", arguments()));
        assert_eq!(ask.call.as_deref(), Some("call-1"));
        let rule = || "notes.add_note".to_owned();
        assert_eq!(
            ask.options,
            [ApprovalOption::ForSession(rule()), ApprovalOption::Always(rule())]
        );
        surface.answer(&ask, answer).unwrap();
        assert_eq!(daemon.next_result(id), result);
    }

    let mut rejected = call_item();
    rejected["status"] = "failed".into();
    rejected["error"] = json!({"message": "user rejected MCP tool call"});
    daemon.send_item(TOP, rejected);
    assert_eq!(daemon.next_call("turn/steer")["input"], text_input("Not milk"));
}

#[test]
fn an_approval_of_a_call_that_is_not_under_way_is_only_observed() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, call_item());
    daemon.send(elicitation(0, &approval_of("read_note"), &json!({})));
    assert_eq!(surface.waiting_ask().stage, AskStage::Observed);
}

#[test]
fn a_servers_form_names_the_server_and_is_filled_in() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, call_item());
    let fields = json!({"size": {"type": "string", "description": "Size?", "enum": ["S", "L"]}});
    // A form that has fields is a form, whatever it says of itself.
    daemon.send(elicitation(0, &approval_of("add_note"), &fields));
    let ask = surface.waiting_ask();
    assert_eq!(ask.note.as_deref(), Some("notes: May I?"));
    surface.answer(&ask, replies(&[(&[1], "")])).unwrap();
    assert_eq!(daemon.next_result(0), json!({"action": "accept", "content": {"size": "L"}}));
}
