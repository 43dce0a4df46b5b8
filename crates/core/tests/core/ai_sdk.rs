//! The AI SDK's UI message stream.

use serde_json::{Value, json};

use crate::protocols::{fixture, follow, is_rejected, unknowns};

fn mark(kind: &str) -> Value {
    json!({"type": kind})
}

fn delta(id: &str, delta: &str) -> Value {
    json!({"type": "text-delta", "id": id, "delta": delta})
}

fn call(id: &str) -> Value {
    json!({"type": "tool-input-available", "toolCallId": id, "toolName": "pay", "input": {}})
}

#[test]
fn a_reset_step_is_gone_and_reasons_steering_sources_and_files_are_shown() {
    let read = fixture("ai-sdk-steps.sse");
    read.check(&[
        "[Ran 2 commands · 1 rejected] success cancelled",
        "# Approval requested: It goes live",
        "# Rejected: Not today",
        "> Just tell me.",
        "It is built.",
        "# Source: CI (https://example.com/ci)",
        "# Attachment: image/png",
        "(success)",
    ]);
    assert!(is_rejected(&read, "b"));
    let session = &read.json()["session"];
    assert_eq!(session["model"], "small-2");
    assert_eq!(
        session["usage"],
        json!({"input": 6, "cache_read": 4, "cache_write": 0, "output": 3})
    );
    assert!(unknowns(&read).is_empty());
}

#[test]
fn a_call_that_was_reset_does_not_keep_the_turn_open() {
    let records = [
        mark("start"),
        delta("0", "Kept."),
        mark("start-step"),
        call("c"),
        mark("reset-step"),
        mark("finish"),
    ];
    follow(&records).live().check(&["Kept.", "(success)"]);
}

#[test]
fn an_approved_call_no_longer_waits() {
    let request = json!({"type": "tool-approval-request", "toolCallId": "c", "approvalId": "a", "reason": "A lot"});
    let response = json!({"type": "tool-approval-response", "approvalId": "a", "approved": true});
    let asked = [mark("start"), call("c"), request, mark("finish")];
    follow(&asked).check(&[
        "[Waiting to use pay] waiting",
        "# Approval requested: A lot",
        "(blocked)",
    ]);
    let read = follow(&[&asked[..], &[mark("start"), response]].concat()).live();
    read.check(&["[Using pay…] running", "# Approval requested: A lot", "(running)"]);
}

#[test]
fn interleaved_parts_stay_apart() {
    let records = [
        mark("start"),
        delta("a", "Sun "),
        delta("b", "Rain "),
        delta("a", "shines."),
        delta("b", "falls."),
        mark("finish"),
    ];
    follow(&records).check(&["Sun shines.", "Rain falls.", "(success)"]);
}

#[test]
fn a_reply_that_was_cut_short_has_not_succeeded() {
    let finish = json!({"type": "finish", "finishReason": "length"});
    follow(&[mark("start"), delta("a", "Sun"), finish]).check(&["Sun", "# length", "(error)"]);
}

#[test]
fn unknown_chunks_are_counted() {
    assert_eq!(
        unknowns(&follow(&[mark("start"), mark("data-own"), mark("custom"), mark("mood")])),
        ["mood"]
    );
}
