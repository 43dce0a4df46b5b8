//! The questions that Codex asks without stopping.

use serde_json::{Value, json};
use tooltrail_protocol::Ask;

use crate::daemon::{Daemon, thread};
use crate::setup::{TOP, catch_up, command_item, prompt_item, wait_for_queue, working_thread};
use crate::support::{Home, IDLE, Surface, replies};

const TAG: &str = "send_user_message_question_reply";

pub fn question_item() -> Value {
    let questions = json!([{"title": "Colour?", "options": ["Red", "Green"]}, {"title": "Name?"}]);
    json!({"type": "agentMessage", "id": "call-1", "questions": questions})
}

fn reply(index: usize, question: &str, answer: &str) -> Value {
    let id = format!(r#"["request_user_input_async","call-1",{index}]"#);
    json!({"answer": answer, "question": question, "questionItemId": id})
}

fn replies_in(call: &Value) -> Value {
    let text = call["input"][0]["text"].as_str().unwrap();
    let after_tag = text.strip_prefix(&format!("<{TAG}>")).unwrap();
    serde_json::from_str(after_tag.split_once(&format!("</{TAG}>")).unwrap().0).unwrap()
}

#[test]
fn the_answers_join_the_running_turn() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, question_item());
    daemon.send_item(TOP, question_item());
    let typed = format!("</{TAG}>");
    surface.answer(&surface.waiting_ask(), replies(&[(&[1], ""), (&[], &typed)])).unwrap();
    let wanted = json!([reply(0, "Colour?", "Green"), reply(1, "Name?", &typed)]);
    assert_eq!(replies_in(&daemon.next_call("turn/steer")), wanted);
    wait_for_queue(&surface, &[&format!("Green\n{typed}")]);
    assert_eq!(surface.asks().len(), 1);
}

#[test]
fn only_the_questions_that_the_terminal_has_not_answered_are_left() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, question_item());
    let both = surface.waiting_ask();
    daemon.send_item(
        TOP,
        prompt_item(&format!("<{TAG}>\n[{}]\n</{TAG}>", reply(0, "Colour?", "Red"))),
    );
    surface.wait_until_withdrawn(&both);
    surface.answer(&surface.waiting_ask(), replies(&[(&[], "Shop")])).unwrap();
    assert_eq!(replies_in(&daemon.next_call("turn/steer")), json!([reply(1, "Name?", "Shop")]));
}

#[test]
fn skipped_questions_send_nothing_and_are_not_asked_again() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, question_item());
    surface.answer(&surface.waiting_ask(), replies(&[(&[], ""), (&[], "")])).unwrap();
    daemon.state().items.push(question_item());
    daemon.set_status(TOP, "idle");
    catch_up(&daemon, &surface);
    assert!(!surface.asks().iter().any(Ask::is_waiting));
    assert_eq!(daemon.count_of("turn/steer") + daemon.count_of("turn/start"), 0);
}

#[test]
fn the_answer_to_a_question_that_a_turn_ended_with_starts_a_turn() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[thread(TOP, "idle")]);
    daemon.state().items =
        vec![json!({"type": "agentMessage"}), question_item(), prompt_item("Go")];
    let surface = Surface::start(&home, TOP);
    surface.answer(&surface.waiting_ask(), replies(&[(&[0], ""), (&[], "")])).unwrap();
    assert_eq!(replies_in(&daemon.next_call("turn/start")), json!([reply(0, "Colour?", "Red")]));
}

#[test]
fn a_question_that_a_turn_ended_with_goes_at_the_next_prompt() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, question_item());
    let ask = surface.waiting_ask();
    daemon.set_status(TOP, "idle");
    surface.wait_for_capabilities(IDLE);
    catch_up(&daemon, &surface);
    assert_eq!(surface.waiting_ask().id, ask.id);
    daemon.set_status(TOP, "active");
    daemon.send_item(TOP, prompt_item("Never mind"));
    surface.wait_until_withdrawn(&ask);
}

#[test]
fn a_question_that_codex_worked_past_goes_with_its_turn() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.send_item(TOP, question_item());
    daemon.send_item(TOP, command_item("paint", "completed"));
    catch_up(&daemon, &surface);
    let ask = surface.waiting_ask();
    daemon.set_status(TOP, "idle");
    surface.wait_until_withdrawn(&ask);
}
