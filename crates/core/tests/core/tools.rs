//! How a call's kind is found: from its name, or from what its format states.

use serde_json::{Value, json};
use tooltrail_core::classify::tools::{KnownTools, Tool};
use tooltrail_core::formats::Agent;
use tooltrail_core::{Lang, Transcript};

use crate::support::{jsonl, read};

fn acp_call(kind: &str, title: &str) -> Value {
    let update =
        json!({"sessionUpdate": "tool_call", "toolCallId": "a", "kind": kind, "title": title});
    json!({"jsonrpc": "2.0", "method": "session/update", "params": {"sessionId": "s", "update": update}})
}

#[test]
fn every_agents_tools_are_known_in_any_session_unless_they_are_for_it_alone() {
    let known_tools = KnownTools::default();
    for agent in Agent::ALL {
        for &(name, kind) in agent.format().tools {
            let expected = if kind.is_for_one_agent() { Tool::Other } else { kind };
            assert_eq!(known_tools.kind_of(name), expected, "{name} of {}", agent.name());
        }
    }
}

#[test]
fn an_acp_call_without_a_name_has_the_kind_that_it_states() {
    for (kind, tool, search_name) in [
        ("execute", Tool::Command, "shell"),
        ("read", Tool::Read, "read"),
        ("edit", Tool::Edit, "edit"),
        ("search", Tool::Grep, "grep"),
        ("fetch", Tool::Fetch, "webfetch"),
        ("think", Tool::Other, "A title"),
    ] {
        let read = read(&[acp_call(kind, "A title")]);
        let call = &read.session.log(0).calls[0];
        assert_eq!(call.tool, tool);
        assert_eq!(call.name, kind);
        assert_eq!(call.full_name(), search_name);
    }
}

#[test]
fn a_hosts_own_tool_does_not_change_a_stated_kind() {
    let mut transcript = Transcript::new();
    transcript.map_tool("shell", "Read");
    transcript.feed(&jsonl(&[acp_call("execute", "make")]));
    assert!(transcript.to_json(Lang::En).unwrap().contains("Running a command…"));
}
