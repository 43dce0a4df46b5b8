//! Answers, follow-ups and stopping. Each must reach the agent.

use insta::assert_snapshot;
use serde_json::json;
use tooltrail_core::form::FormRequest;
use tooltrail_core::json::Document;
use tooltrail_protocol::{
    Answer, Ask, AskContent, Capabilities, Millis, Question, QuestionOption, Reply,
};
use tooltrail_service::UserCommand;

use super::harness::View;
use super::records::{Records, cart};

fn asked(content: AskContent) -> (View, String) {
    let mut view = View::with_sessions(&[("tidy", Records::in_folder("/shop").prompt("Tidy up"))]);
    // No time is shown for a wait that has not begun, which keeps the clock out of the snapshots.
    let id = view.agent.offer("tidy", Ask { since: Some(Millis::MAX), ..Ask::new(content) });
    view.see("1–9 answer").see("Needs you");
    (view, id)
}

fn permission(command: &str) -> AskContent {
    AskContent::Call { tool: "Bash".into(), input: json!({"command": command}).to_string() }
}

fn question(text: &str, labels: [&str; 2], max_choices: usize) -> Question {
    let options = labels.map(|label| QuestionOption { label: label.into(), description: None });
    Question {
        text: text.into(),
        options: options.into(),
        min_choices: 1,
        max_choices,
        allows_text: true,
        rules: None,
    }
}

#[track_caller]
fn assert_answered(view: &mut View, ask_id: &str, expected: Answer) {
    let UserCommand::Answer(ask, answer) = view.command() else { panic!("expected an answer") };
    assert_eq!((ask.id.as_str(), answer), (ask_id, expected));
}

#[test]
fn a_digit_approves() {
    let (mut view, id) = asked(permission("rm -r dist"));
    assert_snapshot!("approval", view.resize(120, 18).snapshot());
    view.wait_until("no menu", |view| !view.press("1").shows("Reject with a reason"));
    assert_answered(&mut view, &id, Answer::Approve { option: None });
}

#[test]
fn a_rejection_has_the_typed_reason() {
    let (mut view, id) = asked(permission("rm -r dist"));
    view.click_until_shown("Reject with a reason", "Type your answer").press("Not yet\n");
    assert_answered(&mut view, &id, Answer::rejection("Not yet"));
}

#[test]
fn questions_are_answered_one_after_another() {
    let questions = vec![
        question("Which colours?", ["Red", "Blue"], 2),
        question("Which size?", ["Small", "Large"], 1),
    ];
    let (mut view, id) = asked(AskContent::Questions(questions));
    view.press_until_shown("2", "● Blue").press("3and gre");
    assert_snapshot!("question", view.snapshot());
    view.press("en\n").click("Next").see("Small").press_until_shown("1", "● Small").click("Send");
    let replies = vec![
        Reply { choices: vec![1], text: "and green".into() },
        Reply { choices: vec![0], text: String::new() },
    ];
    assert_answered(&mut view, &id, Answer::Replies { replies });
}

#[test]
fn a_second_press_of_skip_does_not_skip_the_next_question() {
    let questions = vec![
        question("Which colour?", ["Red", "Blue"], 1),
        question("Which size?", ["Small", "Large"], 1),
    ];
    let (mut view, id) = asked(AskContent::Questions(questions));
    view.press_until_shown("1", "● Red").press("44");
    view.see("Small").press_until_shown("2", "● Large").click("Send");
    let replies = vec![Reply::default(), Reply { choices: vec![1], text: String::new() }];
    assert_answered(&mut view, &id, Answer::Replies { replies });
}

#[test]
fn a_reply_that_does_not_fit_its_field_is_kept_and_explained() {
    let form = json!({"requestedSchema": {"properties": {"Age": {"type": "integer"}}}}).to_string();
    let questions = FormRequest::read(Document::parse(&form).root()).questions();
    let (mut view, id) = asked(AskContent::Questions(questions));
    view.wait_until("the prompt", |view| view.click("Type your answer").footer().contains('›'));
    view.press("ten\n").see("Type your answer · ten ✗ Enter a whole number.").click("Send");
    assert!(view.footer().contains("Question 1 (Age): Enter a whole number."), "{}", view.footer());
    assert!(view.agent.withdraw(&id), "the ask is still open");
}

#[test]
fn a_reason_for_an_ask_that_has_closed_does_not_reach_the_next() {
    let (mut view, first) = asked(permission("rm -r dist"));
    view.press_until_shown("3", "Type your answer");
    view.agent.withdraw(&first);
    let second = view.agent.offer("tidy", Ask::new(permission("rm -r build")));
    view.see("rm -r build").press("No\n");
    assert!(view.footer().contains("no longer"), "{}", view.footer());
    assert!(view.agent.withdraw(&second), "the second ask is still open");
}

#[test]
fn a_digit_asks_which_of_two_asks_is_meant() {
    let (mut view, _) = asked(permission("rm -r dist"));
    view.agent.offer("tidy", Ask::new(permission("rm -r build")));
    view.resize(120, 40).see("rm -r build").press("1").see("Move to the ask that you mean.");
}

fn taking_commands() -> View {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.agent.set_capabilities("cart", Capabilities { prompt: true, stop: true });
    view.see("i reply");
    view
}

#[test]
fn a_follow_up_that_is_refused_can_be_sent_again() {
    let mut view = taking_commands();
    let UserCommand::Prompt { text, receipt, .. } = view.press("iGo on\n").command() else {
        panic!("expected a prompt")
    };
    assert_eq!(text, "Go on");
    view.see("Sending");
    receipt.send(false);
    assert!(view.see_no("Sending").press("i").footer().ends_with("› Go on"));
}

#[test]
fn a_turn_can_be_stopped() {
    assert!(matches!(taking_commands().press("X").command(), UserCommand::Stop { .. }));
}
