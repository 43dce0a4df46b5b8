//! Prompts that wait for the agent's turn to end.

use serde_json::{Value, json};
use tooltrail_protocol::Command;

use crate::acp_agent::{Agent, records_in, selected};
use crate::support::{Home, reject};
use crate::{push_call, wait_for_queue, working_agent};

/// Ends the turn, and returns the id of the next one.
#[track_caller]
fn next_turn(agent: &mut Agent, turn: Value, expected_prompt: &str) -> Value {
    agent.send(json!({"id": turn, "result": {"stopReason": "cancelled"}}));
    let mut prompt = agent.next_call("session/prompt");
    assert_eq!(prompt["params"]["prompt"][0]["text"], expected_prompt);
    prompt["id"].take()
}

#[test]
fn a_follow_up_is_shown_as_queued_and_starts_the_turn_after_a_stop() {
    let home = Home::new();
    let (mut agent, surface, turn) = working_agent(&home);
    surface.prompt("One").unwrap();
    surface.prompt("Two").unwrap();
    wait_for_queue(&surface, &["One", "Two"]);
    surface.send(Command::Stop).unwrap();
    agent.next_call("session/cancel");
    let turn = next_turn(&mut agent, turn, "One");
    wait_for_queue(&surface, &["Two"]);
    next_turn(&mut agent, turn, "Two");
    wait_for_queue(&surface, &[]);
}

#[test]
fn a_reason_follows_its_rejection_and_is_queued_before_follow_ups() {
    let home = Home::new();
    let (mut agent, surface, turn) = working_agent(&home);
    surface.prompt("Later").unwrap();
    agent.ask_permission(0, push_call());
    surface.answer(&surface.waiting_ask(), reject("Not yet")).unwrap();
    assert_eq!(agent.next_result(0), selected("no"));
    agent.next_call("session/cancel");
    wait_for_queue(&surface, &["Not yet", "Later"]);
    let turn = next_turn(&mut agent, turn, "Not yet");
    next_turn(&mut agent, turn, "Later");
}

#[test]
fn a_prompt_that_the_agent_never_got_is_kept_in_the_session() {
    let home = Home::new();
    let (agent, surface, _) = working_agent(&home);
    surface.prompt("Then deploy").unwrap();
    let journal = agent.journal.clone();
    agent.end().unwrap();
    let last = records_in(&journal).pop().unwrap();
    assert_eq!(last["params"]["text"], "The agent did not get this prompt: Then deploy");
}
