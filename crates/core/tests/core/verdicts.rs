//! What is said of an ask, given its answer and what the transcript then shows.

use serde_json::{Value, json};
use tooltrail_core::ask::{Answer, Ask, AskContent, AskStage, Capabilities, REJECTED, Surface};
use tooltrail_core::view::cards::CardBody;

use crate::records::claude::{call, failure, result, session, user};
use crate::support::{jsonl, read};

const APPROVE: Answer = Answer::Approve { option: None };
const REJECTED_IN_AGENT: &str = "The user doesn't want to proceed with this tool use.";

/// The calls `a` and `b` are alike, and the ask may name one. It is answered on the page, and the
/// `results` follow.
fn verdict(named: Option<&str>, answer: Answer, results: &[Value]) -> Option<String> {
    let make = |id: &str| call(id, "Bash", json!({"command": "make"}));
    let mut read = read(&session([user("Go"), make("a"), make("b")])).live();
    let content = AskContent::Call { tool: "Bash".into(), input: r#"{"command":"make"}"#.into() };
    let mut ask = Ask { id: "ask".into(), call: named.map(str::to_owned), ..Ask::new(content) };
    read.session.set_asks(vec![ask.clone()], Capabilities::NONE);
    ask.close(AskStage::Answered(answer, Surface::Page));
    read.append(0, &jsonl(results));
    read.session.set_asks(vec![ask], Capabilities::NONE);
    let viewer = read.viewer();
    let verdict = viewer.verdict(read.session.asks.all().next().unwrap());
    verdict.map(|verdict| viewer.verdict_words(verdict))
}

#[test]
fn a_rejection_counts_only_if_the_result_is_that_rejection() {
    for (outcome, expected) in [
        (failure("a", REJECTED), Some("Rejected on the page")),
        (result("a", "Built"), Some("Approved in Claude Code")),
        (failure("a", "Exit code 2\nNo rule"), Some("Approved in Claude Code")),
        (failure("a", REJECTED_IN_AGENT), Some("Answered in Claude Code")),
        (failure("a", "The disk is full"), None),
        (failure("a", "[Request interrupted by user for tool use]"), None),
        (failure("b", REJECTED), None),
    ] {
        let verdict = verdict(Some("a"), Answer::rejection(""), std::slice::from_ref(&outcome));
        assert_eq!(verdict.as_deref(), expected, "{outcome}");
    }
}

#[test]
fn an_approval_counts_unless_the_call_was_refused() {
    let failed = verdict(Some("a"), APPROVE, &[failure("a", "Exit code 2\nNo rule")]);
    assert_eq!(failed.as_deref(), Some("Approved on the page"));
    assert_eq!(verdict(Some("a"), APPROVE, &[failure("a", REJECTED_IN_AGENT)]), None);
}

#[test]
fn an_ask_about_one_of_two_like_calls_needs_one_of_them_to_agree() {
    let reject = || Answer::rejection("");
    assert_eq!(verdict(None, reject(), &[]), None);
    assert_eq!(verdict(None, reject(), &[result("a", ""), result("b", "")]), None);
    let rejected = verdict(None, reject(), &[result("a", ""), failure("b", REJECTED)]);
    assert_eq!(rejected.as_deref(), Some("Rejected on the page"));
    let both_refused = ["a", "b"].map(|id| failure(id, REJECTED_IN_AGENT));
    assert_eq!(verdict(None, APPROVE, &both_refused), None);
}

#[test]
fn an_ask_that_was_first_known_without_its_content_shows_it_once_it_waits() {
    let ask = |input: &str, stage: AskStage| {
        let content = AskContent::Call { tool: "Bash".into(), input: input.into() };
        vec![Ask { id: "ask".into(), stage, ..Ask::new(content) }]
    };
    let mut read = read(&session([user("Go")])).live();
    read.session.set_asks(ask("", AskStage::Withdrawn), Capabilities::NONE);
    read.session.set_asks(ask(r#"{"command":"make"}"#, AskStage::Open), Capabilities::NONE);
    let body = read.cards().remove(0).body;
    assert!(matches!(body, CardBody::Command { command, .. } if command == "make"));
}

#[test]
fn a_stop_is_not_an_answer_in_the_agents_own_prompt() {
    let stopped = failure("a", "[Request interrupted by user for tool use]");
    let mut read =
        read(&session([user("Go"), call("a", "Bash", json!({"command": "make"})), stopped]));
    let content = AskContent::Call { tool: "Bash".into(), input: String::new() };
    let ask = Ask { call: Some("a".into()), stage: AskStage::Withdrawn, ..Ask::new(content) };
    read.session.set_asks(vec![ask], Capabilities::NONE);
    assert_eq!(read.viewer().verdict(read.session.asks.all().next().unwrap()), None);
}
