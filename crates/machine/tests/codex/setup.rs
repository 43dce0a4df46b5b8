//! A working thread, and the messages that many tests send.

use serde_json::{Value, json};
use tooltrail_machine::Machine as _;
use tooltrail_protocol::{Ask, AskContent};

use crate::daemon::{Daemon, thread};
use crate::support::{APPROVE, Home, Surface, WORKING, wait_for, wait_until};

pub const TOP: &str = "top-thread";
pub const COMMAND_APPROVAL: &str = "item/commandExecution/requestApproval";

/// Returns once the driver has subscribed to a thread that has a turn running.
pub fn working_thread(home: &Home) -> (Daemon, Surface) {
    let daemon = Daemon::start(home, &[thread(TOP, "active")]);
    let surface = Surface::start(home, TOP);
    assert_eq!(daemon.next_call("thread/resume")["threadId"], TOP);
    surface.wait_for_capabilities(WORKING);
    (daemon, surface)
}

pub fn request(id: usize, method: &str, mut params: Value) -> Value {
    params["threadId"] = TOP.into();
    params["itemId"] = "item-1".into();
    params["fieldOfALaterVersion"] = true.into();
    json!({"id": id, "method": method, "params": params})
}

pub fn command_request(id: usize) -> Value {
    request(id, COMMAND_APPROVAL, json!({"command": "make", "reason": null}))
}

pub fn call_of(ask: &Ask) -> (&str, Value) {
    let AskContent::Call { tool, input } = &ask.content else { panic!("not a call: {ask:?}") };
    (tool, serde_json::from_str(input).unwrap())
}

pub fn text_input(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

pub fn resolve(daemon: &Daemon, request_id: usize) {
    daemon.notify("serverRequest/resolved", json!({"threadId": TOP, "requestId": request_id}));
}

pub fn command_item(id: &str, status: &str) -> Value {
    json!({"type": "commandExecution", "id": id, "status": status})
}

pub fn prompt_item(text: &str) -> Value {
    json!({"type": "userMessage", "clientId": "of-the-terminal", "content": text_input(text)})
}

#[track_caller]
pub fn wait_for_queue(surface: &Surface, wanted: &[&str]) {
    wait_until("the queue", || surface.machine.asks().queue_of(&[TOP]) == wanted);
}

/// Returns once the driver has acted on all that it was sent before, by passing an ask through it.
pub fn catch_up(daemon: &Daemon, surface: &Surface) {
    const ID: usize = 999;
    let mut marker = command_request(ID);
    marker["params"]["reason"] = "marker".into();
    daemon.send(marker);
    let is_marker = |ask: &Ask| ask.is_waiting() && ask.note.as_deref() == Some("marker");
    let ask = wait_for("the marker", || surface.asks().into_iter().find(is_marker));
    surface.answer(&ask, APPROVE).unwrap();
    daemon.next_result(ID);
}
