//! A call that waits for the user says so, and since when.

use serde_json::{Value, json};
use tooltrail_core::ask::{Answer, Ask, AskContent, AskStage, Capabilities, Surface};
use tooltrail_core::session::ProcessStatus;
use tooltrail_core::state::CallState;

use crate::records::claude::*;
use crate::records::with;
use crate::support::{Read, read};

const ASKED_AT: i64 = 1_800_000_000_000;

fn bash(id: &str) -> Value {
    call(id, "Bash", json!({"command": "make"}))
}

fn working(calls: impl IntoIterator<Item = Value>) -> Read {
    read(&session([user("go")].into_iter().chain(calls))).live()
}

fn asked_about(mut read: Read, call: Option<&str>, stage: AskStage) -> Read {
    let content = AskContent::Call { tool: "Bash".into(), input: r#"{"command":"make"}"#.into() };
    let call = call.map(str::to_owned);
    let ask = Ask { id: "ask".into(), call, since: Some(ASKED_AT), stage, ..Ask::new(content) };
    read.session.set_asks(vec![ask], Capabilities::default());
    read
}

fn said_to_wait(mut read: Read) -> Read {
    read.session.set_process_status(ProcessStatus::Waiting);
    read
}

fn delegated_command() -> Read {
    let outer = call("a", "Agent", json!({"description": "Build", "prompt": "Make it"}));
    working([outer]).with_child(&sub_agent("x", [user("Make it"), bash("b")]))
}

fn waiting_since(read: &Read) -> Option<i64> {
    read.viewer().session_wait().expect("the session waits").since
}

#[test]
fn a_call_with_an_ask_waits_from_when_it_was_asked() {
    let read = asked_about(working([bash("a")]), Some("a"), AskStage::Open);
    read.check(&["> go", "[Waiting to run a command] waiting", "(blocked)"]);
    assert_eq!(waiting_since(&read), Some(ASKED_AT));
    assert_eq!(read.in_chinese().outline()[1], "[等待批准运行命令] waiting");
}

#[test]
fn what_waits_comes_after_what_is_done_and_what_runs() {
    let fetch = call("b", "WebFetch", json!({"url": "https://docs.example"}));
    let calls =
        [call("r", "Read", json!({"file_path": "a.rs"})), result("r", ""), bash("a"), fetch];
    assert_eq!(
        asked_about(working(calls), Some("a"), AskStage::Open).outline()[1],
        "[Read a.rs, fetching docs.example, waiting to run a command…] success waiting running"
    );
}

#[test]
fn the_only_open_call_of_a_process_that_waits_has_waited_since_it_began() {
    let call = with(bash("a"), json!({"timestamp": "2027-01-15T08:00:00Z"}));
    let read = said_to_wait(working([call]));
    read.check(&["> go", "[Waiting to run a command] waiting", "(blocked)"]);
    assert_eq!(waiting_since(&read), Some(ASKED_AT));
}

#[test]
fn a_wait_with_no_call_has_no_time() {
    assert_eq!(waiting_since(&said_to_wait(working([]))), None);
}

#[test]
fn neither_of_two_calls_is_said_to_run_if_either_may_be_the_one_that_waits() {
    let two = || working([bash("a"), bash("b")]);
    for read in [said_to_wait(two()), asked_about(two(), None, AskStage::Open)] {
        assert!(read.outline()[1].starts_with("[Waiting to run a command]"));
        for card in &read.cards()[..2] {
            assert_eq!(card.status.as_deref(), Some("Waiting for you"));
            assert!(card.footer.is_none());
        }
    }
}

#[test]
fn a_sub_agent_whose_call_waits_says_so() {
    let with_ask = asked_about(delegated_command(), Some("b"), AskStage::Open);
    for read in [with_ask, said_to_wait(delegated_command())] {
        let outline = read.outline();
        assert_eq!(outline[1], "[Sub-agent Build is waiting for you] running");
        assert!(outline[3].starts_with("  [Waiting to run a command]"), "{outline:?}");
        let cards = read.cards();
        assert_eq!(cards[0].status.as_deref(), Some("Waiting for you"));
        assert_eq!(cards[1].state, CallState::Waiting);
    }
}

#[test]
fn an_approved_call_runs_even_before_the_process_says_so() {
    let approved = AskStage::Answered(Answer::Approve { option: None }, Surface::Page);
    let read = said_to_wait(asked_about(working([bash("a")]), Some("a"), approved));
    assert_eq!(read.outline()[1], "[Running a command…] running");
}

#[test]
fn a_rejection_that_was_taken_is_not_still_being_sent() {
    let rejected = AskStage::Answered(Answer::rejection(""), Surface::Page);
    let cards = asked_about(working([bash("a")]), Some("a"), rejected).cards();
    assert_eq!(cards[0].footer.as_ref().unwrap().status.as_deref(), Some("Rejection sent"));
}
