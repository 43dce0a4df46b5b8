//! The AI SDK's UI message stream.

use serde_json::{Value, json};
use tooltrail_core::{Ending, Lang, Transcript};

use crate::protocols::{fixture, follow, is_rejected, unknowns};
use crate::support::jsonl;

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

fn two_calls_that_wait() -> Vec<Value> {
    let request = |id| json!({"type": "tool-approval-request", "toolCallId": id, "approvalId": id});
    vec![mark("start"), call("c"), request("c"), call("d"), request("d"), mark("finish")]
}

fn output(id: &str) -> Value {
    json!({"type": "tool-output-available", "toolCallId": id, "output": "Paid"})
}

#[test]
fn a_second_approval_outlasts_the_run_that_acts_on_the_first() {
    let error = json!({"type": "error", "errorText": "A result is missing"});
    for end in [vec![mark("finish")], vec![error, mark("finish")]] {
        let mut records = [two_calls_that_wait(), vec![mark("start"), output("c")], end].concat();
        let report = follow(&records).json();
        assert_eq!(report["entries"][0]["calls"][1]["state"], "waiting");
        assert_eq!(report["session"]["status"], "blocked");
        records.extend([mark("start"), output("d"), mark("finish")]);
        assert_eq!(follow(&records).json()["session"]["status"], "success");
    }
}

#[test]
fn approvals_no_longer_wait_once_the_talk_has_moved_on() {
    let reply = vec![mark("start"), delta("a", "Fine."), mark("finish")];
    let report = follow(&[two_calls_that_wait(), reply].concat()).json();
    assert_eq!(report["entries"][0]["calls"][0]["state"], "interrupted");
    assert_eq!(report["session"]["status"], "success");
}

#[test]
fn a_hosts_prompt_or_results_end_the_wait_for_approvals() {
    let by_prompt: fn(&mut Transcript) = |transcript| transcript.prompt("Never mind");
    let by_results: fn(&mut Transcript) = |transcript| {
        transcript.result("c", Ending::Cancelled, "");
        transcript.result("d", Ending::Cancelled, "");
    };
    for end_the_wait in [by_prompt, by_results] {
        let mut transcript = Transcript::new();
        transcript.feed(&jsonl(&two_calls_that_wait()));
        end_the_wait(&mut transcript);
        transcript.feed(&jsonl(&[mark("start"), call("e"), output("e"), mark("finish")]));
        assert_eq!(transcript.session(Lang::En).status.unwrap(), "success");
    }
}

#[test]
fn a_question_that_the_app_is_to_answer_outlasts_its_stream() {
    let input = json!({"questions": [{"question": "Where to?"}]});
    let question = json!({"type": "tool-input-available", "toolCallId": "q", "toolName": "ask_user", "input": input});
    let report = follow(&[mark("start"), question, mark("finish")]).json();
    assert_eq!(report["entries"][0]["calls"][0]["state"], "waiting");
    assert_eq!(report["session"]["status"], "blocked");
}

#[test]
fn a_host_can_ask_about_a_call_after_its_stream_has_finished_and_after_a_rejection() {
    let mut transcript = Transcript::new();
    transcript.feed(&jsonl(&[mark("start"), call("c"), mark("finish")]));
    transcript.finish();
    let state = |transcript: &Transcript| transcript.card("c", Lang::En).unwrap().state;
    transcript.ask("c", "a");
    assert_eq!(state(&transcript), "waiting");
    transcript.result("c", Ending::Cancelled, "");
    assert_eq!(transcript.session(Lang::En).status.unwrap(), "running");
    transcript.ask("c", "a");
    assert_eq!(state(&transcript), "waiting");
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
