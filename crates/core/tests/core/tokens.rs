//! A session's tokens, and the sizes before and after a compaction.

use serde_json::{Value, json};

use crate::records::{claude, codex, pi, with};
use crate::support::{Read, read};

#[track_caller]
fn check(session: &Read, expected: [u64; 4]) {
    let usage = &session.json()["session"]["usage"];
    let keys = ["input", "cache_read", "cache_write", "output"];
    assert_eq!(keys.map(|key| usage[key].as_u64().unwrap()), expected);
}

fn usage(input: u64, output: u64) -> Value {
    json!({"input_tokens": input, "output_tokens": output})
}

fn count(total: Value, last: Value) -> Value {
    codex::event(
        "token_count",
        json!({"info": {"total_token_usage": total, "last_token_usage": last}}),
    )
}

fn response(id: &str, usage: Value) -> Value {
    json!({"type": "token_usage_record", "payload": {"response_id": id, "usage": usage}})
}

fn reply(id: &str, usage: Value) -> Value {
    json!({"type": "assistant", "message": {"id": id, "content": "ok", "usage": usage}})
}

#[test]
fn a_total_that_starts_again_is_added_even_if_it_is_then_higher() {
    let counts = [
        count(usage(100, 10), usage(100, 10)),
        count(usage(100, 10), usage(100, 10)),
        count(usage(500, 50), usage(500, 50)),
        count(usage(900, 60), usage(400, 10)),
        count(usage(30, 3), usage(30, 3)),
    ];
    check(&read(&codex::session(counts)), [1030, 0, 0, 73]);
}

#[test]
fn codexs_cache_writes_are_not_input() {
    let cached =
        with(usage(100, 5), json!({"cached_input_tokens": 60, "cache_write_input_tokens": 30}));
    check(&read(&codex::session([count(cached.clone(), cached)])), [10, 60, 30, 5]);
}

#[test]
fn a_response_counts_once_whether_it_has_a_record_a_total_or_both() {
    let records = [
        count(usage(100, 10), usage(100, 10)),
        response("a", usage(200, 20)),
        count(usage(100, 10), usage(100, 10)),
        count(usage(300, 30), usage(200, 20)),
        response("summary", usage(1000, 100)),
        json!({"type": "compacted", "payload": {"message": ""}}),
        count(usage(300, 30), json!({"total_tokens": 40})),
    ];
    let session = read(&codex::session(records));
    check(&session, [1300, 0, 0, 130]);
    session.check(&["> go", "# Conversation compacted from 200 to 40 tokens", "(success)"]);
}

#[test]
fn an_advisor_counts_once_over_the_records_of_its_response() {
    let iterations = [
        with(usage(7, 1), json!({"type": "message"})),
        with(usage(1000, 50), json!({"type": "advisor_message"})),
        with(usage(9, 2), json!({"type": "message"})),
    ];
    let record = reply("m", with(usage(16, 3), json!({"iterations": iterations})));
    check(&read(&claude::session([claude::user("go"), record.clone(), record])), [1016, 0, 0, 53]);
}

#[test]
fn a_response_in_a_progress_record_counts_unless_its_sub_agents_file_has_it() {
    let copy =
        json!({"type": "agent_progress", "agentId": "x", "message": reply("s", usage(500, 5))});
    let progress = json!({"type": "progress", "parentToolUseID": "t", "data": copy});
    let records = claude::session([
        claude::user("go"),
        claude::call("t", "Task", json!({"prompt": "look"})),
        progress.clone(),
        progress,
        reply("m", usage(10, 1)),
    ]);
    check(&read(&records), [510, 0, 0, 6]);
    let child = claude::sub_agent("x", [claude::user("look"), reply("s", usage(500, 5))]);
    check(&read(&records).with_child(&child), [10, 0, 0, 1]);
    check(&read(&records).with_child(&child[..1]), [510, 0, 0, 6]);
}

#[test]
fn pi_counts_summaries_and_what_tools_spend() {
    let spent = json!({"usage": {"input": 100, "output": 10}});
    let entries = [
        pi::user("go"),
        pi::call("a", "ls", json!({})),
        pi::result("a", "", spent.clone()),
        with(json!({"type": "usage"}), spent.clone()),
        with(json!({"type": "branch_summary", "summary": "s"}), spent.clone()),
        with(json!({"type": "compaction", "summary": "s", "tokensBefore": 5100}), spent),
    ];
    let session = read(&pi::session(json!({}), entries));
    check(&session, [400, 0, 0, 40]);
    assert!(
        session.outline().contains(&"# Conversation compacted from 5.1k tokens | s".to_owned())
    );
}

#[test]
fn claudes_compaction_has_its_sizes_and_its_summary_in_one_notice() {
    let sizes = json!({"preTokens": 170_000, "postTokens": 900});
    let records = [
        json!({"type": "system", "subtype": "compact_boundary", "compactMetadata": sizes}),
        with(claude::user("So far"), json!({"isCompactSummary": true})),
    ];
    read(&claude::session(records))
        .check(&["# Conversation compacted from 170.0k to 900 tokens | So far"]);
}
