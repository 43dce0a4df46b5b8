//! Copilot CLI's prompts, calls and states.

use serde_json::{Value, json};

use crate::support::{Read, read};

pub fn event(kind: &str, data: Value) -> Value {
    json!({"type": kind, "data": data})
}

fn of_sub_agent(mut record: Value) -> Value {
    record["agentId"] = json!("a1");
    record
}

fn prompt(text: &str) -> Value {
    event("user.message", json!({"content": text}))
}

fn reply(text: &str) -> Value {
    event("assistant.message", json!({"content": text}))
}

fn request(name: &str, input: Value) -> Value {
    let requests = json!([{"toolCallId": "c", "name": name, "arguments": input}]);
    event("assistant.message", json!({"content": "", "toolRequests": requests}))
}

fn result(text: &str) -> Value {
    let data = json!({"toolCallId": "c", "success": true, "result": {"content": text}});
    event("tool.execution_complete", data)
}

/// A session that starts with the prompt "Go".
fn session(records: &[Value]) -> Read {
    let start = event("session.start", json!({"sessionId": "s", "copilotVersion": "1.0.90"}));
    read(&[&[start, prompt("Go")], records].concat())
}

fn output_of_first_call(read: &Read) -> String {
    read.session.log(0).calls[0].output().text(read).unwrap()
}

fn completion(verdict: Value) -> [Value; 3] {
    let call = request("task_complete", json!({"summary": "All done."}));
    [call, result("ok"), event("session.task_complete", verdict)]
}

#[test]
fn an_accepted_task_ends_the_turn_with_its_summary_as_the_reply() {
    let verdict = json!({"summary": "All done.", "success": true});
    session(&completion(verdict)).live().check(&["> Go", "All done.", "(success)"]);
    session(&completion(json!({}))).check(&["> Go", "All done.", "(success)"]);
}

#[test]
fn a_task_that_is_not_accepted_is_no_success() {
    let sent_back = completion(json!({"success": false, "outcome": "continue"}));
    session(&sent_back).live().check(&["> Go", "All done.", "(running)"]);
    let blocked = session(&completion(json!({"success": false, "outcome": "blocked"})));
    assert_eq!(blocked.live().outline().last().unwrap(), "(interrupted)");
}

#[test]
fn a_resume_cuts_off_the_turn_that_was_left_open() {
    let status = |records: &[Value]| session(records).live().outline().pop().unwrap();
    let resume = event("session.resume", json!({}));
    let join = event("session.resume", json!({"sessionWasActive": true}));
    assert_eq!(status(std::slice::from_ref(&resume)), "(interrupted)");
    assert_eq!(status(&[reply("Done."), resume]), "(success)");
    assert_eq!(status(&[join]), "(running)");
}

#[test]
fn only_the_last_chunk_of_a_response_ends_the_turn() {
    let chunk = json!({"content": "First,", "chunkIndex": 0, "chunkCount": 2});
    session(&[event("assistant.message", chunk)]).live().check(&["> Go", "First,", "(running)"]);
}

#[test]
fn prompts_hold_only_what_the_user_wrote() {
    let from = |source: &str| event("user.message", json!({"content": "Hm", "source": source}));
    let read = session(&[
        from("system"),
        from("skill-pdf"),
        from("jit-instruction"),
        from("agent-7"),
        from("schedule-1"),
        event("user.message", json!({"content": "Go on", "isAutopilotContinuation": true})),
        prompt("[[PLAN]] Plan it\n<reminder>Use the todos</reminder>"),
        prompt(r#"Fix <pasted_content file="/s/paste-1.txt" size="30 KB" lines="900" /> now"#),
    ]);
    let mut lines = read.outline();
    assert_eq!(lines.iter().filter(|line| line.starts_with('#') && line.contains("Hm")).count(), 2);
    lines.retain(|line| line.starts_with('>'));
    assert_eq!(lines, ["> Go", "> Plan it", "> Fix /s/paste-1.txt now"]);
}

#[test]
fn an_image_that_is_stored_apart_is_shown_where_it_is_used() {
    let reference = json!([{"type": "file", "assetId": "sha256:1", "mimeType": "image/png"}]);
    let asset = json!({"assetId": "sha256:1", "mimeType": "image/png", "data": "AAAA"});
    let screenshot = json!({"content": "", "binaryResultsForLlm": reference});
    let read = session(&[
        event("session.binary_asset", asset),
        event("user.message", json!({"content": "Look", "attachments": reference})),
        request("view", json!({"path": "a.png"})),
        event(
            "tool.execution_complete",
            json!({"toolCallId": "c", "success": true, "result": screenshot}),
        ),
    ]);
    assert!(read.outline().iter().any(|line| line.starts_with("> Look [Image")));
    assert_eq!(read.session.log(0).calls[0].outcome.as_ref().unwrap().images.len(), 1);
}

#[test]
fn a_command_that_the_user_typed_is_no_call() {
    let typed =
        json!({"toolCallId": "c", "toolName": "local_shell", "arguments": {"command": "ls"}});
    let read = session(&[reply("Done."), event("tool.user_requested", typed), result("a.txt")]);
    read.check(&["> Go", "Done.", "# ! ls | a.txt", "(success)"]);
}

#[test]
fn the_model_is_known_before_any_response_names_it() {
    let model = |record: Value| session(&[record]).json()["session"]["model"].clone();
    assert_eq!(model(event("session.model_change", json!({"newModel": "big"}))), "big");
    assert_eq!(model(event("session.model_change", json!({"newModel": "auto"}))), Value::Null);
    assert_eq!(model(event("session.auto_mode_resolved", json!({"chosenModel": "big"}))), "big");
    assert_eq!(model(event("session.resume", json!({"selectedModel": "big"}))), "big");
}

#[test]
fn an_intent_is_a_thought() {
    let read = session(&[request("report_intent", json!({"intent": "Reading"})), result("Logged")]);
    assert!(!read.outline().concat().contains("report_intent"));
    assert_eq!(output_of_first_call(&read), "Reading");
}

#[test]
fn the_output_of_a_question_is_the_bare_answer() {
    let question = request("ask_user", json!({"question": "Which?", "choices": ["Red"]}));
    for text in ["User selected: Red", "User responded: Red"] {
        assert_eq!(output_of_first_call(&session(&[question.clone(), result(text)])), "Red");
    }
}

#[test]
fn a_form_with_one_field_is_a_question_with_choices() {
    let form = json!({"properties": {"colour": {"enum": ["Red", "Green"]}}});
    let read =
        session(&[request("ask_user", json!({"message": "Which?", "requestedSchema": form}))]);
    let input = read.session.log(0).calls[0].input.text(&read).unwrap();
    let input: Value = serde_json::from_str(&input).unwrap();
    assert_eq!(input["question"], "Which?");
    assert_eq!(input["choices"], json!(["Red", "Green"]));
}

#[test]
fn a_refused_call_is_rejected_and_a_stopped_one_is_not() {
    let decision = |kind: &str| {
        event("permission.completed", json!({"toolCallId": "c", "result": {"kind": kind}}))
    };
    let by_rule = json!({"toolCallId": "c", "error": {"message": "No", "code": "denied"}});
    for (record, is_rejected) in [
        (decision("denied-interactively-by-user"), true),
        (event("tool.execution_complete", by_rule), true),
        (decision("cancelled"), false),
    ] {
        let read = session(&[request("bash", json!({"command": "make"})), record]);
        assert_eq!(read.session.log(0).calls[0].is_rejected, is_rejected);
        assert!(read.outline()[1].ends_with("] cancelled"), "{:?}", read.outline());
    }
}

#[test]
fn a_sub_agent_has_the_state_that_its_end_reports() {
    let status = |mode: &str, end: &[Value]| {
        let started = json!({"toolCallId": "c", "executionMode": mode});
        let start = [
            request("task", json!({"description": "Review", "prompt": "Look"})),
            of_sub_agent(event("subagent.started", started)),
            of_sub_agent(prompt("Look")),
        ];
        let outline = session(&[&start, end].concat()).live().outline();
        outline[1].rsplit(' ').next().unwrap().to_owned()
    };
    let cancelled = json!({"toolCallId": "c", "cancelled": true});
    let cancelled = of_sub_agent(event("subagent.completed", cancelled));
    assert_eq!(status("sync", std::slice::from_ref(&cancelled)), "cancelled");
    assert_eq!(status("sync", &[cancelled.clone(), result("Stopped")]), "cancelled");
    assert_eq!(status("background", &[result("Started")]), "running");
    assert_eq!(status("background", &[result("Started"), cancelled]), "cancelled");
}

#[test]
fn an_mcp_tool_gets_its_full_name() {
    let full_name = |records: &[Value]| {
        let read = session(records);
        assert_eq!(read.session.log(0).calls.len(), 1);
        read.session.log(0).calls[0].full_name().to_owned()
    };
    let issue = request("github-mcp-server-get_issue", json!({}));
    assert_eq!(full_name(&[issue]), "mcp__github-mcp-server__get_issue");
    let click = request("chrome-devtools-click", json!({}));
    assert_eq!(full_name(&[click, result("ok")]), "mcp__chrome-devtools__click");
    let name = "docs-find-page";
    let execution = json!({"toolCallId": "c", "toolName": name, "mcpServerName": "docs", "mcpToolName": "find-page"});
    let records =
        [request(name, json!({})), event("tool.execution_start", execution), result("ok")];
    assert_eq!(full_name(&records), "mcp__docs__find-page");
}

#[test]
fn a_password_that_an_mcp_browser_types_is_hidden() {
    let input = json!({"element": "Password", "ref": "e5", "text": "made-up-secret"});
    let read =
        session(&[request("playwright-browser_type", input), result("typed made-up-secret")]);
    assert!(!format!("{:?}", read.cards()).contains("made-up-secret"));
}

#[test]
fn only_a_record_that_is_not_in_the_schema_is_unknown() {
    let read = session(&[event("hook.start", json!({})), event("session.teleported", json!({}))]);
    let unknowns = read.session.log(0).unknowns.iter();
    let unknowns: Vec<_> = unknowns.map(|each| (&*each.name, each.version.as_deref())).collect();
    assert_eq!(unknowns, [("session.teleported", Some("1.0.90"))]);
}
