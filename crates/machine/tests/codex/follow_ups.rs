//! Follow-ups and the reasons for rejections: when they are sent, and that each is read once.

use serde_json::{Value, json};
use tooltrail_protocol::{Command, Refusal};

use crate::daemon::Daemon;
use crate::setup::{
    TOP, catch_up, command_item, command_request, prompt_item, resolve, wait_for_queue,
    working_thread,
};
use crate::support::{Home, Surface, reject};

/// The item that Codex makes when it reads the prompt that a call sent.
fn item_of(call: &Value) -> Value {
    json!({"type": "userMessage", "clientId": call["clientUserMessageId"], "content": call["input"]})
}

/// Returns once the daemon has the rejection of a command, and has not said what became of it.
fn reject_a_command(daemon: &Daemon, surface: &Surface) {
    daemon.send_item(TOP, command_item("item-1", "inProgress"));
    daemon.send(command_request(0));
    surface.answer(&surface.waiting_ask(), reject("Not yet")).unwrap();
    assert_eq!(daemon.next_result(0), json!({"decision": "decline"}));
    resolve(daemon, 0);
    wait_for_queue(surface, &["Not yet"]);
}

#[test]
fn a_follow_up_is_queued_until_codex_reads_it() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    surface.prompt("Also this").unwrap();
    let steered = daemon.next_call("turn/steer");
    assert_eq!(steered["expectedTurnId"], "turn-1");
    wait_for_queue(&surface, &["Also this"]);

    // The same words from Codex's own terminal are another prompt.
    daemon.send_item(TOP, prompt_item("Also this"));
    surface.prompt("And that").unwrap();
    wait_for_queue(&surface, &["Also this", "And that"]);
    daemon.send_item(TOP, item_of(&steered));
    wait_for_queue(&surface, &["And that"]);
}

#[test]
fn after_stop_the_queue_starts_the_next_turn_once_and_in_order() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    surface.prompt("First").unwrap();
    surface.prompt("Second").unwrap();
    surface.send(Command::Stop).unwrap();
    daemon.set_status(TOP, "idle");
    daemon.next_call("turn/start");
    wait_for_queue(&surface, &["Second"]);

    daemon.set_status(TOP, "active");
    daemon.send_item(TOP, item_of(&daemon.next_call("turn/steer")));
    daemon.set_status(TOP, "idle");
    wait_for_queue(&surface, &[]);
    catch_up(&daemon, &surface);
    assert_eq!(daemon.prompts("turn/start"), ["First"]);
    assert_eq!(daemon.prompts("turn/steer").last().unwrap(), "Second");
}

#[test]
fn a_follow_up_that_was_read_without_a_notice_is_not_sent_again() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    surface.prompt("Also this").unwrap();
    let item = item_of(&daemon.next_call("turn/steer"));
    wait_for_queue(&surface, &["Also this"]);
    daemon.state().items.push(item);
    daemon.set_status(TOP, "idle");
    wait_for_queue(&surface, &[]);
    assert_eq!(daemon.count_of("turn/start"), 0);
}

#[test]
fn a_follow_up_that_the_turn_does_not_take_starts_the_next() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.state().refused_method = Some("turn/steer");
    surface.prompt("After the review").unwrap();
    daemon.next_call("turn/steer");
    wait_for_queue(&surface, &["After the review"]);
    daemon.set_status(TOP, "idle");
    wait_for_queue(&surface, &[]);
    assert_eq!(daemon.prompts("turn/start"), ["After the review"]);
}

#[test]
fn a_full_queue_refuses_further_prompts() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.state().refused_method = Some("turn/steer");
    for _ in 0..64 {
        surface.prompt("More").unwrap();
    }
    assert_eq!(surface.prompt("More"), Err(Refusal::NotAccepted));
}

#[test]
fn a_reason_is_sent_only_once_the_rejection_has_been_taken() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    reject_a_command(&daemon, &surface);
    catch_up(&daemon, &surface);
    assert_eq!(daemon.count_of("turn/steer"), 0);

    daemon.send_item(TOP, command_item("item-1", "declined"));
    daemon.send_item(TOP, item_of(&daemon.next_call("turn/steer")));
    wait_for_queue(&surface, &[]);
    assert_eq!(daemon.prompts("turn/steer"), ["Not yet"]);
}

#[test]
fn a_reason_is_not_sent_if_the_terminal_approved_first() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    reject_a_command(&daemon, &surface);
    daemon.send_item(TOP, command_item("item-1", "completed"));
    wait_for_queue(&surface, &[]);
    assert_eq!(daemon.count_of("turn/steer"), 0);
}

#[test]
fn a_reason_is_not_sent_if_the_command_outlives_its_turn() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    reject_a_command(&daemon, &surface);
    daemon.state().terminals.push("item-1");
    daemon.set_status(TOP, "idle");
    wait_for_queue(&surface, &[]);
    assert_eq!(daemon.count_of("turn/start"), 0);
}

#[test]
fn a_reason_whose_turn_ends_first_starts_the_next() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    reject_a_command(&daemon, &surface);
    daemon.set_status(TOP, "idle");
    wait_for_queue(&surface, &[]);
    assert_eq!(daemon.prompts("turn/start"), ["Not yet"]);
}
