//! What the chat is told about a turn's checks.

use tooltrail_runtime::clock;

use super::fixture::Fixture;
use super::support::{
    SECRET, SESSION, command_and_ask, command_result, last_reply, prompt, reply, wait_until,
};

const FAILED: &str =
    "FAILED test_cart.py::test_total - assert 1 == 2\n=== 1 failed, 2 passed in 0.10s ===";
const PASSED: &str = "=== 3 passed in 0.10s ===";

/// A followed session whose turn has begun with this command.
fn running(command: &str) -> Fixture {
    let mut fixture = Fixture::new();
    fixture.chat.change_state(|state| state.set_all_followed(true));
    let now = clock::now();
    fixture.start_turn(&(prompt("Go", now) + &command_and_ask(command, now).0));
    fixture
}

/// The messages up to the one that has `text`, which is the last.
fn texts_until(fixture: &mut Fixture, text: &str) -> Vec<String> {
    let mut texts = Vec::new();
    wait_until(|| {
        texts.extend(fixture.texts_at_second(1));
        texts.iter().any(|sent| sent.contains(text))
    });
    texts.retain(|sent| !sent.starts_with('🔄'));
    texts
}

/// The agent records a success, whatever the output.
fn texts_of_turn(command: &str, output: &str) -> Vec<String> {
    let mut fixture = running(command);
    let now = clock::now();
    fixture.end_turn(&(command_result(output, false, now) + &last_reply("All pass.", now)));
    texts_until(&mut fixture, "All pass.")
}

#[test]
fn the_last_reply_carries_a_failed_verdict_and_why() {
    let texts = texts_of_turn("pytest | tail", FAILED);
    let last = "💬 Claude Code\nAll pass.\n\n🔴 Checks failed\npytest: failed (1 of 3)";
    assert_eq!(texts.last().unwrap(), last);
    assert!(
        texts.iter().any(|text| text.starts_with("❌ Bash error · test_cart.py::test_total")),
        "{texts:?}"
    );
}

#[test]
fn a_pass_is_one_line_and_a_turn_with_no_verdict_gains_none() {
    assert!(
        texts_of_turn("pytest", PASSED).last().unwrap().ends_with("All pass.\n\n🟢 Checks passed")
    );
    assert!(texts_of_turn("date", "today").last().unwrap().ends_with("All pass."));
}

#[test]
fn the_verdict_follows_a_reply_that_has_left_before_the_turn_ended() {
    let mut fixture = running("pytest | tail");
    let now = clock::now();
    fixture
        .memory
        .append(SESSION, &(command_result(FAILED, false, now) + &reply("All pass.", now)));
    texts_until(&mut fixture, "All pass.");
    let records = last_reply("", now);
    fixture.end_turn(records.split_once('\n').unwrap().1);
    assert_eq!(texts_until(&mut fixture, "Checks"), ["🔴 Checks failed\npytest: failed (1 of 3)"]);
}

#[test]
fn a_secret_in_a_command_is_not_sent_even_where_the_command_is_cut() {
    for padding in [0, 45] {
        let command = format!("pytest tests/{}.py --key {SECRET} | tail", "a".repeat(padding));
        let texts = texts_of_turn(&command, FAILED);
        assert!(texts.last().unwrap().contains("Checks failed"));
        assert!(!texts.concat().contains(&SECRET[..9]), "{texts:?}");
    }
}
