//! What is typed into a password field is shown nowhere.

use serde_json::{Value, json};
use tooltrail_core::ask::{Ask, AskContent, Capabilities};
use tooltrail_core::passage;

use crate::records::browser::uses;
use crate::records::claude::*;
use crate::support::{Read, read};

/// All that a view, a search or an export is made from.
fn everything(read: &Read) -> String {
    let mut text = format!("{} {:?}", read.json(), read.cards());
    for (file, log) in read.session.logs() {
        for call in &log.calls {
            text += &call.input.text(read).unwrap();
        }
        passage::visit(read.session.log(file), read, |passage| text += passage.text).unwrap();
    }
    text
}

fn login(password: &str, fill: (&'static str, Value)) -> Vec<Value> {
    let echo = format!(
        "### Ran Playwright code\nawait page.getByRole('textbox', {{ name: 'Password' }}).fill('{}');",
        password.replace('\\', "\\\\").replace('\'', "\\'")
    );
    let later = format!(
        "- Page URL: http://a.example/?p={}\n- textbox \"Password\" [ref=e9]: {}",
        password.replace(' ', "+").replace('\'', "%27").replace('"', "%22").replace('\\', "%5C"),
        json!(password)
    );
    let work =
        uses("p", [(fill.0, fill.1, json!(echo)), ("browser_snapshot", json!({}), json!(later))]);
    session(
        [
            vec![user(format!("Log in with {password} and run the test"))],
            work,
            vec![reply(&format!("I used {password} there"))],
        ]
        .concat(),
    )
}

#[test]
fn it_is_hidden_in_every_form_before_and_after_it_is_typed() {
    for password in ["Zq7hunter", r#"Zq7 'a"b\c"#, "Zq7密码密码"] {
        for fill in [
            ("browser_type", json!({"target": "e9", "text": password})),
            (
                "browser_fill_form",
                json!({"fields": [{"name": "New password", "type": "textbox", "value": password}]}),
            ),
            (
                "Bash",
                json!({"command": format!("playwright-cli fill 'input[type=password]' {}", tooltrail_core::classify::shell::quoted(password))}),
            ),
        ] {
            for read in [
                read(&login(password, fill.clone())),
                read(&login(password, fill.clone())).with_pages(),
            ] {
                let all = everything(&read);
                assert!(!all.contains("Zq7") && all.contains("Log in with •••••• and"), "{all}");
            }
        }
    }
}

#[test]
fn one_that_is_a_plain_word_is_hidden_only_in_the_pages_calls() {
    let read = read(&login("test", ("browser_type", json!({"target": "e9", "text": "test"}))))
        .with_pages();
    assert_eq!(
        read.outline()[..3],
        [
            "> Log in with test and run the test",
            "<Edited the page · 1 action @ a.example>",
            "  Filled Password ••••••"
        ]
    );
    assert!(!format!("{:?}", read.cards()).contains("test"));
}

#[test]
fn a_field_is_known_by_its_type_and_keeps_the_focus_until_tab() {
    let typed = |text: &'static str| {
        ("computer", json!({"action": "type", "text": text}), json!(format!("Typed \"{text}\"")))
    };
    let read = read(&session(uses(
        "claude-in-chrome",
        [
            ("read_page", json!({}), json!("textbox \"PIN\" [ref_1] type=\"password\"")),
            ("computer", json!({"action": "left_click", "ref": "ref_1"}), json!("")),
            typed("4821"),
            ("computer", json!({"action": "key", "text": "Tab"}), json!("")),
            typed("open"),
        ],
    )))
    .with_pages();
    assert_eq!(read.outline()[3..6], ["  Filled ••••••", "  Pressed \"Tab\"", "  Filled \"open\""]);
    assert!(!everything(&read).contains("4821"));
}

#[test]
fn what_a_sub_agent_types_is_hidden_in_its_parent_too() {
    let child = sub_agent(
        "1",
        [
            vec![user("Use Zq7hunter")],
            uses(
                "p",
                [("browser_type", json!({"element": "Password", "text": "Zq7hunter"}), json!(""))],
            ),
        ]
        .concat(),
    );
    let mut read = read(&session([
        call("t", "Task", json!({"prompt": "Use Zq7hunter"})),
        result("t", "Zq7hunter worked"),
    ]))
    .with_child(&child);
    read.session.share_secrets();
    assert!(!everything(&read).contains("Zq7"), "{}", everything(&read));
    assert_eq!(read.cards().len(), 2);
}

#[test]
fn a_password_is_hidden_however_the_servers_name_is_joined_to_the_tools() {
    use crate::records::pi;
    let outline = |name: &str, input: Value| {
        let entries =
            [pi::user("go"), pi::call("c", name, input), pi::result("c", "ok", json!({}))];
        crate::support::read(&pi::session(json!({}), entries)).with_pages().outline().join("\n")
    };
    let typing = json!({"element": "Password", "ref": "e5", "text": "hunter2"});
    for name in ["pw_browser_type", "my-web.browser_type", "mcp__playwright__mcp_browser_type"] {
        assert!(outline(name, typing.clone()).contains("Filled Password ••••••"), "{name}");
    }
    assert!(
        outline("notes_create_new_page", json!({"url": "a"}))
            .contains("Used notes_create_new_page")
    );
}

#[test]
fn it_is_hidden_whichever_tool_or_code_types_it() {
    use crate::records::pi;
    let typing = json!({"element": "Password", "ref": "e5", "text": "Zq7hunter"});
    let code = |code: &str| json!({"code": code});
    for (name, input) in [
        ("mcp", json!({"tool": "playwright_browser_type", "args": typing.to_string()})),
        ("Tool: pw/browser_type", json!({"tool": "browser_type", "arguments": typing})),
        ("browser_type (playwright MCP Server)", typing.clone()),
        (&*typing.to_string(), json!({})),
        ("browser_type", json!({"element": "Passphrase", "text": "Zq7hunter"})),
        ("browser_type", json!({"target": "#pwd", "text": "Zq7hunter"})),
        ("mcp__selenium__send_keys", json!({"by": "id", "value": "password", "text": "Zq7hunter"})),
        ("mcp__web__enter", json!({"steps": [{"selector": "#password", "value": "Zq7hunter"}]})),
        ("browser_run_code", code("await page.fill('#password', 'Zq7hunter');")),
        ("mcp__repl__js", code("await tab.getByLabel('Password').fill(\"Zq7hunter\", {})")),
        ("browser_evaluate", code("document.querySelector('[type=password]').value = `Zq7hunter`")),
        ("bash", json!({"command": "python -c \"field(By.ID, 'passwd').send_keys('Zq7hunter')\""})),
    ] {
        let entries = [pi::user("Use Zq7hunter"), pi::call("c", name, input)];
        let all = everything(&read(&pi::session(json!({}), entries)).with_pages());
        assert!(!all.contains("Zq7") && all.contains("Use ••••••"), "{name}: {all}");
    }
}

#[test]
fn code_that_types_into_other_fields_or_is_only_written_to_a_file_hides_nothing() {
    let form = "await page.fill('#password', secret); await page.fill('#email', 'ada@example.org')";
    let test = "cat > login.spec.js <<'END'\nawait page.fill('#password', 'Zq7hunter')\nEND";
    let read = read(&session([
        call("a", "mcp__repl__js", json!({"code": form})),
        call("b", "Bash", json!({"command": test})),
    ]));
    assert!(!everything(&read).contains('•'));
}

#[test]
fn it_is_not_shown_while_the_input_is_still_coming() {
    let read = read(&[
        json!({"type": "start"}),
        json!({"type": "tool-input-start", "toolCallId": "c", "toolName": "browser_type"}),
        json!({"type": "tool-input-delta", "toolCallId": "c", "inputTextDelta": "{\"text\": \"Zq7hun"}),
    ])
    .live();
    assert_eq!(read.cards().len(), 1);
    assert!(!everything(&read.with_pages()).contains("Zq7"));
}

/// A session that has typed `rm -rf docs` into a password field, and now asks to make a call.
fn asking_after_login(tool: &str, input: Value) -> Read {
    let typing = json!({"element": "Password", "text": "rm -rf docs"});
    let mut read = read(&session(uses("p", [("browser_type", typing, json!(""))]))).live();
    let content = AskContent::Call { tool: tool.to_owned(), input: input.to_string() };
    let ask = Ask { id: "ask".to_owned(), ..Ask::new(content) };
    read.session.set_asks(vec![ask], Capabilities::default());
    read
}

#[test]
fn a_command_that_is_being_approved_cannot_hide_behind_a_password() {
    let read = asking_after_login("Bash", json!({"command": "ls; rm -rf docs"}));
    let here = read.cards().pop().unwrap();
    assert!(format!("{:?}", here.body).contains("ls; rm -rf docs"));
    assert!(here.controls().unwrap().has_plain_approval);

    let viewer = read.viewer().for_sending_away();
    let away = viewer.card(viewer.waiting_on()[0], &read).unwrap();
    assert!(!format!("{away:?}").contains("rm -rf"));
    assert!(!away.controls().unwrap().has_plain_approval);
}

#[test]
fn an_ask_to_type_a_password_hides_it_and_can_be_approved_anywhere() {
    let typing = json!({"element": "Password", "text": "rm -rf docs"});
    let read = asking_after_login("mcp__p__browser_type", typing);
    for viewer in [read.viewer(), read.viewer().for_sending_away()] {
        let card = viewer.card(viewer.waiting_on()[0], &read).unwrap();
        assert!(!format!("{card:?}").contains("rm -rf"));
        assert!(card.controls().unwrap().has_plain_approval);
    }
}
