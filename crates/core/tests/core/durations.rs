//! A session's span, and the part of it in which the agent worked.

use serde_json::{Value, json};

use crate::records::{pi, with};
use crate::support::read;

fn at(time: &str, entry: Value) -> Value {
    with(entry, json!({"timestamp": format!("2026-01-01T{time}:00Z")}))
}

fn duration(header: Value, entries: impl IntoIterator<Item = Value>) -> String {
    read(&pi::session(header, entries)).viewer().header().duration.unwrap()
}

#[test]
fn the_working_time_leaves_out_pauses_and_questions() {
    let entries = [
        at("10:00", pi::user("go")),
        at("10:01", pi::call("a", "bash", json!({"command": "make"}))),
        at("10:11", pi::result("a", "", json!({}))),
        at("10:12", pi::call("q", "ask_user", json!({"question": "Which?"}))),
        at("11:00", pi::result("q", "Red", json!({}))),
        at("11:03", pi::reply("ok")),
        at("12:40", pi::user("on")),
        at("12:45", pi::reply("ok")),
    ];
    assert_eq!(duration(json!({}), entries), "2h 45m (20m working)");
}

#[test]
fn a_forks_span_starts_at_its_earliest_record_and_not_at_its_header() {
    let entries = [at("10:00", pi::user("go")), at("12:45", pi::reply("ok"))];
    assert_eq!(duration(at("12:12", json!({"branchedFrom": "/a.jsonl"})), entries), "2h 45m");
}
