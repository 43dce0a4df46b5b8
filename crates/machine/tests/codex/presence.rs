//! What a command that runs no driver learns from the daemon.

use std::sync::Arc;

use serde_json::{Value, json};
use tooltrail_machine::{AgentFolders, LocalMachine, Machine as _, Watcher};
use tooltrail_protocol::{Activity, Presence};

use crate::daemon::{Daemon, thread};
use crate::questions::question_item;
use crate::setup::TOP;
use crate::support::{Home, wait_until};

fn machine_without_driver(home: &Home) -> LocalMachine {
    let folders = AgentFolders::new(Arc::new(home.environment.clone()), Watcher::default(), &[]);
    LocalMachine::new(folders, false)
}

fn is_waiting(machine: &LocalMachine, session: &str) -> bool {
    machine.presences().of(session, Presence::Unknown).activity() == Some(Activity::Waiting)
}

fn flagged(id: &str, flag: &str) -> Value {
    let mut waiting = thread(id, "active");
    waiting["status"]["activeFlags"] = json!([flag]);
    waiting
}

#[test]
fn a_session_waits_if_it_or_a_sub_agent_has_a_request_open() {
    let home = Home::new();
    let mut child = flagged("child", "waitingOnUserInput");
    child["parentThreadId"] = TOP.into();
    child["sessionId"] = TOP.into();
    let threads = [
        flagged("asking", "waitingOnApproval"),
        child,
        thread(TOP, "active"),
        thread("busy", "active"),
    ];
    let daemon = Daemon::start(&home, &threads);
    let machine = machine_without_driver(&home);
    wait_until("both to wait", || is_waiting(&machine, "asking") && is_waiting(&machine, TOP));
    assert!(!is_waiting(&machine, "busy"));
    assert_eq!(daemon.count_of("thread/resume"), 0);

    daemon.set_status("asking", "idle");
    wait_until("the wait to end", || !is_waiting(&machine, "asking"));
}

#[test]
fn a_session_waits_if_its_turn_ended_with_a_question() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[thread(TOP, "idle")]);
    daemon.state().items.push(question_item());
    let machine = machine_without_driver(&home);
    wait_until("the session to wait", || is_waiting(&machine, TOP));
}

#[test]
fn a_daemon_that_hangs_is_given_up_and_not_asked_again_at_once() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[flagged(TOP, "waitingOnApproval")]);
    daemon.state().ignored_method = Some("initialize");
    let machine = machine_without_driver(&home);
    for _ in 0..3 {
        assert!(!is_waiting(&machine, TOP));
    }
    assert!(daemon.count_of("initialize") <= 1);
}
