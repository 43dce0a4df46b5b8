//! Copilot CLI's tokens, over resumes and compactions.

use serde_json::{Value, json};

use crate::copilot::event;
use crate::support::read;

fn response(output: Option<u64>) -> Value {
    event("assistant.message", json!({"content": "Done.", "outputTokens": output}))
}

fn shutdown(requests: u64, input: u64, output: u64) -> Value {
    let usage = json!({"inputTokens": input, "outputTokens": output});
    let metrics = json!({"big": {"requests": {"count": requests}, "usage": usage}});
    event("session.shutdown", json!({"modelMetrics": metrics}))
}

fn usage_record(input: u64, output: u64) -> Value {
    event("session.usage_record", json!({"usage": {"inputTokens": input, "outputTokens": output}}))
}

/// Checks the input and the output of a session that is resumed before each run but the first.
#[track_caller]
fn check(version: &str, runs: &[&[Value]], expected: [u64; 2]) {
    let start = event("session.start", json!({"sessionId": "s", "copilotVersion": version}));
    let records = runs.join(&event("session.resume", json!({})));
    let usage = read(&[vec![start], records].concat()).session.usage().unwrap();
    assert_eq!([usage.input_total(), usage.output], expected);
}

#[test]
fn sums_that_start_again_are_added_up() {
    let first = [response(None), shutdown(1, 900, 30)];
    check("1.0.10", &[&first, &[response(None), shutdown(1, 200, 10)]], [1100, 40]);
    let longer = [response(None), response(None), shutdown(2, 2000, 50)];
    check("1.0.10", &[&first, &longer], [2900, 80]);
    let first = [response(Some(30)), shutdown(1, 900, 30)];
    check("1.0.60", &[&first, &[response(Some(50)), shutdown(2, 2000, 50)]], [2900, 80]);
}

#[test]
fn a_sum_that_goes_on_is_counted_once() {
    let first = [response(None), shutdown(1, 900, 30)];
    let second = [response(None), shutdown(2, 1100, 40)];
    check("1.0.80", &[&first, &second, &[shutdown(2, 1100, 40)]], [1100, 40]);
    // A newer version has resumed these.
    check("1.0.10", &[&first, &second], [1100, 40]);
    let first = [response(Some(30)), shutdown(1, 900, 30)];
    check("1.0.60", &[&first, &[response(Some(10)), shutdown(2, 1100, 40)]], [1100, 40]);
}

#[test]
fn a_record_for_each_response_takes_over_from_the_sums() {
    let first = [response(None), shutdown(1, 900, 30)];
    let second = [usage_record(200, 10), response(Some(10)), shutdown(2, 1100, 40)];
    check("1.0.80", &[&first, &second], [1100, 40]);
}

#[test]
fn a_compaction_counts_and_tells_its_sizes() {
    let compaction = |spent: Value| {
        let data = json!({"success": true, "preCompactionTokens": 900, "postCompactionTokens": 80, "compactionTokensUsed": spent});
        event("session.compaction_complete", data)
    };
    let new = compaction(json!({"inputTokens": 950, "outputTokens": 70}));
    let old = compaction(json!({"input": 950, "cachedInput": 500, "output": 70}));
    check("1.0.102", &[&[usage_record(900, 30), new.clone(), shutdown(1, 900, 30)]], [1850, 100]);
    check("1.0.10", &[&[response(Some(30)), old, shutdown(1, 900, 30)]], [1850, 100]);
    let outline = read(&[event("session.start", json!({})), new]).outline();
    assert_eq!(outline, ["# Conversation compacted from 900 to 80 tokens"]);
}
