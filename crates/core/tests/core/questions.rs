//! Questions and plans in the shapes of agents other than Claude Code.

use serde_json::{Value, json};
use tooltrail_core::ask::{Ask, AskContent, Capabilities};
use tooltrail_core::view::cards::CardBody;

use crate::records::{codex, pi};
use crate::support::read;

/// The first card's question, its chosen options, and its line of answers.
fn card(records: &[Value]) -> (String, Vec<String>, Option<String>) {
    let CardBody::Question { questions, answers } = read(records).cards().remove(0).body else {
        panic!("it is not a question")
    };
    let chosen = questions[0].choices.iter().filter(|choice| choice.chosen);
    (questions[0].text.clone(), chosen.map(|choice| choice.label.clone()).collect(), answers)
}

#[test]
fn a_single_question_has_its_result_for_the_answer() {
    let asking =
        pi::call("q", "ask_user", json!({"question": "Colour?", "choices": ["Red", "Blue"]}));
    let records =
        pi::session(json!({}), [pi::user("go"), asking, pi::result("q", "Blue", json!({}))]);
    assert_eq!(card(&records), ("Colour?".into(), vec!["Blue".into()], Some("Blue".into())));
}

#[test]
fn a_question_that_codex_did_not_wait_for_gets_its_answer_from_a_later_message() {
    let questions = json!({"questions": [{"title": "Colour?", "options": ["Red", "Blue"]}]});
    let mut work = vec![
        codex::call("q", "request_user_input_async", questions.clone()),
        codex::completed(
            "AgentMessage",
            crate::records::with(json!({"content": "Colour?\n- Red"}), questions),
        ),
        codex::output("q", "{\"accepted\":true}"),
    ];
    assert_eq!(card(&codex::session(work.clone())), ("Colour?".into(), vec![], None));

    let id = json!(["request_user_input_async", "q", 0]).to_string();
    let answers = json!([{"answer": "Red", "question": "Colour?", "questionItemId": id}]);
    let text = format!(
        "<send_user_message_question_reply>\n{answers}\n</send_user_message_question_reply>"
    );
    work.push(codex::event("user_message", json!({"message": text})));
    let records = codex::session(work);
    assert_eq!(card(&records), ("Colour?".into(), vec!["Red".into()], Some("Red".into())));
    assert_eq!(read(&records).outline()[2..], ["> Red", "(success)"]);
}

#[test]
fn a_plan_that_waits_for_approval_is_on_its_card_and_not_above_it_too() {
    let mut read = read(&codex::session([codex::completed("Plan", json!({"text": "1. Do it\n"}))]));
    let ask = Ask::new(AskContent::Plan { text: "1. Do it\n".to_owned(), file: None });
    read.session.set_asks(vec![ask], Capabilities::default());
    assert!(!read.outline().contains(&"1. Do it".to_owned()));
    let card = read.cards().remove(0);
    assert_eq!(card.head.title, "Plan");
    assert!(matches!(card.body, CardBody::Plan(plan) if plan.summary == "1. Do it"));

    read.session.set_asks(Vec::new(), Capabilities::default());
    read.check(&["> go", "1. Do it", "(success)"]);
}
