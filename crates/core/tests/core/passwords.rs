//! What is typed into a password field is shown nowhere.

use serde_json::{Value, json};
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
