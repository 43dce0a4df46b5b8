//! The card of a call that ran a check.

use serde_json::json;
use tooltrail_core::state::CallState;
use tooltrail_core::view::cards::Card;

use crate::records::claude::*;
use crate::support::read;

/// The card of a run whose exit code a pipe has hidden.
fn card_of_piped_run(output: &str) -> Card {
    let run = call("a", "Bash", json!({"command": "pytest -q | tail -100"}));
    read(&session([run, result("a", output)])).cards().remove(0)
}

fn log_with_failures(count: usize) -> String {
    let mut log =
        String::from("top of the log\n=== FAILURES ===\n____ test_0 ____\nE   assert 1 == 2\n");
    for index in 0..count {
        log += &format!("FAILED test_cart.py::test_{index} - assert 1 == 2\n");
    }
    log + &format!("{count} failed, 40 passed in 0.31s")
}

#[test]
fn a_failed_check_is_drawn_as_an_error_and_keeps_the_recorded_state() {
    let card = card_of_piped_run(&log_with_failures(1));
    assert_eq!((card.state, card.drawn_state()), (CallState::Success, CallState::Error));
    assert_eq!(card.status.as_deref(), Some("1 of 41 tests failed"));
    assert!(card.starts_open);
}

#[test]
fn a_failed_check_opens_on_its_first_tests_and_its_first_failure() {
    let failure = card_of_piped_run(&log_with_failures(11)).check_failure.unwrap();
    assert_eq!(failure.tests[0], "test_cart.py::test_0");
    assert_eq!((failure.tests.len(), failure.more_tests.as_deref()), (8, Some("and 3 more")));
    assert!(failure.excerpt.contains("E   assert 1 == 2"));
    assert!(!failure.excerpt.contains("top of the log"));
    assert!(!failure.is_whole_output);
}

#[test]
fn a_short_output_is_shown_whole() {
    let failure = card_of_piped_run(&log_with_failures(1)).check_failure.unwrap();
    assert!(failure.is_whole_output && failure.excerpt.starts_with("top of the log"));
}

#[test]
fn a_check_that_passed_has_a_plain_card() {
    let card = card_of_piped_run("41 passed in 0.31s");
    assert_eq!((card.drawn_state(), card.status), (CallState::Success, None));
    assert_eq!((card.starts_open, card.check_failure), (false, None));
}
