//! How asks and queued follow-ups look while they wait.

use serde_json::{Value, json};
use tooltrail_protocol::{Answer, ApprovalOption, Ask, AskContent, Capabilities};
use tooltrail_runtime::clock;
use tooltrail_service::UserCommand;

use super::harness::View;
use super::records::{Records, cart};

/// A session whose only call is open, and an ask about that call.
fn open_call(tool: &str, input: Value) -> (View, Ask) {
    let content = AskContent::Call { tool: tool.into(), input: input.to_string() };
    let records = Records::in_folder("/shop").prompt("Tidy up").call("a", tool, input);
    (View::with_sessions(&[("tidy", records)]), Ask { call: Some("a".into()), ..Ask::new(content) })
}

#[test]
fn a_call_says_how_long_it_has_waited() {
    let (mut view, ask) = open_call("Bash", json!({"command": "make"}));
    let two_hours_ago = clock::now() - 2 * 3_600_000;
    view.agent.offer("tidy", Ask { since: Some(two_hours_ago), ..ask });
    view.see("Waiting to run a command · 2h").see("! Waiting for you · 2h");
    assert!(!view.see("Tidy up · waiting 2h").shows("Running"));
}

#[test]
fn the_keys_keep_their_meaning_when_there_is_no_plain_approval() {
    let (mut view, ask) = open_call("Bash", json!({"command": "make"}));
    let options = vec![ApprovalOption::Always("make".into())];
    view.agent.offer("tidy", Ask { lacks_plain_approval: true, options, ..ask });
    view.see("2 Reject").see("3 Reject with a reason").see("4 Always allow make");
    assert!(!view.shows("Approve"));
    view.wait_until("no menu", |view| !view.press("14").shows("Reject with a reason"));
    let UserCommand::Answer(_, answer) = view.command() else { panic!("expected an answer") };
    assert_eq!(answer, Answer::Approve { option: Some(0) });
}

#[test]
fn the_footer_says_when_an_ask_begins_above_the_screen() {
    let command: String = (1..=3000).map(|number| format!("echo {number}.\n")).collect();
    let (mut view, ask) = open_call("Bash", json!({"command": command}));
    view.agent.offer("tidy", ask);
    view.see("echo 3000.").see("This ask begins further up");
    view.press("g").see("$ echo 1.").press("1").see("No ask is on screen.");
}

#[test]
fn a_long_path_that_is_being_approved_is_not_cut() {
    let path = format!("/first/{}last.txt", "folder/".repeat(20));
    let (mut view, ask) = open_call("Write", json!({"file_path": path, "content": "one"}));
    view.agent.offer("tidy", ask);
    assert!(view.see("1 Approve").shows("╰─ /first/folder/"));
}

#[test]
fn queued_follow_ups_are_shown_until_the_agent_has_read_them() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.agent.set_capabilities("cart", Capabilities { prompt: true, stop: true });
    view.agent.set_queue("cart", vec!["Then lint".into(), "Then push".into()]);
    view.see("› Then lint").see("› Then push").see("Stop ends this turn and sends them next.");
    view.agent.set_queue("cart", Vec::new());
    assert!(!view.see_no("Then lint").shows("Queued"));
}
