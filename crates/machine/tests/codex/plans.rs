//! A plan's offer, and what withdraws it.

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use tooltrail_protocol::{Ask, AskContent};

use crate::daemon::{Daemon, thread};
use crate::setup::{TOP, catch_up, prompt_item, text_input};
use crate::support::{APPROVE, Home, IDLE, Surface, reject};

fn transcript(home: &Home) -> PathBuf {
    home.environment.home.join("rollout.jsonl")
}

/// A daemon whose thread has ended its last turn with a plan.
fn planned(home: &Home) -> Daemon {
    let mut planning = thread(TOP, "idle");
    planning["path"] = json!(transcript(home));
    fs::write(transcript(home), "").unwrap();
    let daemon = Daemon::start(home, &[planning]);
    daemon.state().items = vec![
        json!({"type": "agentMessage", "text": "Here."}),
        json!({"type": "plan", "text": "# Fix"}),
    ];
    daemon
}

#[test]
fn a_plan_is_sent_back_and_then_approved() {
    let home = Home::new();
    let daemon = planned(&home);
    let surface = Surface::start(&home, TOP);
    let ask = surface.waiting_ask();
    assert_eq!(ask.content, AskContent::Plan { text: "# Fix".into(), file: None });
    surface.answer(&ask, reject("Add tests")).unwrap();
    let refined = daemon.next_call("turn/start");
    assert_eq!(refined["input"], text_input("Add tests"));
    assert!(refined.get("collaborationMode").is_none());

    daemon.set_status(TOP, "active");
    daemon.set_status(TOP, "idle");
    surface.answer(&surface.waiting_ask(), APPROVE).unwrap();
    let approved = daemon.next_call("turn/start");
    let mode = json!({"mode": "default", "settings": {"model": "gpt", "reasoning_effort": "high"}});
    assert_eq!(approved["input"], text_input("Implement the plan."));
    assert_eq!(approved["collaborationMode"], mode);
}

#[test]
fn a_plan_that_codex_does_not_start_on_is_offered_again() {
    let home = Home::new();
    let daemon = planned(&home);
    daemon.state().refused_method = Some("turn/start");
    let surface = Surface::start(&home, TOP);
    let first = surface.waiting_ask();
    surface.answer(&first, APPROVE).unwrap();
    assert_ne!(surface.waiting_ask().id, first.id);
}

#[test]
fn a_plan_is_withdrawn_when_its_thread_leaves_plan_mode() {
    let home = Home::new();
    let daemon = planned(&home);
    let surface = Surface::start(&home, TOP);
    let ask = surface.waiting_ask();
    daemon.state().has_left_plan_mode = true;
    fs::write(transcript(&home), "{}\n").unwrap();
    surface.wait_until_withdrawn(&ask);
    assert_eq!(daemon.count_of("thread/resume"), daemon.count_of("thread/unsubscribe"));
}

#[test]
fn a_plan_is_not_offered_once_its_thread_has_left_plan_mode() {
    let home = Home::new();
    let daemon = planned(&home);
    daemon.state().has_left_plan_mode = true;
    let surface = Surface::start(&home, TOP);
    surface.wait_for_capabilities(IDLE);
    catch_up(&daemon, &surface);
    assert!(!surface.asks().iter().any(Ask::is_waiting));
}

#[test]
fn a_plan_is_withdrawn_when_a_new_thread_takes_it_up() {
    for prompt in ["Read the plan at /a/approved-plan.md", "Implement this:\n\n# Fix"] {
        let home = Home::new();
        let daemon = planned(&home);
        let surface = Surface::start(&home, TOP);
        let ask = surface.waiting_ask();
        daemon.state().threads.insert("new".to_owned(), thread("new", "active"));
        daemon.set_status("new", "active");
        daemon.send_item("new", prompt_item("Something else"));
        catch_up(&daemon, &surface);
        assert_eq!(surface.waiting_ask().id, ask.id);
        daemon.send_item("new", prompt_item(prompt));
        surface.wait_until_withdrawn(&ask);
    }
}
