//! The Claude Code hook and the pi extension that the release installed, with this build behind them.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Home, call, record, succeeded};
use crate::pty::BINARY;
use crate::samples::{TRANSCRIPT, pi_transcript, questions, write_short_session};
use crate::server::Server;
use crate::support::{Exit, Process, assert_includes, items, parse, read, read_fixture, words};

const SETTINGS: &str = ".claude/settings.json";
const EXTENSION: &str = ".pi/agent/extensions/tooltrail.ts";
const PI_TRANSCRIPT: &str = ".pi/agent/sessions/shop/s.jsonl";
const SETTINGS_SAMPLE: &str = "stored/claude-settings-1.json";
const EXTENSION_SAMPLE: &str = "stored/pi-extension-1.ts";
const GATED_EXTENSION_SAMPLE: &str = "stored/pi-extension-gated-1.ts";
/// Where the release was when it wrote the samples.
const RELEASE_PATH: &str = "/home/dev/.cargo/bin/tooltrail";
/// What the settings held before the release added its hooks.
const OWN_SETTINGS: &str = "stored/claude-settings-before.json";
const ANSWER_ROUTE: &str = "/api/sessions/s/answer";
const TELL_ROUTE: &str = "/api/sessions/s/tell";

fn run(home: &Home, line: &str) -> String {
    succeeded(home.run(&words(line)))
}

fn silent_success() -> Exit {
    Exit { code: 0, stdout: String::new(), stderr: String::new() }
}

#[test]
fn what_the_release_installed_is_recognised_and_uninstalled() {
    for (agent, file, sample) in [
        ("claude", SETTINGS, SETTINGS_SAMPLE),
        ("pi", EXTENSION, EXTENSION_SAMPLE),
        ("pi", EXTENSION, GATED_EXTENSION_SAMPLE),
    ] {
        let home = Home::new();
        let path = home.write(file, read_fixture(sample));
        let status_when_installed = run(&home, "hooks status");
        run(&home, &format!("hooks uninstall --agent {agent} -y"));
        assert_ne!(run(&home, "hooks status"), status_when_installed);
        if agent == "claude" {
            assert_eq!(read(&home, file), read_fixture(OWN_SETTINGS));
        } else {
            assert!(!path.exists());
        }
    }
}

#[test]
fn the_page_does_not_offer_hooks_that_the_release_installed() {
    let home = Home::new();
    home.write(SETTINGS, read_fixture(SETTINGS_SAMPLE));
    assert_eq!(Server::serve(&home).get("/api/hooks").json(), Value::Null);
}

#[test]
fn upgrading_the_claude_hook_gives_what_a_first_install_gives() {
    let fresh = Home::new();
    fresh.write(SETTINGS, read_fixture(OWN_SETTINGS));
    run(&fresh, "hooks install --agent claude --yes");
    let upgraded = Home::new();
    upgraded.write(SETTINGS, read_fixture(SETTINGS_SAMPLE));
    run(&upgraded, "hooks install -y");
    assert!(read(&upgraded, SETTINGS).contains(BINARY));
    assert_eq!(parse(&read(&upgraded, SETTINGS)), parse(&read(&fresh, SETTINGS)));
}

#[test]
fn upgrading_the_pi_extension_keeps_its_gate_unless_a_flag_changes_it() {
    let first_install = |flag: &str| {
        let home = Home::new();
        run(&home, &format!("hooks install --agent pi --yes {flag}"));
        read(&home, EXTENSION)
    };
    let open = first_install("");
    let gated = first_install("--gate-pi");
    assert_ne!(open, gated);
    for (sample, flag, expected) in [
        (EXTENSION_SAMPLE, "", &open),
        (EXTENSION_SAMPLE, "--gate-pi", &gated),
        (GATED_EXTENSION_SAMPLE, "", &gated),
        (GATED_EXTENSION_SAMPLE, "--no-gate-pi", &open),
    ] {
        let home = Home::new();
        home.write(EXTENSION, read_fixture(sample));
        run(&home, &format!("hooks install --yes {flag}"));
        assert_eq!(&read(&home, EXTENSION), expected, "{sample} {flag}");
    }
}

#[test]
fn without_yes_a_change_needs_an_answer_on_standard_input() {
    for (input, code, is_removed) in [("", 2, false), ("n\n", 0, false), ("y\n", 0, true)] {
        let home = Home::new();
        let path = home.write(EXTENSION, read_fixture(EXTENSION_SAMPLE));
        let exit = Process::with_input(&mut home.command(&["hooks", "uninstall"]), input).wait();
        assert_eq!((exit.code, !path.exists()), (code, is_removed), "{input:?}");
    }
}

/// Runs the release's command line for an event as Claude Code does, with this build in its place.
pub fn start_claude_hook(home: &Home, name: &str, mut event: Value) -> Process {
    let settings = parse(&read_fixture(SETTINGS_SAMPLE));
    let group = items(&settings["hooks"][name]).last().unwrap();
    let line = group["hooks"][0]["command"].as_str().unwrap();
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &line.replace(RELEASE_PATH, &format!("'{BINARY}'"))]);
    command.env_clear().env("HOME", home.path()).current_dir(home.path());
    event["hook_event_name"] = json!(name);
    event["session_id"] = json!("s");
    event["transcript_path"] = json!(home.path().join(TRANSCRIPT));
    Process::with_input(&mut command, &event.to_string())
}

/// Serves a session whose last call, `asked`, has no result yet.
pub fn serve_open_call(tool: &str, input: &Value) -> (Home, Server) {
    let home = Home::new();
    home.write(TRANSCRIPT, record("user", json!("Go")) + &call("asked", tool, input.clone()));
    let server = Server::serve(&home);
    (home, server)
}

/// Answers a `PermissionRequest` through the API, and returns the decision that the hook prints.
fn decide(request: Value, kind: &str, answer: Value) -> Value {
    let (home, server) =
        serve_open_call(request["tool_name"].as_str().unwrap(), &request["tool_input"]);
    let mut hook = start_claude_hook(&home, "PermissionRequest", request);
    let controls = server.wait_for_controls("s");
    assert_eq!(controls["kind"], kind);
    let body = json!({"ask": controls["ask"], "answer": answer});
    server.post(ANSWER_ROUTE, &body).assert_ok();
    let exit = hook.wait();
    assert_eq!((exit.code, &*exit.stderr), (0, ""));
    assert_eq!(server.post(ANSWER_ROUTE, &body).status, 409, "an ask takes one answer");
    let mut output = parse(&exit.stdout)["hookSpecificOutput"].take();
    assert_eq!(output["hookEventName"], "PermissionRequest");
    output["decision"].take()
}

fn push_request() -> Value {
    let rule = json!({"type": "addRules", "behavior": "allow", "destination": "localSettings", "rules": [{"toolName": "Bash", "ruleContent": "git push"}]});
    json!({"tool_name": "Bash", "tool_input": {"command": "git push"}, "permission_suggestions": [rule]})
}

fn plan_request() -> Value {
    json!({"tool_name": "ExitPlanMode", "tool_input": {"plan": "# Round once"}})
}

#[test]
fn an_approval_allows_the_call_and_nothing_more() {
    let decision = decide(push_request(), "permission", json!({"kind": "approve", "option": null}));
    assert_eq!(decision["behavior"], "allow");
    assert_eq!(decision.get("updatedPermissions"), None);
}

#[test]
fn always_allow_gives_back_the_suggestion() {
    let decision = decide(push_request(), "permission", json!({"kind": "approve", "option": 0}));
    let suggestions = &push_request()["permission_suggestions"];
    assert_includes(&decision, &json!({"behavior": "allow", "updatedPermissions": suggestions}));
}

#[test]
fn a_rejection_denies_the_call_with_its_reason() {
    let decision =
        decide(push_request(), "permission", json!({"kind": "reject", "reason": "Not yet"}));
    let expected = json!({"behavior": "deny", "message": "The user rejected this call. Not yet"});
    assert_includes(&decision, &expected);
}

#[test]
fn the_reply_to_a_question_is_added_to_its_input() {
    for (reply, text) in [
        (json!({"choices": [1], "text": ""}), "Blue"),
        (json!({"choices": [], "text": "Green"}), "Green"),
    ] {
        let request = json!({"tool_name": "AskUserQuestion", "tool_input": questions()});
        let decision = decide(request, "question", json!({"kind": "replies", "replies": [reply]}));
        let mut input = questions();
        input["answers"] = json!({"Which?": text});
        assert_includes(&decision, &json!({"behavior": "allow", "updatedInput": input}));
    }
}

#[test]
fn a_plan_is_approved_with_its_input_or_sent_back() {
    let approved = decide(plan_request(), "plan", json!({"kind": "approve", "option": null}));
    assert_includes(
        &approved,
        &json!({"behavior": "allow", "updatedInput": {"plan": "# Round once"}}),
    );
    assert_eq!(approved.get("updatedPermissions"), None);

    let with_edits = decide(plan_request(), "plan", json!({"kind": "approve", "option": 0}));
    let mode = json!({"type": "setMode", "mode": "acceptEdits", "destination": "session"});
    assert_includes(&with_edits, &json!({"behavior": "allow", "updatedPermissions": [mode]}));

    let sent_back =
        decide(plan_request(), "plan", json!({"kind": "reject", "reason": "Add tests"}));
    let expected = json!({"behavior": "deny", "message": "The user rejected this call. Add tests"});
    assert_includes(&sent_back, &expected);
}

#[test]
fn a_follow_up_ends_the_stop_hook_with_2_and_the_prompt_on_standard_error() {
    let home = Home::new();
    write_short_session(&home);
    let server = Server::serve(&home);
    assert_eq!(server.post(TELL_ROUTE, &json!("Too early")).status, 409);
    let mut hook = start_claude_hook(&home, "Stop", json!({}));
    assert_eq!(server.wait_until_prompts_are_taken("s")["stop"], false);
    server.post(TELL_ROUTE, &json!("Now test it")).assert_ok();
    assert_eq!(
        hook.wait(),
        Exit { code: 2, stdout: String::new(), stderr: "Now test it".to_owned() }
    );
}

#[test]
fn a_follow_up_that_the_release_hook_delivered_reads_as_a_prompt() {
    let settings = parse(&read_fixture(SETTINGS_SAMPLE));
    let hook = &items(&settings["hooks"]["Stop"]).last().unwrap()["hooks"][0];
    let summary = hook["rewakeSummary"].as_str().unwrap();
    let message = hook["rewakeMessage"].as_str().unwrap();
    let text = format!(
        "<task-notification><summary>{summary}</summary></task-notification>\n\
         <system-reminder>{message} Now test it</system-reminder>"
    );
    let home = Home::new();
    home.write(TRANSCRIPT, record("user", json!(text)));
    let expected = json!([{"kind": "prompt", "text": "Now test it"}]);
    assert_includes(&home.ask(&["show", "s"])["entries"], &expected);
}

#[test]
fn the_claude_hook_is_silent_when_no_tooltrail_runs() {
    let home = Home::new();
    write_short_session(&home);
    assert_eq!(
        start_claude_hook(&home, "PermissionRequest", push_request()).wait(),
        silent_success()
    );
    assert_eq!(start_claude_hook(&home, "Stop", json!({})).wait(), silent_success());
}

/// Starts `hook pi` as the release's extension does: it writes one line, and keeps the pipe open.
fn start_pi_hook(home: &Home, call: Option<Value>) -> Process {
    let mut opening = json!({"session": "s", "file": home.path().join(PI_TRANSCRIPT)});
    if let Some(call) = call {
        opening["call"] = call;
    }
    let mut hook = Process::start(&mut home.command(&["hook", "pi"]));
    hook.write(&format!("{opening}\n"));
    hook
}

fn serve_pi_session() -> (Home, Server) {
    let call = json!({"type": "toolCall", "id": "asked", "name": "bash", "arguments": {"command": "git push"}});
    let messages = [
        json!({"role": "user", "content": "Go"}),
        json!({"role": "assistant", "content": [call], "stopReason": "toolUse"}),
    ];
    let home = Home::new();
    home.write(PI_TRANSCRIPT, pi_transcript("s", &messages));
    let server = Server::serve(&home);
    (home, server)
}

fn pi_call() -> Value {
    json!({"type": "tool_call", "toolCallId": "asked", "toolName": "bash", "input": {"command": "git push"}})
}

#[test]
fn the_pi_extension_hears_an_approval_or_a_rejection_as_one_line() {
    for (answer, is_allowed, reason) in [
        (json!({"kind": "approve", "option": null}), true, None),
        (
            json!({"kind": "reject", "reason": "Not yet"}),
            false,
            Some("The user rejected this call. Not yet"),
        ),
    ] {
        let (home, server) = serve_pi_session();
        let mut hook = start_pi_hook(&home, Some(pi_call()));
        let ask = server.wait_for_controls("s")["ask"].take();
        server.post(ANSWER_ROUTE, &json!({"ask": ask, "answer": answer})).assert_ok();
        let reply = parse(&hook.line());
        assert_eq!((reply["allow"] == true, reply["reason"].as_str()), (is_allowed, reason));
        hook.close_stdin();
        assert_eq!(hook.wait(), silent_success());
    }
}

#[test]
fn the_pi_extension_withdraws_its_ask_by_closing_the_pipe() {
    let (home, server) = serve_pi_session();
    let mut hook = start_pi_hook(&home, Some(pi_call()));
    let ask = server.wait_for_controls("s")["ask"].take();
    hook.close_stdin();
    assert_eq!(hook.wait(), silent_success());
    let body = json!({"ask": ask, "answer": {"kind": "approve", "option": null}});
    assert_eq!(server.post(ANSWER_ROUTE, &body).status, 409);
}

#[test]
fn the_pi_extension_hears_prompts_and_stops_until_it_closes_the_pipe() {
    let (home, server) = serve_pi_session();
    let mut hook = start_pi_hook(&home, None);
    assert_eq!(server.wait_until_prompts_are_taken("s")["stop"], true);
    server.post(TELL_ROUTE, &json!("Now test it")).assert_ok();
    assert_includes(&parse(&hook.line()), &json!({"prompt": "Now test it"}));
    server.post(TELL_ROUTE, &Value::Null).assert_ok();
    assert_includes(&parse(&hook.line()), &json!({"stop": true}));
    hook.close_stdin();
    assert_eq!(hook.wait(), silent_success());
}
