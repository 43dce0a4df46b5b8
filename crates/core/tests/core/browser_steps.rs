//! A step is told as what it was, and a session's title claims no more than its steps did.

use serde_json::{Value, json};
use tooltrail_core::{Ending, Lang, Transcript};

use crate::records::browser::{Use, uses};
use crate::records::claude::session;
use crate::support::{Read, read};

const BOARD: &str = "- Page URL: http://a.example/\n- listitem \"Card\" [ref=e1]\n- list \"Done\" [ref=e2]\n- checkbox \"Gift\" [ref=e3]\n- link \"Docs\" [ref=e4]\n- textbox \"Password\" [ref=e5]\nuid=1_1 listitem \"Card\"\nuid=1_2 list \"Done\"";

fn ok(tool: &'static str, input: Value) -> Use<'static> {
    (tool, input, json!(""))
}

fn failed(tool: &'static str, input: Value) -> Use<'static> {
    (tool, input, json!("!Timeout"))
}

fn shell(command: &str, output: &str) -> Use<'static> {
    ("Bash", json!({"command": command}), json!(output))
}

/// A session that takes a snapshot and then makes these calls.
fn after_snapshot(calls: Vec<Use<'static>>) -> Read {
    let snapshot = ("browser_snapshot", json!({}), json!(BOARD));
    read(&session(uses("browser", [snapshot].into_iter().chain(calls)))).with_pages()
}

fn steps(read: &Read) -> Vec<String> {
    read.outline().iter().filter_map(|line| line.strip_prefix("  ")).map(str::to_owned).collect()
}

#[track_caller]
fn check(call: Use<'static>, expected: &[&str]) {
    let input = call.1.clone();
    assert_eq!(steps(&after_snapshot(vec![call])), expected, "{input}");
}

#[test]
fn each_kind_of_click_has_its_own_verb() {
    for (call, expected) in [
        (ok("browser_click", json!({"target": "e3", "doubleClick": true})), "Double-clicked Gift"),
        (ok("browser_click", json!({"target": "e3", "button": "right"})), "Right-clicked Gift"),
        (ok("browser_click", json!({"target": "e1", "doubleClick": false})), "Clicked Card"),
        (
            ok("browser_mouse_click_xy", json!({"x": 1, "y": 2, "clickCount": 3})),
            "Triple-clicked (1, 2)",
        ),
        (ok("click", json!({"uid": "1_1", "dblClick": true})), "Double-clicked Card"),
        (
            ok("computer", json!({"action": "middle_click", "coordinate": [1, 2]})),
            "Middle-clicked (1, 2)",
        ),
        (ok("agent_browser_dblclick", json!({"selector": "@e1"})), "Double-clicked Card"),
        (shell("agent-browser dblclick @e1", ""), "Double-clicked Card"),
        (shell("playwright-cli click e1 right", ""), "Right-clicked Card"),
    ] {
        check(call, &[expected]);
    }
}

#[test]
fn a_drag_says_where_it_ends() {
    let echo = "### Ran Playwright code\nawait page.getByText('Card').dragTo(page.getByRole('list', { name: 'Done' }));";
    for call in [
        ok("browser_drag", json!({"startTarget": "e1", "endTarget": "e2", "endElement": "a list"})),
        ok("browser_drag", json!({"startElement": "Card", "endRef": "e9", "endElement": "Done"})),
        ("browser_drag", json!({"startTarget": "e8", "endTarget": "e9"}), json!(echo)),
        ok("drag", json!({"from_uid": "1_1", "to_uid": "1_2"})),
        ok("agent_browser_drag", json!({"source": "@e1", "target": "@e2"})),
        ok("agent_browser_batch", json!({"commands": [["snapshot"], ["drag", "@e1", "@e2"]]})),
        shell("agent-browser drag @e1 @e2", ""),
    ] {
        check(call, &["Dragged Card to Done"]);
    }
    for call in [
        ok("browser_mouse_drag_xy", json!({"startX": 1, "startY": 2, "endX": 3, "endY": 4})),
        ok("left_click_drag", json!({"start_coordinate": [1, 2], "coordinate": [3, 4]})),
    ] {
        check(call, &["Dragged (1, 2) to (3, 4)"]);
    }
    check(ok("browser_drop", json!({"target": "e2", "paths": ["a"]})), &["Dropped on Done \"a\""]);
}

#[test]
fn a_move_with_the_button_held_is_a_drag() {
    let moves = ["move 1 2", "down", "move 3 4", "up", "move 5 6"];
    let command = moves.map(|words| format!("agent-browser mouse {words}")).join(" && ");
    check(
        shell(&command, ""),
        &[
            "Hovered (1, 2)",
            "Held the mouse down (1, 2)",
            "Dragged (1, 2) to (3, 4)",
            "Released the mouse (3, 4)",
            "Hovered (5, 6)",
        ],
    );
}

#[test]
fn a_fill_that_submits_says_so() {
    let typed = |key: &str| ok("type_text", json!({"text": "tea", "submitKey": key}));
    let submitted = ["Filled and submitted Card \"tea\""];
    check(ok("browser_type", json!({"target": "e1", "text": "tea", "submit": true})), &submitted);
    check(shell("playwright-cli fill e1 tea --submit", ""), &submitted);
    check(typed("Enter"), &["Filled and submitted \"tea\""]);
    check(typed("Tab"), &["Filled \"tea\"", "Pressed \"Tab\""]);
}

#[test]
fn a_password_is_hidden_however_its_field_is_reached() {
    let find =
        json!({"locator": "label", "value": "Password", "action": "fill", "text": "Zq7hunter"});
    for calls in [
        vec![ok("browser_type", json!({"target": "e5", "text": "Zq7hunter", "submit": true}))],
        vec![
            ok("triple_click", json!({"ref": "e5"})),
            ok("type_text", json!({"text": "Zq7hunter", "submitKey": "Enter"})),
        ],
        vec![ok("agent_browser_fill", json!({"selector": "@e5", "text": "Zq7hunter"}))],
        vec![ok("agent_browser_find", find)],
        vec![shell("bash -c \"agent-browser --session $S fill @e5 Zq7hunter\"", "")],
        vec![
            ok("browser_type", json!({"target": "e5", "text": "Zq7hunter"})),
            failed("browser_wait_for", json!({"textGone": "Zq7hunter"})),
        ],
    ] {
        let read = after_snapshot(calls);
        let everything = format!("{} {:?} {:?}", read.json(), read.cards(), read.outline());
        assert!(everything.contains("••••••") && !everything.contains("Zq7"), "{everything}");
    }
}

#[test]
fn a_wait_is_a_step_only_if_it_failed() {
    check(ok("browser_wait_for", json!({"text": "Paid"})), &[]);
    for (tool, input, expected) in [
        ("browser_wait_for", json!({"text": "Paid"}), "Wait for \"Paid\""),
        ("browser_wait_for", json!({"textGone": "Busy"}), "Wait for \"Busy\" to disappear"),
        ("wait_for", json!({"text": ["Paid", "Sent"]}), "Wait for \"Paid, Sent\""),
        ("agent_browser_wait_for_selector", json!({"selector": "@e2"}), "Wait for Done"),
        ("computer", json!({"action": "wait", "duration": 99}), "Wait"),
    ] {
        check(failed(tool, input), &[&format!("{expected} (Error)")]);
    }
}

#[test]
fn a_wait_that_fails_among_other_actions_takes_the_blame() {
    let chain = "agent-browser click @e1 && agent-browser wait 500 && agent-browser wait --text Paid --timeout 9 && agent-browser hover @e2";
    check(
        shell(chain, "!✓ Done\n✓ Done\n✗ Wait timed out after 9ms"),
        &["Clicked Card", "Wait for \"Paid\" (Error)", "Hover Done (Aborted)"],
    );
    check(
        shell("agent-browser wait '#a' 2>&1 | tail -1", "✗ Wait timed out after 9ms"),
        &["Wait for #a (Error)"],
    );
    check(
        shell("agent-browser click @e1 && agent-browser wait @e2", "!✗ Element not found"),
        &["Click Card (Error)"],
    );
    let actions = json!([{"action": "left_click", "ref": "e1"}, {"action": "wait"}]);
    check(
        ("browser_batch", json!({"actions": actions}), json!("!actions[1] (wait) failed")),
        &["Clicked Card", "Wait (Error)"],
    );
}

#[test]
fn the_title_is_true_of_the_steps_that_worked() {
    let open = || ok("browser_navigate", json!({"url": "http://a.example"}));
    let fill = || json!({"target": "e1", "text": "a"});
    let link = |output: &str| ("browser_click", json!({"target": "e4"}), json!(output));
    for (calls, expected) in [
        (vec![open(), ok("browser_hover", json!({})), ok("scroll", json!({}))], "Browsed the page"),
        (vec![ok("browser_press_key", json!({"key": "PageDown"}))], "Browsed the page"),
        (vec![link("- Page URL: http://a.example/docs")], "Browsed the page"),
        (vec![link("")], "Edited the page"),
        (vec![open(), ok("browser_evaluate", json!({}))], "Ran script on the page"),
        (vec![open(), failed("browser_type", fill())], "Opened a page"),
        (vec![open(), ok("browser_type", fill())], "Edited the page"),
        (vec![failed("browser_type", fill())], "Tried to edit the page"),
        (vec![failed("browser_navigate", json!({}))], "Tried to open a page"),
        (vec![failed("browser_wait_for", json!({}))], "Gave up waiting for the page"),
    ] {
        assert_eq!(after_snapshot(calls).json()["entries"][1]["title"], expected);
    }
}

#[test]
fn the_steps_are_told_in_chinese() {
    let read = after_snapshot(vec![
        ok("double_click", json!({"ref": "e1"})),
        ok("drag", json!({"from_uid": "1_1", "to_uid": "1_2"})),
        failed("browser_wait_for", json!({"textGone": "Busy"})),
    ]);
    assert_eq!(
        steps(&read.in_chinese()),
        ["已双击 Card", "已拖动 Card 到 Done", "等待 \"Busy\" 消失 (Error)"]
    );
}

/// The entry that a host's page tool gives with these inputs.
fn host_entry(inputs: &[Value], lang: Lang) -> Value {
    let mut transcript = Transcript::new();
    transcript.add_page_tool("page", None);
    for (index, input) in inputs.iter().enumerate() {
        transcript.call(&index.to_string(), "page", &input.to_string());
        transcript.result(&index.to_string(), Ending::Success, "");
    }
    transcript.end_turn(Ending::Success);
    json!(transcript.entries(lang))[0].take()
}

#[test]
fn a_hosts_stylesheet_and_effect_have_fixed_targets() {
    let inputs = [
        json!({"action": "css", "css": "\n  h1 { color: red }\np {}", "selector": "h1"}),
        json!({"action": "effect", "value": "confetti"}),
    ];
    let entry = host_entry(&inputs, Lang::En);
    assert_eq!(entry["title"], "Ran script on the page");
    assert_eq!(
        entry["steps"],
        json!([
            {"verb": "css", "target": "stylesheet", "value": "h1 { color: red }", "state": "complete", "call": "0"},
            {"verb": "effect", "target": "effect", "value": "confetti", "state": "complete", "call": "1"},
        ])
    );
}

#[test]
fn a_host_can_edit_an_element_directly() {
    let verbs = "submit override insert remove setstyle setattr settext sethtml addclass removeattr removeclass";
    for verb in verbs.split(' ') {
        for lang in [Lang::En, Lang::Zh] {
            let entry = host_entry(&[json!({"action": verb, "selector": "#a"})], lang);
            assert_eq!([&entry["steps"][0]["verb"], &entry["steps"][0]["target"]], [verb, "#a"]);
        }
    }
}
