//! What is shown of a hosted ACP agent's asks, while they wait and afterwards.

use serde_json::{Value, json};
use tooltrail_core::ask::{Answer, Ask, AskContent, AskStage, Capabilities, Surface};
use tooltrail_core::form::FormRequest;
use tooltrail_core::json::Document;
use tooltrail_core::session::ExistingFile;
use tooltrail_core::view::cards::CardBody;
use tooltrail_core::view::cards::menu::{Form, Pick, TypedReply};

use crate::protocols::is_rejected;
use crate::support::{Read, read, read_bytes};

fn request(id: u64, method: &str, mut params: Value) -> Value {
    params["sessionId"] = json!("s");
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn permission(call: Value) -> Value {
    request(7, "session/request_permission", json!({"toolCall": call, "options": []}))
}

fn deletion() -> Value {
    permission(json!({"toolCallId": "c", "kind": "delete", "locations": [{"path": "/w/a"}]}))
}

fn form(properties: Value) -> Value {
    let params = json!({"message": "Send it?", "requestedSchema": {"properties": properties}});
    request(7, "elicitation/create", params)
}

fn response(result: Value, remark: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 7, "result": result, "tooltrail": remark})
}

fn cancelled(remark: Value) -> Value {
    response(json!({"outcome": {"outcome": "cancelled"}}), remark)
}

fn stop() -> Value {
    json!({"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": "s"}})
}

fn update(update: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": "session/update", "params": {"sessionId": "s", "update": update}})
}

fn end() -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "result": {"stopReason": "end_turn"}})
}

fn ask(stage: AskStage) -> Ask {
    let content = AskContent::Call { tool: String::new(), input: "{}".into() };
    Ask { id: "ask".into(), call: Some("c".into()), stage, ..Ask::new(content) }
}

fn rejection() -> Ask {
    ask(AskStage::Answered(Answer::rejection(""), Surface::Page))
}

fn hosted(records: &[Value], ask: Ask) -> Read {
    let header = json!({"jsonrpc": "2.0", "tooltrail": {"version": 1, "session": "s"}});
    let prompt = request(1, "session/prompt", json!({"prompt": [{"type": "text", "text": "Go"}]}));
    let mut read = read(&[&[header, prompt], records].concat()).live();
    read.session.set_asks(vec![ask], Capabilities::NONE);
    read
}

fn verdict(read: &Read) -> Option<String> {
    let viewer = read.viewer();
    let verdict = viewer.verdict(read.session.asks.all().next().unwrap());
    verdict.map(|verdict| viewer.verdict_words(verdict))
}

#[test]
fn a_rejection_that_the_agent_has_no_option_for_is_still_a_rejection() {
    let read = hosted(&[deletion(), cancelled(json!({"rejected": true})), end()], rejection());
    assert_eq!(verdict(&read).as_deref(), Some("Rejected on the page"));
    read.check(&["> Go", "[Deleted a · 1 rejected] cancelled", "(success)"]);
}

#[test]
fn a_stop_during_an_ask_is_no_answer_however_the_agent_ends_its_turn() {
    let read =
        hosted(&[deletion(), stop(), cancelled(Value::Null), end()], ask(AskStage::Withdrawn));
    assert_eq!(verdict(&read), None);
    read.check(&["> Go", "[Deleted a · Stopped] cancelled", "(cancelled)"]);
}

#[test]
fn a_call_that_was_stopped_at_its_ask_says_so_even_if_a_reply_follows() {
    let reply = update(
        json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "Fine."}}),
    );
    let read = hosted(
        &[deletion(), stop(), cancelled(Value::Null), reply, end()],
        ask(AskStage::Withdrawn),
    );
    read.check(&["> Go", "[Deleted a · Stopped] cancelled", "Fine.", "# Stopped", "(cancelled)"]);
}

#[test]
fn nothing_is_approved_in_an_agent_that_has_no_prompt() {
    let done = update(
        json!({"sessionUpdate": "tool_call_update", "toolCallId": "c", "status": "completed"}),
    );
    assert_eq!(verdict(&hosted(&[deletion(), done, end()], ask(AskStage::Withdrawn))), None);
}

#[test]
fn a_move_shows_what_it_would_replace() {
    let locations = json!([{"path": "/w/a"}, {"path": "/w/b"}]);
    let call = json!({"toolCallId": "c", "kind": "move", "locations": locations});
    let mut read = hosted(&[permission(call)], ask(AskStage::Open));
    let old = ExistingFile::Text("Old\n".into());
    assert!(read.session.update_existing_files(&|path| (path == "/w/b").then(|| old.clone())));
    let card = read.cards().remove(0);
    let CardBody::Diff(files) = card.body else { panic!("it is not a diff") };
    assert!(files[0].path.contains("a → "), "{}", files[0].path);
    assert_eq!(files[1].hunks[0][0].text, "Old");
    let details = card.footer.unwrap().details;
    assert!(
        details.iter().any(|line| line.ends_with("b exists, and this replaces it.")),
        "{details:?}"
    );
}

#[test]
fn a_rejected_form_has_its_verdict_on_its_own_line() {
    let declined = response(json!({"action": "decline"}), json!({"rejected": true, "call": "c"}));
    let read = hosted(&[form(json!({})), declined, end()], rejection());
    assert_eq!(read.session.asks.all().next().unwrap().block, Some(1));
    assert_eq!(verdict(&read).as_deref(), Some("Rejected on the page"));
    read.check(&["> Go", "[Send it? · 1 rejected] cancelled", "(success)"]);
}

#[test]
fn a_boolean_field_is_shown_and_typed_as_yes_or_no() {
    let asked = form(json!({"sure": {"type": "boolean"}}));
    let request = FormRequest::read(Document::parse(&asked["params"].to_string()).root());
    let content = AskContent::Questions(request.questions());
    let open = Ask { content, is_form: true, stands_alone: true, ..ask(AskStage::Open) };
    let card = hosted(std::slice::from_ref(&asked), open).cards().remove(0);
    let choices = &Form::default().question(&card).unwrap().choices;
    assert_eq!([&choices[0].label, &choices[1].label], ["Yes", "No"]);
    for (text, index) in [("yes", 0), ("Y", 0), ("true", 0), ("No.", 1), ("n", 1)] {
        let meaning = Form::default().interpret(text, &card);
        assert_eq!(meaning, Some(TypedReply::Pick(Pick::Toggle(index))), "{text}");
    }

    let accepted = response(json!({"action": "accept", "content": {"sure": false}}), Value::Null);
    let card = hosted(&[asked, accepted], ask(AskStage::Withdrawn)).cards().remove(0);
    let CardBody::Question { questions, answers } = card.body else { panic!("it asks nothing") };
    assert_eq!(answers.as_deref(), Some("No"));
    assert!(questions[0].choices[1].chosen);
}

#[test]
fn the_remarks_of_a_stored_session_are_read() {
    let read =
        read_bytes([&include_bytes!("../../../../fixtures/stored/hosted-remarks-1.jsonl")[..]]);
    assert!(is_rejected(&read, "c1"));
    assert!(is_rejected(&read, "form#1"));
}
