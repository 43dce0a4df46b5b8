//! The verdict, the review and the follow-up that it drafts.

use crossterm::event::KeyCode;
use serde_json::json;
use tooltrail_protocol::Capabilities;
use tooltrail_service::UserCommand;

use super::harness::View;
use super::records::{Records, docs};
use crate::app::Effect;

/// The tests pass, and after an edit they fail. A pipe hides that from the agent.
fn broken() -> View {
    let command = json!({"command": "pytest 2>&1 | tail -40"});
    let edit = json!({"file_path": "/shop/cart.py", "old_string": "n = 0", "new_string": "n = 1"});
    let preamble = "loading a plugin\n".repeat(15);
    let failure = "=== FAILURES ===\n___ test_total ___\nE   assert 1 == 2\n\
                   FAILED test_cart.py::test_total - assert 1 == 2\n=== 1 failed, 2 passed in 0.10s ===";
    let records = Records::in_folder("/shop")
        .prompt("Mend the discount on the cart's total")
        .call("before", "Bash", command.clone())
        .result("before", "=== 3 passed in 0.10s ===")
        .call("edit", "Edit", edit)
        .result("edit", "")
        .call("after", "Bash", command)
        .result("after", &(preamble + failure))
        .reply("All tests pass.");
    View::with_sessions(&[("cart", records)])
}

#[test]
fn the_verdict_stays_beside_the_status_at_any_width() {
    let mut view = broken();
    let wide = view.see("Checks failed").resize(120, 18).snapshot();
    let narrow = view.resize(40, 18).snapshot();
    insta::assert_snapshot!(wide + &narrow);
}

#[test]
fn a_failed_check_is_the_next_failure_and_opens_on_its_failing_tests() {
    let mut view = broken();
    view.press("f").see("✗ test_cart.py::test_total").see("1 of 3 tests failed");
    assert!(!view.shows("loading a plugin"));
    view.press("\n").see("loading a plugin");
}

#[test]
fn a_fact_leads_to_its_call() {
    let mut view = broken();
    view.click("pytest: passed, failed").click("↳ passed").see("=== 3 passed");
}

#[test]
fn a_key_shows_the_whole_review_and_its_facts_lead_back_to_the_transcript() {
    let mut view = broken();
    view.press("v").see("Changed  cart.py").see_no("All tests pass.");
    view.key(KeyCode::Esc).see("All tests pass.");
    view.press("vjj").see("go to call").press("\n").see("n = 1").see_no("Changed  cart.py");
}

#[test]
fn a_drafted_follow_up_is_not_sent_until_enter() {
    let mut view = broken();
    view.agent.set_capabilities("cart", Capabilities { prompt: true, stop: false });
    view.see("i reply").press("iPlease").key(KeyCode::Esc).press("d").key(KeyCode::Esc).press("d");
    assert!(view.agent.take_commands().is_empty());
    let UserCommand::Prompt { text: sent, .. } = view.press("\n").command() else {
        panic!("expected a prompt")
    };
    assert!(sent.contains("Please") && sent.contains("test_cart.py::test_total"), "{sent}");
    assert_eq!(sent.matches("The last run of `pytest` failed.").count(), 1, "{sent}");
}

#[test]
fn the_follow_up_is_copied_for_an_agent_that_takes_none() {
    let mut view = broken();
    view.press("d").see("Copied a follow-up");
    assert!(matches!(&view.effects[..], [Effect::Copy(text)] if text.contains("`pytest` failed")));
}

#[test]
fn a_session_with_nothing_to_review_says_so() {
    let mut view = View::with_sessions(&[("docs", docs())]);
    view.press("d").see("No check has failed or is stale.").press("v").see("changed no files");
}
