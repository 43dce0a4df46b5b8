//! What Stop ends, and what it leaves running.

use serde_json::json;
use tooltrail_protocol::{Command, Refusal};

use crate::daemon::{Daemon, thread};
use crate::setup::{TOP, catch_up, command_item, working_thread};
use crate::support::{Home, Surface, WORKING};

#[test]
fn stop_ends_the_turns_commands_and_not_those_of_earlier_turns() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[thread(TOP, "active")]);
    daemon.state().terminals = vec!["server", "before-the-driver", "build"];
    daemon.state().turn_items.push(command_item("before-the-driver", "inProgress"));
    let surface = Surface::start(&home, TOP);
    surface.wait_for_capabilities(WORKING);
    daemon.send_item(TOP, command_item("build", "inProgress"));
    surface.send(Command::Stop).unwrap();
    assert_eq!(daemon.next_call("turn/interrupt"), json!({"threadId": TOP, "turnId": "turn-1"}));
    assert_eq!(daemon.state().terminals, ["server"]);
}

#[test]
fn stop_fails_if_a_command_runs_on() {
    let home = Home::new();
    let (daemon, surface) = working_thread(&home);
    daemon.state().terminals = vec!["build"];
    daemon.state().refused_method = Some("thread/backgroundTerminals/terminate");
    daemon.send_item(TOP, command_item("build", "inProgress"));
    assert_eq!(surface.send(Command::Stop), Err(Refusal::NotStopped));
}

#[test]
fn stop_reaches_the_sessions_sub_agents_and_no_other_session() {
    let home = Home::new();
    let mut child = thread("child", "active");
    child["parentThreadId"] = TOP.into();
    child["sessionId"] = TOP.into();
    let daemon = Daemon::start(&home, &[thread(TOP, "active"), child, thread("other", "active")]);
    let surface = Surface::start(&home, TOP);
    surface.wait_for_capabilities(WORKING);
    catch_up(&daemon, &surface);
    surface.send(Command::Stop).unwrap();
    assert_eq!(daemon.next_call("turn/interrupt")["threadId"], TOP);
    assert_eq!(daemon.next_call("turn/interrupt")["threadId"], "child");
    assert_eq!(daemon.count_of("turn/interrupt"), 2);
}
