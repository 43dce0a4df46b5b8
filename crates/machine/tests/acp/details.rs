//! What the card of a request for permission shows.

use std::fs;

use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::session::Session;
use tooltrail_core::view::Viewer;
use tooltrail_core::view::cards::CardBody;
use tooltrail_protocol::{Ask, Capabilities, Refusal};

use crate::acp_agent::Agent;
use crate::support::{APPROVE, Home, reject};
use crate::{push_call, working_agent};

const KINDS: [&str; 11] = [
    "read",
    "edit",
    "delete",
    "move",
    "search",
    "execute",
    "think",
    "fetch",
    "switch_mode",
    "other",
    "of_a_later_version",
];

fn text(text: &str) -> Value {
    json!({"type": "content", "content": {"type": "text", "text": text}})
}

fn diff() -> Value {
    json!({"type": "diff", "path": "/w/c.txt", "oldText": "old words\n", "newText": "new words\n"})
}

/// The body and the details of the card that has the ask's controls.
fn shown(agent: &Agent, ask: &Ask) -> String {
    let journal = fs::read(&agent.journal).unwrap();
    let mut session = Session::default();
    session.feeds_mut()[0].feed(&journal);
    session.set_asks(vec![ask.clone()], Capabilities::NONE);
    let id = session.asks.waiting().next().expect("the ask waits").card;
    let viewer = Viewer::new(&session, Lang::En, true);
    let card = viewer.card(viewer.call(id).unwrap(), &journal).unwrap();
    assert!(card.controls().is_some());
    let mut lines = card.footer.unwrap().details;
    match card.body {
        CardBody::Command { command, .. } => lines.push(command),
        CardBody::Plan(plan) => lines.push(plan.summary),
        CardBody::Diff(files) => {
            for file in files {
                lines.push(file.path);
                lines.extend(file.hunks.into_iter().flatten().map(|line| line.text));
            }
        }
        _ => {}
    }
    lines.join("\n")
}

#[track_caller]
fn assert_shows_all(agent: &Agent, ask: &Ask, case: &str) {
    let shown = shown(agent, ask);
    for part in [
        "Tidy up",
        "/w/a.txt",
        "/w/b.txt:7",
        "For good.",
        "No way back.",
        "c.txt",
        "old words",
        "new words",
        "depth: 3",
    ] {
        assert!(shown.contains(part), "{case} lacks `{part}` in:\n{shown}");
    }
}

fn whole_call(id: &str, kind: &str) -> Value {
    json!({
        "toolCallId": id, "kind": kind, "title": "Tidy up", "rawInput": {"depth": 3},
        "locations": [{"path": "/w/a.txt"}, {"path": "/w/b.txt", "line": 7}],
        "content": [text("For good."), diff(), text("No way back.")],
    })
}

#[test]
fn every_kind_of_call_shows_all_that_its_request_or_an_earlier_update_holds() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    for kind in KINDS {
        for name in [None, Some("tidy_files"), Some("Write"), Some("AskUserQuestion")] {
            for is_told_earlier in [false, true] {
                let id = format!("{kind}, {name:?}, {is_told_earlier}");
                let mut call = whole_call(&id, kind);
                call["name"] = name.into();
                if is_told_earlier {
                    agent.update_call(call);
                    call = json!({"toolCallId": id});
                }
                agent.ask_permission(0, call);
                let ask = surface.waiting_ask();
                assert_shows_all(&agent, &ask, &id);
                surface.answer(&ask, APPROVE).unwrap();
                agent.next_result(0);
            }
        }
    }
}

#[test]
fn what_the_card_shows_is_not_repeated_in_the_note() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    for call in [
        json!({"toolCallId": "a", "kind": "execute", "title": "make", "content": [text("Build")],
               "rawInput": {"command": "make", "description": "Build"}}),
        json!({"toolCallId": "b", "kind": "edit", "content": [diff()],
               "locations": [{"path": "/w/c.txt"}]}),
    ] {
        agent.ask_permission(0, call);
        let ask = surface.waiting_ask();
        assert_eq!(ask.note, None);
        surface.answer(&ask, APPROVE).unwrap();
        agent.next_result(0);
    }
}

#[test]
fn a_sub_agents_request_shows_all_on_a_card_of_its_own() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    let options = json!([{"optionId": "yes", "name": "Yes", "kind": "allow_once"}]);
    let params =
        json!({"sessionId": "child", "toolCall": whole_call("c", "edit"), "options": options});
    agent.request(0, "session/request_permission", params);
    assert_shows_all(&agent, &surface.waiting_ask(), "a sub-agent's edit");
}

#[test]
fn a_request_that_uses_the_id_of_a_rejected_call_can_be_answered() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    agent.ask_permission(0, push_call());
    surface.answer(&surface.waiting_ask(), reject("")).unwrap();
    agent.next_result(0);
    agent.ask_permission(1, whole_call("c1", "edit"));
    assert_shows_all(&agent, &surface.waiting_ask(), "the second request");
}

#[test]
fn a_call_that_changes_while_it_waits_is_asked_again() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    agent.ask_permission(
        0,
        json!({"toolCallId": "c", "kind": "delete", "locations": [{"path": "/w/a"}]}),
    );
    let first = surface.waiting_ask();
    agent.update_call(json!({"toolCallId": "c", "locations": [{"path": "/w/thesis"}]}));
    surface.wait_until_withdrawn(&first);
    assert_eq!(surface.answer(&first, APPROVE), Err(Refusal::AskClosed));
    assert_eq!(surface.waiting_ask().note.as_deref(), Some("/w/thesis"));
}
