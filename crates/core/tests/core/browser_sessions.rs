//! Which calls make a page session, and what its card says.

use serde_json::{Value, json};

use crate::records::browser::uses;
use crate::records::claude::*;
use crate::records::{codex, with};
use crate::support::{Read, read};

fn part(name: &str, index: usize) -> Vec<Value> {
    let id = format!("c{index}");
    let tool = |name: &str, input: Value| vec![call(&id, name, input), result(&id, "")];
    match name {
        "fill" => tool("mcp__p__browser_type", json!({"element": "Email", "text": "a@b.c"})),
        "click" => tool("mcp__p__browser_click", json!({"element": "Pay"})),
        "snapshot" => tool("mcp__p__browser_snapshot", json!({})),
        "shell" => tool("Bash", json!({"command": "make"})),
        "thinking" => vec![block(json!({"type": "thinking", "thinking": "hm"}))],
        "blank" => vec![block(json!({"type": "text", "text": "\n"}))],
        "prompt" => vec![user("more")],
        text => vec![block(json!({"type": "text", "text": text}))],
    }
}

fn parts(names: &str) -> Read {
    read(&session(names.split(' ').zip(0..).flat_map(|(name, index)| part(name, index))))
}

#[test]
fn an_act_opens_a_session_that_reads_and_thinking_join_and_all_else_closes() {
    for (names, segments) in [
        ("fill snapshot blank click", "page"),
        ("snapshot", "group"),
        ("snapshot click", "group page"),
        ("thinking click thinking snapshot", "group page"),
        ("click text shell click", "page reply group page"),
        ("click shell snapshot", "page group"),
        ("click prompt click", "page prompt page"),
    ] {
        let entries = parts(names).with_pages().json()["entries"].clone();
        let kinds: Vec<&str> = entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["kind"].as_str().unwrap())
            .collect();
        assert_eq!(kinds.join(" "), segments, "{names}");
    }
}

#[test]
fn without_the_option_they_are_calls_of_a_group() {
    parts("fill snapshot click")
        .check(&["[Operated the browser · Interrupted] success success success", "(interrupted)"]);
}

#[test]
fn the_json_has_each_step_and_each_call() {
    let call = |id: &str, name: &str| {
        json!({"id": id, "name": format!("mcp__p__browser_{name}"), "kind": "browser",
        "state": "success", "started": null, "ended": null, "checks": [], "entries": []})
    };
    assert_eq!(
        parts("fill snapshot").with_pages().json()["entries"][0],
        json!({"kind": "page", "title": "Edited the page", "address": null, "calls": [call("c0", "type"), call("c1", "snapshot")],
            "steps": [{"verb": "fill", "target": "Email", "value": "a@b.c", "state": "complete", "call": "c0"}]})
    );
}

#[test]
fn a_step_is_active_while_live_and_aborted_afterwards() {
    let records = session(uses(
        "p",
        [
            (
                "browser_snapshot",
                json!({}),
                json!(
                    "- Page URL: http://localhost:3000/form?a=1\n- checkbox \"Accept terms\" [ref=e4]"
                ),
            ),
            ("browser_click", json!({"target": "e9"}), json!("!Ref e9 not found")),
            ("browser_click", json!({"target": "e4"}), json!(null)),
            ("browser_hover", json!({"target": "#menu"}), json!(null)),
        ],
    ));
    assert_eq!(
        read(&records).with_pages().live().outline()[1..],
        [
            "<Editing the page · 3 actions @ localhost:3000/form>",
            "  Click e9 (Error)",
            "  Checking “Accept terms”…",
            "  Hovering #menu…",
            "(running)"
        ]
    );
    assert_eq!(
        read(&records).with_pages().outline()[1..4],
        [
            "<Tried to edit the page · 3 actions @ localhost:3000/form>",
            "  Click e9 (Error)",
            "  Check Accept terms (Aborted)"
        ]
    );
    assert_eq!(
        read(&records).with_pages().live().in_chinese().outline()[3],
        "  正在勾选“Accept terms”…"
    );
}

#[test]
fn the_title_tells_scripts_openings_and_the_desktop_apart_and_has_the_time() {
    let title = |name: &str, input: Value| {
        let timed = |record: Value, second: u8| {
            with(record, json!({"timestamp": format!("2026-01-01T00:00:{second:02}Z")}))
        };
        let records = session([timed(call("a", name, input), 0), timed(result("a", ""), 12)]);
        [read(&records).with_pages().live(), read(&records).with_pages()]
            .map(|read| read.outline()[0].clone())
    };
    assert_eq!(
        title("mcp__p__browser_evaluate", json!({})),
        ["<Running script on the page · 1 action>", "<Ran script on the page · 1 action · 12s>"]
    );
    assert_eq!(
        title("mcp__p__browser_navigate_back", json!({})),
        ["<Opening a page · 1 action>", "<Opened a page · 1 action · 12s>"]
    );
    assert_eq!(
        title("computer", json!({"action": "key"})),
        ["<Using the computer · 1 action>", "<Used the computer · 1 action · 12s>"]
    );
}

#[test]
fn a_session_opens_while_its_first_input_still_streams() {
    let announced = json!({"type": "stream_event", "event": {"type": "content_block_start", "content_block": {"type": "tool_use", "id": "a", "name": "mcp__p__browser_click"}}});
    assert_eq!(
        read(&session([user("go"), announced])).with_pages().live().outline()[2],
        "  Clicking…"
    );
    let torn = call("a", "computer", json!("{\"action\": \"type\", \"te"));
    assert_eq!(read(&session([torn])).with_pages().live().outline()[1], "  Typing…");
}

#[test]
fn a_script_that_only_drives_the_page_is_part_of_the_session() {
    let made = |id: &str, tool: &str, arguments: Value, text: &str| {
        codex::completed(
            "McpToolCall",
            json!({"id": id, "server": "playwright", "tool": tool, "arguments": arguments, "result": {"content": [{"text": text}]}}),
        )
    };
    let records = codex::session([
        codex::custom("s", "exec", "await go()"),
        made("a", "browser_navigate", json!({"url": "shop.example"}), "- button \"Pay\" [ref=e2]"),
        made("b", "browser_click", json!({"ref": "e2"}), ""),
        codex::output("s", "Script completed\nOutput:\n"),
    ]);
    read(&records).with_pages().check(&[
        "> go",
        "<Edited the page · 2 actions @ shop.example>",
        "  Opened shop.example",
        "  Clicked Pay",
        "(success)",
    ]);
}
