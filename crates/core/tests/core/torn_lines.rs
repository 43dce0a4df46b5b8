//! Lines on which an agent was cut off, and then went on.

use serde_json::json;

use crate::records::claude::*;
use crate::records::with;
use crate::support::read_bytes;

const SKIPPED: &str = "# Skipped 1 line that could not be read";

#[test]
fn a_whole_record_is_read_wherever_the_one_before_it_was_torn() {
    let time = json!({"timestamp": "2026-01-01T10:00:00Z"});
    let records =
        session([user("go"), reply("lost {\"应\"} \\"), with(reply("kept } \\\" {"), time)]);
    let [prompt, torn, whole] = [0, 1, 2].map(|index| records[index].to_string().into_bytes());
    for length in 1..torn.len() {
        let file = [&prompt[..], b"\n", &torn[..length], &whole, b"\n"].concat();
        read_bytes([&*file]).check(&["> go", "kept } \\\" {", SKIPPED, "(success)"]);
    }
}

#[test]
fn a_part_of_a_torn_record_is_never_taken_for_a_record() {
    let records = session([
        user("go"),
        call("a", "Bash", json!({"type": "user", "message": {"content": "no"}})),
    ]);
    let torn = records[1].to_string();
    for length in 1..torn.len() {
        let file = format!("{}\n{}\n", records[0], &torn[..length]);
        read_bytes([file.as_bytes()]).check(&["> go", "# Interrupted", SKIPPED, "(interrupted)"]);
    }
}

#[test]
fn records_that_lack_only_the_newline_between_them_are_both_read() {
    let records = session([user("go"), reply("ok")]);
    read_bytes([format!("{}{}\n", records[0], records[1]).as_bytes()]).check(&[
        "> go",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_whole_record_after_a_torn_one_needs_no_newline() {
    let records = session([user("go"), reply("ok")]);
    let file = format!("{}\n{{\"type\":\"assis{}", records[0], records[1]);
    read_bytes([file.as_bytes()]).check(&["> go", "ok", SKIPPED, "(success)"]);
}
