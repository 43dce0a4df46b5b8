//! Each kind of option in a request for permission.

use serde_json::{Value, json};
use tooltrail_protocol::{Answer, ApprovalOption, Refusal};

use crate::acp_agent::{records_in, selected};
use crate::support::{APPROVE, Home, reject};
use crate::{cancelled, push_call, working_agent};

/// Each option is its label, which is also its id, and its kind.
fn options(given: &[(&str, &str)]) -> Value {
    given.iter().map(|(name, kind)| json!({"optionId": name, "name": name, "kind": kind})).collect()
}

fn approve_with(index: usize) -> Answer {
    Answer::Approve { option: Some(index) }
}

fn reject_with(index: usize) -> Answer {
    Answer::Reject { reason: String::new(), option: Some(index) }
}

#[test]
fn every_option_has_its_own_answer_and_says_how_long_it_lasts() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    let options = options(&[
        ("Sure", "allow_always"),
        ("Nope", "reject_always"),
        ("Yes", "allow_once"),
        ("No", "reject_once"),
        ("Yes, sandboxed", "allow_once"),
        ("No, and explain", "reject_once"),
        ("Always allow git", "allow_always"),
        ("Today", "allow_for_a_day"),
        ("Ask a colleague", "delegate"),
    ]);
    for (answer, option) in [
        (APPROVE, "Yes"),
        (reject(""), "No"),
        (approve_with(0), "Sure"),
        (approve_with(1), "Yes, sandboxed"),
        (approve_with(2), "Always allow git"),
        (approve_with(3), "Today"),
        (reject_with(0), "Nope"),
        (reject_with(1), "No, and explain"),
    ] {
        agent.ask_with_options(0, push_call(), options.clone());
        let ask = surface.waiting_ask();
        assert_eq!(ask.labels, Some(["No".into(), "Yes".into()]));
        let approvals =
            ["Sure (always)", "Yes, sandboxed", "Always allow git", "Today (allow_for_a_day)"];
        assert_eq!(ask.options, approvals.map(|label| ApprovalOption::Named(label.into())));
        assert_eq!(ask.rejection_options, ["Nope (always)", "No, and explain"]);
        surface.answer(&ask, answer).unwrap();
        assert_eq!(agent.next_result(0), selected(option));
    }
}

#[test]
fn a_plain_answer_never_selects_an_option_that_is_for_always() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    let options = options(&[("OK", "allow_always"), ("No", "reject_always")]);
    for call in
        [push_call(), json!({"toolCallId": "p", "kind": "switch_mode", "rawInput": {"plan": "Go"}})]
    {
        agent.ask_with_options(0, call, options.clone());
        let ask = surface.waiting_ask();
        assert!(ask.lacks_plain_approval);
        assert_eq!(ask.labels, None);
        assert_eq!(surface.answer(&ask, APPROVE), Err(Refusal::AskClosed));
        surface.answer(&ask, reject("")).unwrap();
        assert_eq!(agent.next_result(0), cancelled());
    }
}

#[test]
fn a_request_that_can_only_be_rejected_is_still_shown() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    agent.ask_with_options(0, push_call(), options(&[("Skip it", "reject_once")]));
    let ask = surface.waiting_ask();
    assert!(ask.lacks_plain_approval && ask.options.is_empty());
    surface.answer(&ask, reject("")).unwrap();
    assert_eq!(agent.next_result(0), selected("Skip it"));
}

#[test]
fn the_only_approval_keeps_its_label_when_nothing_rejects() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    agent.ask_with_options(0, push_call(), options(&[("Push with force", "allow_once")]));
    assert_eq!(surface.waiting_ask().labels, Some(["Reject".into(), "Push with force".into()]));
}

#[test]
fn the_journal_tells_a_rejection_from_a_stop_and_names_a_forms_call() {
    let home = Home::new();
    let (mut agent, surface, _) = working_agent(&home);
    agent.ask_with_options(0, push_call(), options(&[("OK", "allow_always")]));
    surface.answer(&surface.waiting_ask(), reject("")).unwrap();
    assert_eq!(agent.next_message(), json!({"jsonrpc": "2.0", "id": 0, "result": cancelled()}));

    agent.request(1, "elicitation/create", json!({"message": "Send it?"}));
    let form = surface.waiting_ask();
    surface.answer(&form, APPROVE).unwrap();
    agent.next_result(1);

    let records = records_in(&agent.journal);
    let responses =
        records.iter().filter(|record| record["id"].is_number() && record["result"].is_object());
    let remarks: Vec<&Value> = responses.map(|record| &record["tooltrail"]).collect();
    let of_form = json!({"rejected": false, "call": form.call.unwrap()});
    assert_eq!(remarks, [&json!({"rejected": true}), &of_form]);
}
