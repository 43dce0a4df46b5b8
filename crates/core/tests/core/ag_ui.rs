//! AG-UI's events.

use serde_json::{Value, json};
use tooltrail_core::{Lang, Transcript};

use crate::protocols::{fixture, follow, is_rejected, output, unknowns};
use crate::support::jsonl;

fn start() -> Value {
    json!({"type": "RUN_STARTED", "threadId": "t"})
}

fn start_with(input: Value) -> Value {
    json!({"type": "RUN_STARTED", "threadId": "t", "input": input})
}

fn finish() -> Value {
    json!({"type": "RUN_FINISHED"})
}

fn interrupt(interrupt: Value) -> Value {
    json!({"type": "RUN_FINISHED", "outcome": {"type": "interrupt", "interrupts": [interrupt]}})
}

fn open(id: &str, role: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_START", "messageId": id, "role": role})
}

fn content(id: &str, delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": delta})
}

fn chunk(id: &str, role: &str, delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": id, "role": role, "delta": delta})
}

fn call(id: &str) -> Value {
    json!({"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": "pay", "delta": "{}"})
}

fn message(id: &str, role: &str, content: &str) -> Value {
    json!({"id": id, "role": role, "content": content})
}

fn snapshot(messages: &[Value]) -> Value {
    json!({"type": "MESSAGES_SNAPSHOT", "messages": messages})
}

#[test]
fn lists_add_earlier_turns_prompts_and_results_in_their_places() {
    let read = fixture("ag-ui-history.sse");
    read.check(&[
        "> Hello",
        "Hi.",
        "[Ran a command] success",
        "> Book a trip.",
        "[Thought]",
        "Let me see.",
        "[Used pick_date, ran sub-agent fares · done] success success",
        "  Trains are cheap.",
        "[Which class?] success",
        "Booked.",
        "(success)",
    ]);
    assert_eq!(
        [output(&read, "old"), output(&read, "c"), output(&read, "i")],
        ["Monday", "May", "Second"]
    );
    assert_eq!(read.json()["session"]["model"], "small-2");
    assert!(unknowns(&read).is_empty());
}

#[test]
fn roles_are_told_apart_and_interleaved_messages_stay_apart() {
    let records = [
        start(),
        open("s", "developer"),
        content("s", "Rules."),
        chunk("u", "user", "Tell "),
        chunk("u", "user", "me."),
        open("a", "assistant"),
        open("b", "assistant"),
        content("a", "Sun "),
        content("b", "Rain "),
        content("a", "shines."),
        content("b", "falls."),
        finish(),
    ];
    follow(&records).check(&["> Tell me.", "Sun shines.", "Rain falls.", "(success)"]);
}

#[test]
fn an_open_message_is_not_settled_though_another_follows_it() {
    let read = follow(&[
        start(),
        open("a", "assistant"),
        content("a", "Sun "),
        chunk("b", "assistant", "Rain"),
    ])
    .live();
    assert!(!read.viewer().entries(None)[0].settled);
}

#[test]
fn a_snapshot_corrects_a_message_and_repeats_nothing() {
    let list =
        snapshot(&[message("u", "user", "Hello"), message("a", "assistant", "Hello to you.")]);
    follow(&[start(), chunk("a", "assistant", "Hel"), list.clone(), finish(), list]).check(&[
        "> Hello",
        "Hello to you.",
        "(success)",
    ]);
}

#[test]
fn a_snapshot_alone_is_a_whole_conversation() {
    let list = snapshot(&[
        message("1", "user", "One"),
        message("2", "assistant", "Yes."),
        message("3", "user", "Two"),
        message("4", "assistant", "Yes."),
    ]);
    let expected = ["> One", "Yes.", "> Two", "Yes.", "(success)"];
    follow(std::slice::from_ref(&list)).check(&expected);
    follow(&[start(), list, finish()]).check(&expected);
}

#[test]
fn a_prompt_that_the_host_gave_is_not_repeated() {
    let mut transcript = Transcript::new();
    transcript.prompt("Hello");
    transcript.feed(&jsonl(&[
        start(),
        chunk("a", "assistant", "Hi."),
        snapshot(&[message("u", "user", "Hello")]),
        finish(),
    ]));
    assert_eq!(transcript.entries(Lang::En).len(), 2);
}

#[test]
fn a_prompt_may_repeat_the_words_of_an_earlier_one() {
    let again = start_with(json!({"messages": [message("2", "user", "More")]}));
    let records = [start(), chunk("1", "user", "More"), finish(), again, finish()];
    follow(&records).check(&["> More", "> More", "(success)"]);
}

#[test]
fn a_result_in_the_next_input_may_be_an_error() {
    let failure =
        json!({"id": "r", "role": "tool", "toolCallId": "c", "content": "", "error": "No card"});
    let read = follow(&[
        start(),
        call("c"),
        finish(),
        start_with(json!({"messages": [failure]})),
        finish(),
    ]);
    read.check(&["[Used pay · 1 failed] error", "(success)"]);
    assert_eq!(output(&read, "c"), "No card");
}

#[test]
fn a_new_prompt_ends_the_turn_that_waited() {
    let input = json!({"messages": [message("u", "user", "Never mind")]});
    let read = follow(&[
        start(),
        call("c"),
        finish(),
        start_with(input),
        chunk("a", "assistant", "Fine."),
        finish(),
    ]);
    read.check(&["[Used pay] interrupted", "> Never mind", "Fine.", "(success)"]);
}

#[test]
fn an_interrupt_without_a_call_blocks_until_the_next_run() {
    let asked = [
        start(),
        interrupt(json!({"id": "i", "reason": "input_required", "message": "What size?"})),
    ];
    follow(&asked).check(&["[What size?] waiting", "(blocked)"]);
    let unanswered = [start(), chunk("a", "assistant", "Large."), finish()];
    follow(&[&asked[..], &unanswered].concat()).check(&[
        "# Asked: What size?",
        "Large.",
        "(success)",
    ]);
    let cancelled =
        [start_with(json!({"resume": [{"interruptId": "i", "status": "cancelled"}]})), finish()];
    follow(&[&asked[..], &cancelled].concat()).check(&["[What size?] cancelled", "(success)"]);
}

#[test]
fn a_resume_approves_or_rejects_the_call() {
    let asked = [
        start(),
        call("c"),
        interrupt(json!({"id": "i", "toolCallId": "c", "message": "It is a lot"})),
    ];
    follow(&asked).check(&[
        "[Waiting to use pay] waiting",
        "# Approval requested: It is a lot",
        "(blocked)",
    ]);
    let answered = |approved: bool| {
        let resume =
            json!([{"interruptId": "i", "status": "resolved", "payload": {"approved": approved}}]);
        follow(&[&asked[..], &[start_with(json!({"resume": resume}))]].concat()).live()
    };
    assert_eq!(answered(true).json()["entries"][0]["calls"][0]["state"], "running");
    assert!(is_rejected(&answered(false), "c"));
}

fn two_calls_that_wait() -> Vec<Value> {
    let interrupts = json!([{"id": "i", "toolCallId": "c"}, {"id": "j", "toolCallId": "d"}]);
    let outcome = json!({"type": "interrupt", "interrupts": interrupts});
    vec![start(), call("c"), call("d"), json!({"type": "RUN_FINISHED", "outcome": outcome})]
}

fn resolved(id: &str, payload: Value) -> Value {
    json!({"interruptId": id, "status": "resolved", "payload": payload})
}

fn resume(entries: &[Value]) -> Value {
    start_with(json!({"resume": entries}))
}

fn result(call: &str) -> Value {
    json!({"type": "TOOL_CALL_RESULT", "toolCallId": call, "content": "Over"})
}

#[test]
fn a_result_does_not_make_a_success_of_a_rejected_or_cancelled_call() {
    let cancelled = json!({"interruptId": "j", "status": "cancelled"});
    let mut records = two_calls_that_wait();
    records.push(resume(&[resolved("i", json!({"approved": false})), cancelled]));
    records.extend([result("c"), result("d"), finish()]);
    let report = follow(&records).json();
    let calls = &report["entries"][0]["calls"];
    assert_eq!([&calls[0]["state"], &calls[1]["state"]], ["cancelled", "cancelled"]);
}

#[test]
fn an_interrupt_that_a_resume_leaves_out_goes_on_waiting() {
    let mut records = two_calls_that_wait();
    records.extend([resume(&[resolved("i", json!(true))]), result("c"), finish()]);
    follow(&records).check(&["[Waiting to use pay] success waiting", "(blocked)"]);
    records.extend([resume(&[resolved("j", json!(true))]), result("d"), finish()]);
    assert_eq!(follow(&records).json()["session"]["status"], "success");
}

#[test]
fn answers_that_a_run_refuses_are_asked_for_again() {
    let answers = resume(&[resolved("i", json!(true)), resolved("j", json!(false))]);
    let error = json!({"type": "RUN_ERROR", "message": "Expired"});
    for refusal in [vec![answers.clone(), error.clone()], vec![error.clone()]] {
        let read = follow(&[two_calls_that_wait(), refusal].concat());
        let report = read.json();
        let calls = &report["entries"][0]["calls"];
        assert_eq!([&calls[0]["state"], &calls[1]["state"]], ["waiting", "waiting"]);
        assert_eq!(report["entries"][1]["text"], "Expired");
        assert_eq!(report["session"]["status"], "blocked");
        assert!(!is_rejected(&read, "d"));
    }
    let later_failure = [two_calls_that_wait(), vec![answers, result("c"), error]].concat();
    assert_eq!(follow(&later_failure).json()["session"]["status"], "error");
}

#[test]
fn a_confirmation_is_approved_or_rejected() {
    let asked = interrupt(json!({"id": "i", "reason": "confirmation", "message": "Go on?"}));
    assert_eq!(follow(&[start(), asked.clone()]).json()["session"]["status"], "blocked");
    for (payload, state) in [(true, "success"), (false, "cancelled")] {
        let mut transcript = Transcript::new();
        let answer = resume(&[resolved("i", json!(payload))]);
        transcript.feed(&jsonl(&[start(), asked.clone(), answer, finish()]));
        let card = transcript.card("i", Lang::En).unwrap();
        assert_eq!((card.state.as_str(), card.input.as_str()), (state, r#"{"message":"Go on?"}"#));
    }
}

#[test]
fn an_interrupt_asks_a_question_for_each_field_even_if_it_names_a_call() {
    let properties =
        json!({"class": {"enum": ["First", "Second"]}, "seats": {"title": "How many?"}});
    let asked = interrupt(json!({
        "id": "c",
        "toolCallId": "c",
        "reason": "input_required",
        "responseSchema": {"properties": properties},
    }));
    let answer = resume(&[resolved("c", json!({"class": "First", "seats": 2}))]);
    let mut transcript = Transcript::new();
    transcript.feed(&jsonl(&[start(), call("c"), asked, answer]));
    let card = transcript.card("c#1", Lang::En).unwrap();
    let input: Value = serde_json::from_str(&card.input).unwrap();
    assert_eq!(input["questions"][0]["options"], json!(["First", "Second"]));
    assert_eq!(input["questions"][1]["question"], "How many?");
    assert_eq!(card.output, "First\n2");
    assert_eq!(transcript.card("c", Lang::En).unwrap().state, "running");
}

#[test]
fn a_sub_agent_that_is_cancelled_or_fails_has_not_succeeded() {
    let started = json!({"type": "SUBAGENT_STARTED", "subagentRunId": "k", "name": "payer", "parentToolCallId": "c"});
    let result = json!({"type": "TOOL_CALL_RESULT", "toolCallId": "c", "content": "Over"});
    for (end, state) in [
        (json!({"type": "RUN_FINISHED", "outcome": {"type": "cancelled"}}), "cancelled"),
        (
            json!({"type": "SUBAGENT_FINISHED", "subagentRunId": "k", "outcome": {"type": "cancelled"}}),
            "cancelled",
        ),
        (json!({"type": "SUBAGENT_ERROR", "subagentRunId": "k", "message": "Broke"}), "error"),
    ] {
        let read = follow(&[start(), call("c"), started.clone(), end, result.clone()]);
        assert_eq!(read.json()["entries"][0]["calls"][0]["state"], state);
    }
}

#[test]
fn unknown_events_and_parts_are_counted() {
    let parts = json!([{"type": "text", "text": "See"}, {"type": "document", "source": {"type": "url", "value": "https://example.com/a.pdf"}}, {"type": "smell"}]);
    let input = json!({"messages": [{"id": "u", "role": "user", "content": parts}]});
    let read = follow(&[
        start_with(input),
        json!({"type": "STATE_DELTA"}),
        json!({"type": "MOOD"}),
        finish(),
    ]);
    read.check(&[
        "> See",
        "# Attachment: https://example.com/a.pdf",
        "# Content of type smell",
        "(success)",
    ]);
    assert_eq!(unknowns(&read), ["MOOD", "smell"]);
}

#[test]
fn a_sub_agents_interrupt_blocks_the_session() {
    let started = json!({"type": "SUBAGENT_STARTED", "subagentRunId": "k", "name": "payer", "parentToolCallId": "c"});
    let mut inner = call("d");
    inner["subagentRunId"] = json!("k");
    let suspended = json!({"type": "SUBAGENT_FINISHED", "subagentRunId": "k", "outcome": {"type": "suspended"}});
    let asked = interrupt(json!({"id": "i", "toolCallId": "d", "subagentRunId": "k"}));
    let report = follow(&[start(), call("c"), started, inner, suspended, asked]).json();
    assert_eq!(report["session"]["status"], "blocked");
    assert_eq!(report["entries"][0]["calls"][0]["entries"][0]["calls"][0]["state"], "waiting");
}
