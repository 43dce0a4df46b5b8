//! Which results of calls are sent to the chat.

use tooltrail_runtime::clock;

use super::fixture::Fixture;
use super::support::{command_and_ask, command_result, last_reply, prompt, wait_until};

/// The result lines that a followed session sends for a command with this output.
fn result_lines(output: &str, is_error: bool) -> Vec<String> {
    let mut fixture = Fixture::new();
    fixture.chat.change_state(|state| state.set_all_followed(true));
    let now = clock::now();
    let (call, _ask) = command_and_ask("./stamp", now);
    fixture.start_turn(&(prompt("Go", now) + &call));
    fixture.end_turn(&(command_result(output, is_error, now) + &last_reply("Done.", now)));
    let mut texts = Vec::new();
    wait_until(|| {
        texts.extend(fixture.texts_at_second(1));
        texts.iter().any(|text| text.ends_with("Done."))
    });
    let lines = texts.iter().flat_map(|text| text.lines());
    lines.filter(|line| line.starts_with('📤')).map(str::to_owned).collect()
}

#[test]
fn an_empty_output_is_not_sent() {
    assert_eq!(result_lines("Built", false), ["📤 Bash · Built"]);
    for empty in ["", " \n", "\u{1b}[0m\n"] {
        assert!(result_lines(empty, false).is_empty(), "{empty:?}");
    }
}

#[test]
fn a_rejection_is_marked() {
    let refusal = "The user doesn't want to proceed with this tool use.";
    assert_eq!(result_lines(refusal, true), ["📤 Bash · rejected"]);
}
