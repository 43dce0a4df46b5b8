//! The public face alone, with the streams that embedders have.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tooltrail_core::{Ending, Lang, Op, ToolRow, Transcript};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn told(transcript: &Transcript) -> Vec<String> {
    let line = |entry: &Value| {
        let calls = entry["calls"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|call| format!(" [{}]", call["state"].as_str().unwrap()));
        let words = [
            &entry["summary"]["label"],
            &entry["text"],
            &entry["steps"][0]["target"],
            &entry["kind"],
        ]
        .into_iter()
        .find_map(Value::as_str);
        words.unwrap().to_owned() + &calls.collect::<String>()
    };
    json!(transcript.entries(Lang::En)).as_array().unwrap().iter().map(line).collect()
}

/// Feeds a stream up to and with the line that has `mark`, and returns the rest.
fn until<'t>(transcript: &mut Transcript, text: &'t str, mark: &str) -> &'t str {
    let (start, rest) =
        text.split_at(text.find(mark).map(|at| at + text[at..].find('\n').unwrap() + 1).unwrap());
    transcript.feed(start.as_bytes());
    rest
}

#[test]
fn the_ai_sdks_input_streams_and_its_approval_outlasts_the_run() {
    let (mut transcript, text) =
        (Transcript::new(), fs::read_to_string(fixture("streams/ai-sdk.sse")).unwrap());
    transcript.prompt("Ship it");
    let rest = until(&mut transcript, &text, "npm te");
    let card = transcript.card("a", Lang::En).unwrap();
    assert_eq!((&*card.state, card.subtitle.as_deref()), ("streaming", Some("npm te")));
    let rest = until(&mut transcript, rest, "preliminary");
    assert_eq!(
        transcript.card("a", Lang::En).map(|card| [card.state, card.output]).unwrap(),
        ["running", "1 of 2"]
    );
    let rest = until(&mut transcript, rest, "[DONE]");
    transcript.finish();
    assert_eq!(transcript.session(Lang::En).status, Some("blocked"));
    assert_eq!(
        json!(transcript.entries(Lang::En))[3]["calls"][1],
        json!({"id": "b", "name": "deploy", "kind": "other", "state": "waiting", "approval": "ok-1",
            "started": null, "ended": null, "checks": [], "entries": []})
    );
    transcript.feed(rest.as_bytes());
    assert_eq!(
        told(&transcript),
        [
            "Ship it",
            "Thought",
            "I'll run the tests.",
            "Ran a command, used deploy [error] [cancelled]",
            "Nothing was deployed."
        ]
    );
    assert_eq!(
        (transcript.session(Lang::En).status, transcript.session(Lang::En).bad_lines),
        (Some("success"), 0)
    );
}

#[test]
fn ag_ui_reads_the_same_as_events_lines_or_a_list() {
    let text = fs::read_to_string(fixture("streams/ag-ui.sse")).unwrap();
    let events: Vec<Value> = text
        .lines()
        .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
        .collect();
    let lines: String = events.iter().map(|event| format!("{event}\n\n")).collect();
    for form in [
        text.replace('\n', "\r\n"),
        text.replace("data: ", "event: message\ndata:"),
        lines,
        json!(events).to_string(),
        format!("\u{FEFF}\n{:#}\n", json!(events)),
    ] {
        let mut transcript = Transcript::new();
        form.as_bytes().chunks(7).for_each(|bytes| transcript.feed(bytes));
        transcript.finish();
        assert_eq!(
            told(&transcript),
            [
                "Tidy the drafts.",
                "Looking first.",
                "Read draft.md, used delete_file [success] [success]",
                "It is gone."
            ]
        );
        assert_eq!(transcript.card("a", Lang::En).unwrap().output, "Old words");
    }
}

#[test]
fn changes_add_up_to_the_entries() {
    for name in [
        "claude/session.jsonl",
        "claude/stream.jsonl",
        "browser/session.jsonl",
        "pi/session.jsonl",
        "stored/hosted-1.jsonl",
        "streams/ai-sdk.sse",
        "streams/ag-ui.sse",
        "streams/ai-sdk-steps.sse",
        "streams/ag-ui-history.sse",
        "streams/acp-v1.jsonl",
        "streams/acp-v2.jsonl",
    ] {
        let (mut transcript, mut shown) = (Transcript::new(), Vec::new());
        transcript.group_page_sessions();
        for (number, line) in
            fs::read_to_string(fixture(name)).unwrap().split_inclusive('\n').enumerate()
        {
            transcript.feed(line.as_bytes());
            (number % 7 == 6).then(|| transcript.finish());
            let changes = transcript.changes(Lang::En);
            shown.splice(changes.first.., changes.entries);
            assert_eq!(shown, transcript.entries(Lang::En), "{name}, line {number}");
        }
    }
}

#[test]
fn a_change_in_a_long_turn_reports_only_its_end() {
    let mut transcript = Transcript::new();
    for number in 0..100 {
        transcript.reply("Next.");
        transcript.call(&number.to_string(), "Bash", "make");
        transcript.changes(Lang::En);
        transcript.result(&number.to_string(), Ending::Success, "");
    }
    assert_eq!(transcript.changes(Lang::En).first, 199);
    assert_eq!(transcript.changes(Lang::Zh).first, 0);
}

#[test]
fn a_host_adds_names_rows_page_tools_captures_a_ledger_and_a_heading() {
    let (mut transcript, mut row) = (Transcript::new(), ToolRow::new("Checked {city}"));
    row.running = Some("Checking {city}{nothing}".to_owned());
    transcript.describe_tool("get_weather", row);
    transcript.map_tool("save", "Write");
    transcript.add_page_tool("page", None);
    transcript.call("w", "getWeather", r#"{"city": "Oslo"}"#);
    assert_eq!(transcript.card("w", Lang::En).unwrap().title, "Checking Oslo");
    transcript.heading("w", "Looked outside");
    transcript.reply("Dry.");
    transcript.call("s", "save", r#"{"path": "a.md", "content": "1\n2\n"}"#);
    transcript.call("p", "page", r##"{"action": "fill", "selector": "#x", "value": "hunter2-9"}"##);
    transcript.capture("p", "Password", None);
    transcript.call("l", "page", r#"{"action": "look"}"#);
    ["w", "s", "p", "l"].into_iter().for_each(|id| transcript.result(id, Ending::Success, ""));
    transcript.ledger("a.md", Op::Edit, 2, 5);
    assert_eq!(told(&transcript)[2], "Created a.md [success]");
    transcript.end_turn(Ending::Success);
    assert_eq!(
        told(&transcript),
        [
            "Looked outside [success]",
            "Dry.",
            "Edited a.md [success]",
            "Password [success] [success]",
            "files"
        ]
    );
    assert_eq!(json!(transcript.entries(Lang::En))[2]["summary"]["removed"], 5);
    assert!(!transcript.card("p", Lang::En).unwrap().input.contains("hunter2"));
}

#[test]
fn gemini_folds_a_rewind_and_keeps_its_history_through_a_compaction() {
    let message = |id: &str, kind: &str, text: &str| json!({"id": id, "type": kind, "content": [{"text": text}]});
    let records = [
        json!({"sessionId": "s", "projectHash": "h"}),
        message("1", "user", "One"),
        message("2", "gemini", "First."),
        message("3", "user", "Two"),
        json!({"$rewindTo": "3"}),
        json!({"$set": {"messages": [message("4", "user", "<state_snapshot>So far</state_snapshot>"), message("5", "user", "One")]}}),
        message("6", "user", "Three"),
        message("7", "info", "Request cancelled."),
    ];
    let mut transcript = Transcript::new();
    records.iter().for_each(|record| transcript.feed(format!("{record}\n").as_bytes()));
    assert_eq!(
        told(&transcript),
        ["One", "First.", "Rewound 1 turn", "Conversation compacted", "Three", "Stopped"]
    );
}

/// Feeds the pieces one by one, and checks that the changes add up to what the whole gives.
#[track_caller]
fn check_pieces(pieces: &[String]) {
    let (mut whole, mut live, mut shown) = (Transcript::new(), Transcript::new(), Vec::new());
    whole.feed(pieces.concat().as_bytes());
    for piece in pieces {
        live.feed(piece.as_bytes());
        let changes = live.changes(Lang::En);
        shown.splice(changes.first.., changes.entries);
    }
    assert!(!shown.is_empty());
    assert_eq!(shown, whole.entries(Lang::En));
}

#[test]
fn only_a_first_line_opens_a_document() {
    check_pieces(&[": a comment\n".into(), "[\n".into()]);
}

#[test]
fn a_sub_agent_that_loses_its_call_to_another_is_a_change() {
    let records = [
        json!({"type": "session.start", "data": {"sessionId": "s"}}),
        json!({"type": "tool.execution_start", "data": {"toolCallId": "t", "toolName": "task", "arguments": {"prompt": "Look"}}}),
        json!({"type": "user.message", "agentId": "a", "data": {"content": "Look"}}),
        json!({"type": "assistant.message", "data": {"content": "Started"}}),
        json!({"type": "subagent.started", "agentId": "b", "data": {"toolCallId": "t"}}),
    ];
    check_pieces(&records.map(|record| format!("{record}\n")));
}

#[test]
fn a_call_that_its_turns_end_left_open_is_a_change_though_the_turn_goes_on() {
    let lines = |records: &[Value]| records.iter().map(|record| format!("{record}\n")).collect();
    let (call, said) = (
        json!({"type": "tool-input-available", "toolCallId": "a", "toolName": "deploy", "input": {}}),
        json!({"type": "text-delta", "id": "0", "delta": "Deploying."}),
    );
    check_pieces(&[
        lines(&[json!({"type": "start"}), call, said.clone()]),
        lines(&[json!({"type": "abort"}), said]),
    ]);
}
