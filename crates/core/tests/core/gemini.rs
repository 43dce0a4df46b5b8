//! Gemini CLI's history, prompts and calls.

use serde_json::{Value, json};

use crate::support::{Read, read};

const SNAPSHOT: &str = "<state_snapshot>So far</state_snapshot>";
const ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";

fn message(id: &str, kind: &str, text: &str) -> Value {
    json!({"id": id, "type": kind, "content": [{"text": text}]})
}

fn response(id: &str, text: &str) -> Value {
    json!({"id": id, "type": "gemini", "content": text, "model": "big"})
}

/// A response with one call, which has these fields besides its id.
fn call(mut fields: Value) -> Value {
    fields["id"] = json!("c");
    json!({"id": "g", "type": "gemini", "content": "", "model": "big", "toolCalls": [fields]})
}

fn result(key: &str, text: &str) -> Value {
    json!([{"functionResponse": {"id": "c", "name": "write_file", "response": {key: text}}}])
}

fn reopened() -> Value {
    json!({"$set": {"sessionId": "s"}})
}

fn removed(ids: &[&str]) -> Value {
    json!({"$patch": {"removeIds": ids}})
}

/// A session whose first turn is "One", "First.".
fn session(records: &[Value]) -> Read {
    let header = json!({"sessionId": "s", "projectHash": "h"});
    read(&[&[header, message("1", "user", "One"), response("2", "First.")], records].concat())
}

/// The records of a compaction that keeps the first turn. Their ids start with `prefix`.
fn compaction(prefix: &str, summary: &str) -> Vec<Value> {
    let texts =
        [("user", summary), ("gemini", ACKNOWLEDGEMENT), ("user", "One"), ("gemini", "First.")];
    let with_id = |(number, (kind, text))| message(&format!("{prefix}{number}"), kind, text);
    texts.into_iter().enumerate().map(with_id).collect()
}

#[test]
fn a_compaction_is_one_notice_and_repeats_no_turn() {
    for (summary, shown) in [(SNAPSHOT, "So far"), ("In no set form", "In no set form")] {
        let appended = [compaction("a", summary), vec![removed(&["1", "2"])]].concat();
        let listed = vec![json!({"$set": {"messages": compaction("a", summary)}})];
        for records in [appended, listed] {
            let again = vec![message("3", "user", "One"), response("4", "Again.")];
            let notice = format!("# Conversation compacted | {shown}");
            session(&[vec![reopened()], records, again].concat()).check(&[
                "> One",
                "First.",
                &notice,
                "> One",
                "Again.",
                "(success)",
            ]);
        }
    }
}

#[test]
fn a_resume_does_not_repeat_the_compaction() {
    let resume = vec![reopened(), json!({"$set": {"messages": compaction("b", SNAPSHOT)}})];
    let resume_again =
        [vec![reopened()], compaction("c", SNAPSHOT), vec![removed(&["b0"])]].concat();
    let read = session(&[compaction("a", SNAPSHOT), resume, resume_again].concat());
    let notice = "# Conversation compacted | So far".to_owned();
    read.check(&["> One", "First.", &notice, "(success)"]);
}

#[test]
fn the_first_prompt_after_a_resume_is_a_prompt() {
    let updated = json!({"$set": {"lastUpdated": "2026-01-01T00:00:00Z"}});
    let read = session(&[reopened(), message("3", "user", "One"), updated]).live();
    read.check(&["> One", "First.", "> One", "(running)"]);
}

#[test]
fn a_prompt_that_mentions_a_snapshot_is_a_prompt() {
    let read =
        session(&[message("3", "user", "What is <state_snapshot>?"), response("4", "A tag.")]);
    read.check(&["> One", "First.", "> What is <state_snapshot>?", "A tag.", "(success)"]);
}

#[test]
fn a_history_that_is_written_again_is_shown_once() {
    let context = message("a", "user", "<session_context>Here</session_context>");
    let copies = [message("b", "user", "One"), message("c", "gemini", "First.")];
    session(&[&[context], &copies[..], &[removed(&["1", "2"])]].concat()).check(&[
        "> One",
        "First.",
        "(success)",
    ]);
}

#[test]
fn a_rewind_to_a_copy_takes_back_its_original() {
    let records =
        [compaction("a", SNAPSHOT), vec![removed(&["1", "2"]), json!({"$rewindTo": "a2"})]];
    assert!(session(&records.concat()).outline()[0].starts_with("# Rewound"));
}

#[test]
fn a_prompt_that_was_stopped_stays_though_the_agent_drops_it() {
    for dropped in [json!({"$rewindTo": "3"}), removed(&["3", "4"])] {
        let stopped = message("4", "info", "Request cancelled.");
        let outline = session(&[message("3", "user", "Two"), stopped, dropped]).outline();
        assert_eq!([&outline[2], outline.last().unwrap()], ["> Two", "(cancelled)"]);
    }
}

#[test]
fn a_patch_gives_a_result_only_to_a_call_that_has_none() {
    let patch = json!({"$patch": {"updates": [{"id": "g", "toolCalls": [{"id": "c", "result": result("output", "Masked")}]}]}});
    let output = |record: Value| {
        let read = session(&[record, patch.clone()]);
        read.session.log(0).calls[0].output().text(&read).unwrap()
    };
    let ended =
        json!({"name": "write_file", "status": "success", "result": result("output", "Whole")});
    assert_eq!(output(call(ended)), "Whole");
    assert_eq!(output(call(json!({"name": "write_file", "status": "scheduled"}))), "Masked");
}

#[test]
fn prompts_hold_only_what_the_user_wrote() {
    let mut continuation = message("7", "user", "Please continue.");
    continuation["displayContent"] = json!([{"text": "One"}]);
    let command = "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na.txt\n```";
    let read = session(&[
        message("3", "user", "Here is the user's editor context as a JSON object. This is for…"),
        message("4", "user", "System: Potential loop detected. Details: …"),
        message("5", "gemini", "[The previous response was interrupted before it completed.]"),
        message("6", "user", command),
        continuation,
        message(
            "8",
            "user",
            "User steering update:\n<user_input>\nUse tabs\n</user_input>\nInternal…",
        ),
        response("9", "Done."),
    ]);
    read.check(&["> One", "First.", "# ! ls | a.txt", "> Use tabs", "Done.", "(success)"]);
}

#[test]
fn a_refused_call_is_rejected_and_a_stopped_one_is_not() {
    for (status, error, is_rejected) in [
        ("cancelled", "[Operation Cancelled] Reason: User denied execution.", true),
        ("error", "Tool execution denied by policy.", true),
        ("error", "Tool \"write_file\" was canceled by the user.", true),
        ("cancelled", "[Operation Cancelled] Reason: User cancelled operation", false),
    ] {
        let fields =
            json!({"name": "write_file", "status": status, "result": result("error", error)});
        let read = session(&[call(fields)]);
        assert_eq!(read.session.log(0).calls[0].is_rejected, is_rejected, "{error}");
        assert!(read.outline()[2].ends_with("] cancelled"), "{error}");
    }
}

#[test]
fn a_sub_agent_that_did_not_finish_is_no_success() {
    for state in ["cancelled", "error"] {
        let progress = json!({"isSubagentProgress": true, "state": state});
        let fields =
            json!({"name": "invoke_agent", "status": "success", "resultDisplay": progress});
        assert!(session(&[call(fields)]).outline()[2].ends_with(&format!("] {state}")));
    }
}

#[test]
fn an_mcp_tool_gets_its_full_name() {
    for (name, display_name, expected) in [
        ("mcp_playwright_browser_type", "", "mcp__playwright__browser_type"),
        ("mcp_my_shop_add_note", "add_note (my_shop MCP Server)", "mcp__my_shop__add_note"),
        ("add_note", "add_note (shop MCP Server)", "mcp__shop__add_note"),
    ] {
        let read = session(&[call(json!({"name": name, "displayName": display_name}))]);
        assert_eq!(read.session.log(0).calls[0].full_name(), expected);
    }
}

#[test]
fn a_topic_is_a_thought() {
    let read = session(&[call(json!({"name": "update_topic", "status": "success"}))]);
    assert!(!read.outline().concat().contains("update_topic"));
}

#[test]
fn an_answer_is_matched_to_its_question() {
    let questions = json!([{"question": "Which?", "options": [{"label": "Red"}]}]);
    let answers = result("output", r#"{"answers":{"0":"Red"}}"#);
    let fields = json!({"name": "ask_user", "args": {"questions": questions}, "status": "success", "result": answers});
    assert!(format!("{:?}", session(&[call(fields)]).cards()).contains("chosen: true"));
}

#[test]
fn what_the_reader_does_not_know_is_counted() {
    let read = session(&[
        json!({"$merge": {}}),
        json!({"$patch": {"splitIds": []}}),
        json!({"id": "3", "type": "oracle", "content": "Hm"}),
        json!({"id": "4", "type": "user", "content": [{"text": "Two"}, {"hologram": {}}]}),
    ]);
    let names: Vec<_> = read.session.log(0).unknowns.iter().map(|each| &*each.name).collect();
    assert_eq!(names, ["$merge", "$patch/splitIds", "oracle", "hologram"]);
}
