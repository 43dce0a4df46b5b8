//! How taps and typed messages in a chat answer an ask.

use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::ask::{self, Answer, Ask, AskContent, Capabilities, Reply};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::cards::menu::{Form, Pick, TapOutcome, TypedReply};
use tooltrail_core::words::Words;

use crate::records::claude::{session, user};
use crate::support::read;

fn card_of(ask: Ask) -> Card {
    let mut read = read(&session([user("Go")])).live();
    read.session.set_asks(vec![Ask { id: "ask".to_owned(), ..ask }], Capabilities::default());
    read.cards().remove(0)
}

fn permission() -> Ask {
    Ask::new(ask::content_of_call(Tool::Command, "Bash", r#"{"command": "make"}"#))
}

fn plan() -> Card {
    card_of(Ask::new(AskContent::Plan { text: "Ship it.".to_owned(), file: None }))
}

fn questions(list: Value) -> Card {
    let input = json!({"questions": list}).to_string();
    card_of(Ask::new(ask::content_of_call(Tool::Ask, "AskUserQuestion", &input)))
}

fn colour() -> Value {
    json!({"question": "Colour?", "options": ["Red", "Blue"]})
}

fn toppings() -> Value {
    json!({"question": "Toppings?", "options": ["Ham", "Egg"], "multiSelect": true, "allowCustom": false})
}

fn picks(form: &Form, card: &Card) -> Vec<Pick> {
    form.chat_menu(card, Words::of(Lang::En)).into_iter().map(|item| item.pick).collect()
}

fn applied(reply: Option<&str>, answer: Option<Answer>) -> TapOutcome {
    TapOutcome::Applied { reply: reply.map(str::to_owned), answer }
}

fn chose(choices: &[usize]) -> Reply {
    Reply { choices: choices.to_vec(), text: String::new() }
}

#[test]
fn one_tap_answers_a_single_choice_and_several_choices_need_a_tap_to_send() {
    let card = questions(json!([colour(), toppings()]));
    let mut form = Form::default();
    assert_eq!(picks(&form, &card), [Pick::Toggle(0), Pick::Toggle(1), Pick::Skip]);
    assert_eq!(form.tap(Pick::Toggle(1), &card), applied(Some("Blue"), None));
    form.tap(Pick::Toggle(1), &card);
    form.tap(Pick::Toggle(0), &card);
    assert_eq!(picks(&form, &card), [Pick::Toggle(0), Pick::Toggle(1), Pick::Skip, Pick::Next]);
    let answer = Answer::Replies { replies: vec![chose(&[1]), chose(&[0, 1])] };
    assert_eq!(form.tap(Pick::Next, &card), applied(Some("Ham, Egg"), Some(answer)));
}

#[test]
fn a_second_tap_on_the_same_option_sends_nothing() {
    let card = questions(json!([colour()]));
    let mut form = Form::default();
    form.tap(Pick::Toggle(0), &card);
    assert_eq!(form.tap(Pick::Toggle(0), &card), TapOutcome::Repeated);
}

#[test]
fn skipping_drops_what_was_ticked() {
    let card = questions(json!([toppings()]));
    let mut form = Form::default();
    form.tap(Pick::Toggle(0), &card);
    let answer = Answer::Replies { replies: vec![chose(&[])] };
    assert_eq!(form.tap(Pick::Skip, &card), applied(None, Some(answer)));
}

#[test]
fn a_message_names_an_option_or_is_free_text() {
    let card = questions(json!([colour(), toppings()]));
    let mut form = Form::default();
    assert_eq!(form.interpret(" bLUE ", &card), Some(TypedReply::Pick(Pick::Toggle(1))));
    assert_eq!(form.interpret("yes", &card), Some(TypedReply::FreeText));
    assert_eq!(form.tap_with_text(" Teal ", &card), applied(Some("Teal"), None));
    assert_eq!(form.interpret("Olives", &card), Some(TypedReply::NeedsOption));
}

#[test]
fn only_a_bare_yes_approves() {
    let meaning = |text: &str, card: &Card| Form::default().interpret(text, card).unwrap();
    let approval = TypedReply::Pick(Pick::Answer(Answer::Approve { option: None }));
    let rejection = |reason: &str| TypedReply::Pick(Pick::Answer(Answer::rejection(reason)));
    let permission = card_of(permission());
    assert_eq!(meaning("Yes.", &permission), approval);
    assert_eq!(meaning("n", &permission), rejection(""));
    assert_eq!(meaning("No, use just", &permission), rejection("use just"));
    assert_eq!(meaning("yes, but later", &permission), TypedReply::NeedsYesOrNo);
    assert_eq!(meaning("y", &plan()), approval);
    assert_eq!(meaning("no", &plan()), rejection(""));
    assert_eq!(meaning("No tests yet", &plan()), rejection("No tests yet"));
    assert_eq!(meaning("yes, but later", &plan()), rejection("yes, but later"));
}

#[test]
fn a_typed_yes_or_no_never_picks_an_option_that_lasts() {
    let card = card_of(Ask {
        lacks_plain_approval: true,
        options: vec![ask::ApprovalOption::Named("Always allow".to_owned())],
        rejection_options: vec!["Always reject".to_owned()],
        ..permission()
    });
    let form = Form::default();
    let rejection = Pick::Answer(Answer::rejection(""));
    assert_eq!(form.interpret("yes", &card), Some(TypedReply::NeedsOption));
    assert_eq!(form.interpret("no", &card), Some(TypedReply::Pick(rejection.clone())));
    let declining: Vec<Pick> =
        picks(&form, &card).into_iter().filter(Pick::only_declines).collect();
    assert_eq!(declining, [rejection]);
}
