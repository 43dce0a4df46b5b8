//! Each family of browser tools, from its calls and results to steps.

use serde_json::{Value, json};

use crate::records::browser::uses;
use crate::records::claude::*;
use crate::support::read;

/// The page sessions' heads and steps.
#[track_caller]
fn check(records: Vec<Value>, expected: &[&str]) {
    let lines = read(&session(records)).with_pages().outline();
    assert_eq!(
        lines
            .iter()
            .filter(|line| line.starts_with(['<', ' ']))
            .map(|line| line.trim())
            .collect::<Vec<_>>(),
        expected
    );
}

fn ok() -> Value {
    json!("")
}

#[test]
fn playwright() {
    let snapshot = "- Page URL: https://shop.example/cart\n- textbox \"Full name\" [active] [ref=e5]: \"x\" [ref=e9]\n  - 'button \"It''s: \\\"on\\\"\" [ref=e6]'\n- checkbox \"Gift\" [checked] [ref=e7]\n- generic [ref=e8]";
    let echo =
        |code: &str| json!(format!("### Ran Playwright code\n```js\nawait page.{code};\n```"));
    let fields = json!([{"name": "Terms", "type": "checkbox", "target": "e1", "value": "true"}, {"name": "Size", "type": "combobox", "ref": "e2", "value": "L"}]);
    check(
        uses(
            "any",
            [
                ("browser_snapshot", json!({}), json!(snapshot)),
                (
                    "browser_type",
                    json!({"target": "e5", "element": "the field", "text": format!("a\n{}", "b".repeat(70))}),
                    ok(),
                ),
                ("browser_click", json!({"ref": "e6"}), ok()),
                ("browser_click", json!({"target": "e7"}), ok()),
                ("browser_click", json!({"target": "e7"}), ok()),
                ("browser_hover", json!({"target": "e8", "element": "the row"}), ok()),
                ("browser_fill_form", json!({"fields": fields}), ok()),
                (
                    "browser_select_option",
                    json!({"target": "getByLabel('Tags')", "values": ["a", "b"]}),
                    ok(),
                ),
                ("browser_drag", json!({"startTarget": "e6", "endTarget": "e5"}), ok()),
                ("browser_mouse_click_xy", json!({"x": 10, "y": 20.5}), ok()),
                ("browser_handle_dialog", json!({"accept": false}), ok()),
                ("browser_evaluate", json!({"function": "\n  () => {\n go()\n}"}), ok()),
                ("browser_navigate_back", json!({}), json!("- Page URL: https://shop.example/")),
                ("browser_click", json!({"target": "e6"}), ok()),
                (
                    "browser_type",
                    json!({"target": "e5", "text": "name: 'x'"}),
                    echo("getByRole('textbox', { name: 'Who\\'s there' }).fill('name: \\'x\\'')"),
                ),
            ],
        ),
        &[
            "<Edited the page · 15 actions @ shop.example>",
            &format!("Filled Full name \"a↵{}…\"", "b".repeat(61)),
            "Clicked It's: \"on\"",
            "Unchecked Gift",
            "Checked Gift",
            "Hovered the row",
            "Checked Terms",
            "Selected Size \"L\"",
            "Selected Tags \"a, b\"",
            "Dragged It's: \"on\" to Full name",
            "Clicked (10, 20.5)",
            "Answered \"dismiss\"",
            "Ran script \"go()\"",
            "Opened shop.example \"back\"",
            "Clicked e6",
            "Filled Who's there \"name: 'x'\"",
        ],
    );
}

#[test]
fn a_snapshot_counts_from_an_earlier_turn_and_from_a_file_that_was_read() {
    let earlier = uses(
        "a",
        [
            ("browser_snapshot", json!({}), json!("- link \"Cart\" [ref=e1]")),
            (
                "Read",
                json!({"file_path": ".playwright-mcp/page.yml"}),
                json!("    12→  - button \"Pay\" [ref=e2]"),
            ),
        ],
    );
    let later = uses(
        "b",
        [
            ("browser_hover", json!({"target": "e1"}), ok()),
            ("browser_click", json!({"target": "e2"}), ok()),
        ],
    );
    check(
        [earlier, vec![reply("Seen."), user("Go on")], later].concat(),
        &["<Edited the page · 2 actions>", "Hovered Cart", "Clicked Pay"],
    );
}

#[test]
fn chrome_devtools_under_any_servers_name() {
    let snapshot = "uid=1_0 RootWebArea \"Shop\" url=\"https://shop.example/a\"\n  uid=1_1 button \"Say \"hi\" now\" focusable\n  uid=1_2 combobox \"Size\" haspopup=\"menu\" value=\"S\"\n  uid=1_3 checkbox \"Gift\" checked\n  uid=1_4 combobox \"Find\" autocomplete=\"list\"";
    let elements = json!([{"uid": "1_2", "value": "L"}, {"uid": "1_3", "value": "false"}, {"uid": "1_4", "value": "tea"}]);
    check(
        uses(
            "dev",
            [
                ("take_snapshot", json!({}), json!(snapshot)),
                ("click", json!({"uid": "1_1"}), ok()),
                ("fill_form", json!({"elements": elements}), ok()),
                ("press_key", json!({"key": "Enter"}), ok()),
                ("take_screenshot", json!({}), ok()),
                (
                    "new_page",
                    json!({"url": "https://pay.example"}),
                    json!(
                        "## Pages\n1: Shop (https://shop.example/a)\n2: Pay (now) (https://pay.example/start) [selected]"
                    ),
                ),
            ],
        ),
        &[
            "<Edited the page · 6 actions @ pay.example/start>",
            "Clicked Say \"hi\" now",
            "Selected Size \"L\"",
            "Unchecked Gift",
            "Filled Find \"tea\"",
            "Pressed \"Enter\"",
            "Opened pay.example",
        ],
    );
    check(
        uses(
            "jukebox",
            [("click", json!({"track": 1}), ok()), ("fill", json!({"value": 1}), ok())],
        ),
        &[],
    );
    check(
        uses("dev", [("click", json!({"uid": "1_1"}), ok())]),
        &["<Edited the page · 1 action>", "Clicked 1_1"],
    );
}

#[test]
fn claude_in_chrome_and_its_batches() {
    let tabs = "\n\nTab Context:\n- Executed on tabId: 2\n- Available tabs:\n  • tabId 1: \"A\" (https://a.example)\n  • tabId 2: \"B (1)\" (\"https://b.example/x\")";
    let action = |name: &str, input: Value| json!({"name": name, "input": input});
    let actions = [
        action("form_input", json!({"ref": "ref_4", "value": 7})),
        action("computer", json!({"action": "screenshot"})),
        action("computer", json!({"action": "left_click", "ref": "ref_9", "text": "shift"})),
        action(
            "computer",
            json!({"action": "scroll", "coordinate": [5, 6], "scroll_direction": "down"}),
        ),
    ];
    check(
        uses(
            "claude-in-chrome",
            [
                (
                    "read_page",
                    json!({}),
                    json!(format!("textbox \"Age\" [ref_4] type=\"number\"{tabs}")),
                ),
                (
                    "find",
                    json!({}),
                    json!("- ref_9: button \"\"Save changes\"\" (submit) - the \"save\" button"),
                ),
                (
                    "browser_batch",
                    json!({"actions": actions}),
                    json!("!actions[2] (computer:left_click) failed: covered"),
                ),
            ],
        ),
        &[
            "<Edited the page · 3 actions @ b.example/x>",
            "Filled Age \"7\"",
            "Click Save changes (Error)",
            "Scroll (5, 6) \"down\" (Aborted)",
        ],
    );
}

#[test]
fn browser_use() {
    let state = json!({"url": "https://shop.example/", "interactive_elements": [{"index": 3, "text": "Pay"}, {"index": 4, "text": "", "placeholder": "Email"}]});
    check(
        uses(
            "browser-use",
            [
                ("browser_get_state", json!({}), json!(format!("{state:#}"))),
                ("browser_type", json!({"index": 4, "text": "a@b.c"}), ok()),
                ("browser_click", json!({"index": 3}), ok()),
                ("browser_click", json!({"coordinate_x": 1, "coordinate_y": 2}), ok()),
                ("browser_exec", json!({"code": "goto_url('x')"}), ok()),
            ],
        ),
        &[
            "<Edited the page · 4 actions @ shop.example>",
            "Filled Email \"a@b.c\"",
            "Clicked Pay",
            "Clicked (1, 2)",
            "Ran script \"goto_url('x')\"",
        ],
    );
}

#[test]
fn anthropics_toolsets() {
    let used = |set: &str, id: &str, name: &str, input: Value, content: Value| {
        [
            block(
                json!({"type": "tool_use", "id": id, "name": name, "toolset_name": set, "input": input}),
            ),
            user(json!([{"type": "tool_result", "tool_use_id": id, "content": content}])),
        ]
    };
    let state = json!([{"type": "browser_state", "tabs": [{"url": "https://a.example"}, {"url": "https://b.example/x", "active": true}]}]);
    let browser = [
        used("browser", "a", "read_page", json!({}), json!("link \"Docs\" [ref_7]")),
        used(
            "browser",
            "b",
            "double_click",
            json!({"target": {"type": "ref", "ref": "ref_7"}}),
            ok(),
        ),
        used(
            "browser",
            "c",
            "left_click_drag",
            json!({"from": {"x": 1, "y": 2}, "target": {"x": 3, "y": 4}}),
            state,
        ),
    ];
    check(
        browser.concat(),
        &[
            "<Edited the page · 2 actions @ b.example/x>",
            "Double-clicked Docs",
            "Dragged (1, 2) to (3, 4)",
        ],
    );
    let desktop = [
        used("computer", "a", "mouse_move", json!({"coordinate": [8, 9]}), ok()),
        used("computer", "b", "zoom", json!({}), ok()),
        used("computer", "c", "type", json!({"text": "hi"}), ok()),
    ];
    check(
        desktop.concat(),
        &["<Used the computer · 2 actions>", "Hovered (8, 9)", "Filled \"hi\""],
    );
}

#[test]
fn command_lines_that_do_nothing_else() {
    let run = |command: &str, output: &str| ("Bash", json!({"command": command}), json!(output));
    check(
        uses(
            "sh",
            [
                run(
                    "cd app && agent-browser --session a open shop.example 2>&1",
                    "\x1b[32m✓\x1b[0m Shop\n  https://shop.example/home",
                ),
                run(
                    "sleep 1; agent-browser snapshot -i | grep -i mail | head -5",
                    "- textbox \"Email\" [required, ref=e3]\n- checkbox \"Gift\" [checked=false, ref=e4]",
                ),
                run(
                    "agent-browser fill @e3 'a b' && agent-browser click @e4 && agent-browser find role button click --name Pay",
                    "",
                ),
                run(
                    "npx -y @playwright/cli@latest -s=a type hello --submit; playwright-cli go-back",
                    "",
                ),
            ],
        ),
        &[
            "<Edited the page · 6 actions @ shop.example/home>",
            "Opened shop.example",
            "Filled Email \"a b\"",
            "Checked Gift",
            "Clicked Pay",
            "Filled and submitted \"hello\"",
            "Opened shop.example/home \"back\"",
        ],
    );
    for command in [
        "agent-browser click @e1 && rm -r build",
        "agent-browser click @e1 > log",
        "agent-browser fill @e1 $(cat key)",
        "agent-browser click @e1 | tee log",
        "agent-browser click @e1; cat notes",
        "agent-browser install",
        "echo agent-browser click @e1",
    ] {
        check(uses("sh", [run(command, "")]), &[]);
    }
}
