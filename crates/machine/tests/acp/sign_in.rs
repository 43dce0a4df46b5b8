//! Agents that ask their client to sign in.

use serde_json::{Value, json};
use tooltrail_machine::agents::acp::HostOptions;

use crate::acp_agent::{Agent, SESSION, records_in};
use crate::support::{Home, IDLE, Surface};
use crate::wait_for_queue;

fn one_method() -> Value {
    json!([{"id": "tui", "name": "Log in", "type": "terminal"}, {"id": "stored", "name": "Stored login"}])
}

fn two_methods() -> Value {
    json!([{"id": "web", "name": "Browser"}, {"id": "key", "name": "API key", "description": "Set KEY"}])
}

fn naming(method: &str) -> HostOptions {
    HostOptions { auth_method: Some(method.to_owned()), ..HostOptions::default() }
}

#[track_caller]
fn refuse(agent: &mut Agent, method: &str) {
    let request = agent.next_call(method);
    agent.send(json!({"id": request["id"], "error": {"code": -32000, "message": "No login"}}));
}

#[track_caller]
fn accept_sign_in(agent: &mut Agent, method: &str) {
    let request = agent.next_call("authenticate");
    assert_eq!(request["params"], json!({"methodId": method}));
    agent.send(json!({"id": request["id"], "result": {}}));
}

#[test]
fn the_only_method_or_the_named_one_is_sent_and_the_session_starts() {
    for (methods, options, expected) in
        [(one_method(), HostOptions::default(), "stored"), (two_methods(), naming("key"), "key")]
    {
        let home = Home::new();
        let surface = Surface::start(&home, SESSION);
        let mut agent = Agent::initialized(&home, methods, options);
        refuse(&mut agent, "session/new");
        accept_sign_in(&mut agent, expected);
        agent.give_session(&home);
        surface.wait_for_capabilities(IDLE);
    }
}

#[test]
fn without_a_method_to_send_the_user_is_told_what_to_do() {
    let choice = "Sign in with the agent's own command, or run it again with --auth and one of these: \
                  web (Browser), key (API key)";
    let no_choice = "Sign in with the agent's own command, and then run it again.";
    for (methods, options, advice) in [
        (two_methods(), HostOptions::default(), choice),
        (two_methods(), naming("typo"), choice),
        (json!([{"id": "tui", "name": "Log in", "type": "terminal"}]), naming("tui"), no_choice),
        (json!([]), HostOptions::default(), no_choice),
    ] {
        let home = Home::new();
        let mut agent = Agent::initialized(&home, methods, options);
        refuse(&mut agent, "session/new");
        let expected = format!("sh refused to start a session: No login. {advice}");
        assert_eq!(agent.end().unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_sign_in_that_fails_says_why() {
    let home = Home::new();
    let mut agent = Agent::initialized(&home, one_method(), HostOptions::default());
    refuse(&mut agent, "session/new");
    refuse(&mut agent, "authenticate");
    let error = agent.end().unwrap_err().to_string();
    assert!(error.starts_with("sh could not sign in: No login. Sign in with"), "{error}");
}

#[test]
fn a_prompt_that_needs_a_sign_in_is_sent_once_more() {
    let home = Home::new();
    let surface = Surface::start(&home, SESSION);
    let mut agent = Agent::initialized(&home, one_method(), HostOptions::default());
    agent.give_session(&home);
    surface.wait_for_capabilities(IDLE);
    surface.prompt("Go").unwrap();
    refuse(&mut agent, "session/prompt");
    wait_for_queue(&surface, &["Go"]);
    accept_sign_in(&mut agent, "stored");
    refuse(&mut agent, "session/prompt");

    let journal = agent.journal.clone();
    agent.end().unwrap();
    let last = records_in(&journal).pop().unwrap();
    assert_eq!(
        last["params"]["text"],
        "Sign in with the agent's own command, and then run it again."
    );
}
