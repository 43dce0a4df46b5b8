//! What the chat is shown of an ask, and what it is offered.

use std::sync::Arc;

use serde_json::{Value, json};
use tooltrail_core::state::Status;
use tooltrail_protocol::{
    ApprovalOption, Ask, AskContent, AskStage, Capabilities, FieldRules, Question, Reply,
    SessionKey, TextFormat,
};
use tooltrail_runtime::clock;
use tooltrail_service::{Backend as _, PendingAsks};

use super::fixture::Fixture;
use super::running_fixture::question;
use super::support::{SECRET, SESSION, last_reply, prompt, wait_until};
use crate::asks::Reaction;
use crate::markup::{MAX_ENTITIES, MAX_UNITS};
use crate::outbound::message::OutgoingMessage;

fn call(tool: &str, input: Value) -> Ask {
    Ask::new(AskContent::Call { tool: tool.to_owned(), input: input.to_string() })
}

fn make() -> Ask {
    call("Bash", json!({"command": "make"}))
}

fn plan(text: &str) -> Ask {
    Ask::new(AskContent::Plan { text: text.to_owned(), file: None })
}

fn with_option(label: &str, ask: Ask) -> Ask {
    let options = vec![ApprovalOption::Named(label.to_owned())];
    Ask { options, rejection_options: vec!["Never".to_owned()], ..ask }
}

/// A session that has waited on `ask` since second 0.
fn waiting_on(ask: Ask) -> (Fixture, PendingAsks) {
    let mut fixture = Fixture::new();
    fixture.start_turn(&prompt("Go", clock::now()));
    let agent = fixture.memory.machine.add_publisher(Arc::new(|| {}));
    agent.offer(SESSION, ask);
    wait_until(|| {
        fixture.update_at_second(0);
        fixture.tracker.asks_of(SESSION).unwrap().is_any_waiting()
    });
    (fixture, agent)
}

fn labels(messages: &[OutgoingMessage]) -> Vec<&str> {
    let rows = messages.iter().flat_map(|message| &message.button_rows);
    rows.flatten().map(|button| button.label.as_str()).collect()
}

fn text(messages: &[OutgoingMessage]) -> String {
    messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn reaction_to(typed: &str, fixture: &mut Fixture) -> Reaction {
    fixture.tracker.open_asks()[0].1.reply(typed, fixture.chat.words)
}

fn is_sent_to_agent(typed: &str, fixture: &mut Fixture) -> bool {
    matches!(reaction_to(typed, fixture), Reaction::Send(..))
}

#[test]
fn an_ask_with_any_part_masked_or_cut_can_only_be_declined() {
    for hidden in [SECRET.to_owned(), "word ".repeat(3000)] {
        let write = |path: &str, content: &str| {
            call("Write", json!({"file_path": path, "content": content}))
        };
        let asked = |question: Question| Ask::new(AskContent::Questions(vec![question]));
        let mut described = question("Which?");
        described.options[0].description = Some(hidden.clone());
        for (ask, only_button) in [
            (call("Bash", json!({"command": format!("echo {hidden}")})), "Reject"),
            (call("Bash", json!({"command": "make", "env": hidden})), "Reject"),
            (write("/shop/a", &hidden), "Reject"),
            (write(&format!("/shop/{hidden}"), "a"), "Reject"),
            (
                call(
                    "Edit",
                    json!({"file_path": "/shop/a", "old_string": hidden, "new_string": "b"}),
                ),
                "Reject",
            ),
            (call("mcp__db__query", json!({"sql": hidden})), "Reject"),
            (call(&hidden, json!({})), "Reject"),
            (Ask { note: Some(hidden.clone()), ..make() }, "Reject"),
            (Ask { labels: Some(["Reject".to_owned(), hidden.clone()]), ..make() }, "Reject"),
            (with_option(&hidden, make()), "Reject"),
            (plan(&hidden), "Stay"),
            (asked(question(&hidden)), "Skip"),
            (asked(described), "Skip"),
        ] {
            let ask = if ask.options.is_empty() { with_option("Always", ask) } else { ask };
            let (mut fixture, _agent) = waiting_on(ask);
            let messages = fixture.messages_at_second(20);
            let text = text(&messages);
            assert_eq!(labels(&messages), [only_button], "{text}");
            assert!(text.contains("open tooltrail's page"), "{text}");
            assert!(!text.contains(&SECRET[4..12]), "{text}");
            assert!(messages.iter().all(|message| message.text.units() <= MAX_UNITS));
            assert!(!is_sent_to_agent("yes", &mut fixture), "{text}");
            assert!(!is_sent_to_agent("Red", &mut fixture) || only_button == "Stay", "{text}");
        }
    }
}

#[test]
fn an_ask_shows_its_removed_lines_its_details_its_long_labels_and_its_project() {
    let edit = json!({"file_path": "/shop/a", "old_string": "old", "new_string": "new", "replace_all": true});
    let label = "Always allow every edit under the folder /shop";
    let ask = Ask { note: Some("Outside the sandbox".to_owned()), ..call("Edit", edit) };
    let messages = waiting_on(with_option(label, ask)).0.messages_at_second(20);
    let expected = [
        "🔐 Permission request — Edit",
        "-old",
        "+new",
        "path: a",
        "Outside the sandbox",
        "replace_all: true",
        &format!("▸ {label}"),
        "shop · Go",
    ];
    assert_eq!(text(&messages), expected.join("\n"));
    assert_eq!(labels(&messages), ["Approve", "Reject", label, "Never"]);
}

#[test]
fn a_patch_that_deletes_a_file_says_so() {
    let patch = "*** Begin Patch\n*** Delete File: old.rs\n*** End Patch";
    let messages =
        waiting_on(call("apply_patch", json!({"input": patch}))).0.messages_at_second(20);
    assert!(text(&messages).to_lowercase().contains("delet"), "{}", text(&messages));
}

#[test]
fn a_plan_with_hundreds_of_styles_is_shown_whole() {
    let messages = waiting_on(plan(&"`a` **b** ".repeat(300))).0.messages_at_second(20);
    assert_eq!(labels(&messages), ["Execute", "Stay", "Refine"]);
    assert_eq!(text(&messages).matches("a b").count(), 300);
    assert!(messages.iter().all(|message| message.text.entities() <= MAX_ENTITIES));
}

#[test]
fn a_question_with_too_many_options_keeps_the_button_that_skips_it() {
    let mut many = question("Which?");
    many.options = vec![many.options[0].clone(); 200];
    let messages = waiting_on(Ask::new(AskContent::Questions(vec![many]))).0.messages_at_second(20);
    assert_eq!(labels(&messages).len(), 90);
    assert_eq!(labels(&messages).last(), Some(&"Skip"));
}

#[test]
fn an_ask_that_is_only_observed_says_where_to_answer() {
    let messages = waiting_on(Ask { stage: AskStage::Observed, ..make() }).0.messages_at_second(20);
    assert!(labels(&messages).is_empty());
    assert!(text(&messages).contains("Answer it in the agent's own terminal or editor."));
}

#[test]
fn an_ask_whose_text_telegram_refuses_comes_without_it_and_can_only_be_rejected() {
    let (mut fixture, _agent) = waiting_on(make());
    let key = fixture.messages_at_second(20).remove(0).key.unwrap();
    fixture.tracker.note_refused_ask(&key);
    let messages = fixture.messages_at_second(21);
    assert!(text(&messages).starts_with("⏳ Telegram would not take the text"));
    assert_eq!(labels(&messages), ["Reject"]);
    assert!(!is_sent_to_agent("yes", &mut fixture));
}

#[test]
fn an_ask_goes_first_even_when_the_outbox_is_full() {
    let (mut fixture, _agent) = waiting_on(make());
    while !fixture.chat.outbox.is_full() {
        fixture.chat.say("Filler", None);
    }
    assert!(fixture.texts_at_second(20)[0].starts_with("🔐"));
}

#[test]
fn a_refused_answer_says_why_and_the_questions_are_asked_again() {
    let questions = vec![question("Walls?"), question("Doors?")];
    let (mut fixture, _agent) = waiting_on(Ask::new(AskContent::Questions(questions)));
    fixture.messages_at_second(20);
    assert!(!is_sent_to_agent("Red", &mut fixture));
    fixture.messages_at_second(21);
    let Reaction::Send(_, sent) = reaction_to("Red", &mut fixture) else {
        panic!("the last reply sends the answer");
    };
    assert!(!is_sent_to_agent("Blue", &mut fixture), "one answer is on its way");

    sent.note_refusal("It does not fit.");
    let messages = fixture.messages_at_second(22);
    assert!(text(&messages).contains("It does not fit.\nThis is asked again below."));
    assert!(text(&messages).contains("❓ Walls?"));
    assert_eq!(labels(&messages), ["Red", "Blue", "Skip"]);
}

#[test]
fn a_field_says_what_it_takes_and_stays_open_after_a_reply_that_does_not_fit() {
    let rules = FieldRules {
        is_required: true,
        default: Reply { choices: Vec::new(), text: "2".to_owned() },
        format: Some(TextFormat::Integer),
        maximum: Some("9".to_owned()),
        ..FieldRules::default()
    };
    let field = Question { options: Vec::new(), rules: Some(rules), ..question("Copies") };
    let (mut fixture, _agent) =
        waiting_on(Ask { is_form: true, ..Ask::new(AskContent::Questions(vec![field])) });
    let messages = fixture.messages_at_second(20);
    assert!(text(&messages).contains("It must be at most 9.\nDefault: 2"), "{}", text(&messages));
    assert_eq!(labels(&messages), ["Send", "Reject"]);

    let Reaction::Misfit(problem) = reaction_to("12", &mut fixture) else {
        panic!("12 is too many")
    };
    assert_eq!(problem, "Question 1 (Copies): It must be at most 9.");
    assert!(is_sent_to_agent("3", &mut fixture));
}

#[test]
fn a_plan_that_is_also_the_last_reply_is_sent_once() {
    const PLAN: &str = "Round once.";
    for is_reply_first in [true, false] {
        let mut fixture = Fixture::new();
        fixture.chat.change_state(|state| state.set_all_followed(true));
        let agent = fixture.memory.machine.add_publisher(Arc::new(|| {}));
        agent.set_capabilities(SESSION, Capabilities { prompt: true, stop: false });
        fixture.start_turn(&prompt("Go", clock::now()));
        let session = fixture.memory.backend.open(&SessionKey::parse(SESSION)).unwrap();
        wait_until(|| session.read(|session| session.session().asks.capabilities.prompt));

        fixture.end_turn(&last_reply(PLAN, clock::now()));
        let mut texts = if is_reply_first { fixture.texts_at_second(0) } else { Vec::new() };
        agent.offer(SESSION, plan(PLAN));
        fixture.wait_for_status(Status::Blocked);
        wait_until(|| {
            texts.extend(fixture.texts_at_second(1));
            fixture.tracker.asks_of(SESSION).unwrap().is_any_waiting()
        });
        texts.extend(fixture.texts_at_second(30));
        texts.retain(|text| text.contains(PLAN));
        assert_eq!(texts, ["❓ Plan ready for review\nRound once.\nshop · Go"]);
    }
}

#[test]
fn a_secret_that_was_masked_in_one_ask_is_masked_in_a_later_one() {
    let messages_for = |command: &str| {
        waiting_on(call("Bash", json!({"command": command}))).0.messages_at_second(20)
    };
    assert!(text(&messages_for("export DB_PASSWORD=Vb72kqLm91xz")).contains("=[masked]"));
    let later = messages_for("./connect app Vb72kqLm91xz");
    assert!(text(&later).contains("./connect app [masked]"), "{}", text(&later));
    assert_eq!(labels(&later), ["Reject"]);
}

#[test]
fn a_secret_that_the_end_of_an_ask_names_is_masked_at_its_start() {
    let input = json!({"command": "./connect Hn48wpTc27rd", "description": "DB_PASS=Hn48wpTc27rd"});
    let text = text(&waiting_on(call("Bash", input)).0.messages_at_second(20));
    assert!(text.contains("./connect [masked]"), "{text}");
}

#[test]
fn a_forms_own_message_comes_before_its_field() {
    let field = Question { rules: Some(FieldRules::default()), ..question("Colour") };
    let form = Ask {
        is_form: true,
        note: Some("Set up the printer".to_owned()),
        ..Ask::new(AskContent::Questions(vec![field]))
    };
    let text = text(&waiting_on(form).0.messages_at_second(20));
    assert!(text.starts_with("Set up the printer\n❓ Colour"), "{text}");
}
