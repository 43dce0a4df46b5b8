//! How a check's end and its output are taken from each agent's records.

use serde_json::{Value, json};
use tooltrail_core::review::CheckOutcome::{self, Failed, Passed, Unknown};
use tooltrail_core::session::CallId;
use tooltrail_core::state::Ending;
use tooltrail_core::{Lang, Transcript};

use crate::copilot::event;
use crate::records::{browser, claude, codex, pi, with};
use crate::support::{jsonl, read, read_bytes};

const FAILING: &str =
    "FAILED test_a.py::test_b - assert 0\n===== 1 failed, 2 passed in 0.10s =====";
const PASSING: &str = "===== 3 passed in 0.10s =====";
const FIRST_CALL: CallId = CallId { file: 0, index: 0 };

/// The outcomes of all the checks, which must be the same if the bytes come one at a time.
#[track_caller]
fn outcomes(records: &[Value]) -> Vec<CheckOutcome> {
    let [whole, split] = [read(records), read_bytes(jsonl(records).chunks(1))].map(|read| {
        let calls = read.session.log(0).calls.iter();
        let findings = calls.filter_map(|call| call.findings());
        findings.flat_map(|findings| findings.checks.clone()).collect::<Vec<_>>()
    });
    assert_eq!(whole, split);
    whole.iter().map(|check| check.outcome).collect()
}

fn bash(command: &str, later: &[Value]) -> Vec<Value> {
    let start = [claude::user("Go"), claude::call("a", "Bash", json!({"command": command}))];
    claude::session(start.into_iter().chain(later.iter().cloned()))
}

fn in_background(command: &str, later: &[Value]) -> Vec<Value> {
    let started =
        claude::result("a", "Command running in background with ID: b1. Output is in b1.output");
    bash(command, &[&[started], later].concat())
}

fn notification(status: &str, summary: &str) -> Value {
    claude::user(format!(
        "<task-notification><task-id>b1</task-id><status>{status}</status><summary>{summary}</summary></task-notification>"
    ))
}

fn poll(name: &str, detail: Value) -> Vec<Value> {
    vec![claude::call("b", name, json!({})), claude::detailed("b", "", detail)]
}

#[test]
fn a_background_check_takes_its_outcome_from_a_notification_or_a_poll() {
    let after = |later: &[Value]| outcomes(&in_background("pytest", later));
    assert_eq!(after(&[]), [Unknown]);
    assert_eq!(after(&[notification("completed", "completed (exit code 0)")]), [Passed]);
    assert_eq!(after(&[notification("failed", "failed with exit code 1")]), [Failed]);
    assert_eq!(after(&[notification("killed", "was stopped")]), [Unknown]);
    let task = json!({"task_id": "b1", "status": "failed", "output": FAILING, "exitCode": 1});
    assert_eq!(after(&poll("TaskOutput", json!({"task": task}))), [Failed]);
    let shell = json!({"shellId": "b1", "status": "completed", "stdout": PASSING, "exitCode": 0});
    assert_eq!(after(&poll("BashOutput", shell)), [Passed]);
    let still_running = json!({"shellId": "b1", "status": "running", "stdout": PASSING});
    assert_eq!(after(&poll("BashOutput", still_running)), [Unknown]);
}

#[test]
fn a_piped_background_check_is_unknown_until_its_output_file_is_read() {
    let ended = vec![notification("completed", "completed (exit code 0)")];
    assert_eq!(outcomes(&in_background("tsc 2>&1 | head -30", &ended)), [Unknown]);
    let file = json!({"filePath": "/tmp/tasks/b1.output", "content": FAILING, "numLines": 2, "totalLines": 2});
    let tail = vec![
        claude::call("b", "Bash", json!({"command": "tail -5 /tmp/tasks/b1.output"})),
        claude::result("b", FAILING),
    ];
    for reading in [poll("Read", json!({"file": file})), tail] {
        let later = [ended.clone(), reading].concat();
        assert_eq!(outcomes(&in_background("pytest | tail -9", &later)), [Failed]);
    }
}

#[test]
fn a_later_end_marks_the_earlier_call_as_changed() {
    let task = json!({"task_id": "b1", "status": "running", "output": FAILING});
    let records = in_background("pytest", &poll("TaskOutput", json!({"task": task})));
    let (earlier, last) = records.split_at(records.len() - 1);
    let mut read = read(earlier);
    read.session.take_first_changed();
    read.append(0, &jsonl(last));
    assert_eq!(read.session.take_first_changed(), Some(read.session.call(FIRST_CALL).block));
}

#[test]
fn a_check_with_no_result_runs_while_its_agent_lives_and_is_unknown_afterwards() {
    let records = bash("pytest", &[]);
    assert_eq!(outcomes(&records), [Unknown]);
    assert!(read(&records).live().viewer().is_check_running(FIRST_CALL));
    assert!(!read(&records).viewer().is_check_running(FIRST_CALL));
}

#[test]
fn a_result_may_come_before_its_call() {
    let call = claude::call("a", "Bash", json!({"command": "pytest | tail"}));
    let records = claude::session([claude::user("Go"), claude::result("a", FAILING), call]);
    assert_eq!(outcomes(&records), [Failed]);
}

#[test]
fn the_preview_of_a_saved_output_is_not_the_whole_run() {
    let preview = "<persisted-output>\nOutput too large (59KB). Full output saved to: /a/b.txt\n\nPreview (first 2KB):\n\
        running 2 tests\ntest result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n...\n</persisted-output>";
    assert_eq!(
        outcomes(&bash("cargo test 2>&1 | cat", &[claude::result("a", preview)])),
        [Unknown]
    );
}

#[test]
fn a_command_that_was_refused_is_no_check_and_one_that_was_stopped_is_unknown() {
    let failing_with = |text: &str| outcomes(&bash("pytest", &[claude::failure("a", text)]));
    assert_eq!(failing_with("The user doesn't want to proceed with this tool use."), []);
    assert_eq!(failing_with("<tool_use_error>Sibling tool call errored</tool_use_error>"), []);
    assert_eq!(failing_with("[Request interrupted by user for tool use]"), [Unknown]);
}

fn codex_running(id: &str, text: &str) -> Value {
    codex::output(
        id,
        format!("Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n{text}"),
    )
}

#[test]
fn the_outputs_of_polls_are_joined() {
    let polled = |first: &str, last: Value| {
        outcomes(&codex::session([
            codex::call("a", "exec_command", json!({"cmd": "pytest | cat"})),
            codex_running("a", ""),
            codex::call("b", "write_stdin", json!({"session_id": 7})),
            codex_running("b", first),
            codex::call("c", "write_stdin", json!({"session_id": 7})),
            last,
        ]))
    };
    assert_eq!(polled(FAILING, codex::exited("c", 0, "")), [Failed]);
    assert_eq!(polled("===== 3 pas", codex::exited("c", 0, "sed in 0.10s =====")), [Passed]);
    assert_eq!(polled(PASSING, codex_running("c", "")), [Unknown]);
}

#[test]
fn a_script_whose_command_has_no_record_passes_only_with_an_exit_code() {
    let script = |later: &[Value]| {
        let source = r#"text(await tools.exec_command({cmd: "go build ./..."}))"#;
        outcomes(&codex::session([&[codex::custom("a", "exec", source)], later].concat()))
    };
    let printing = |id: &str, text: &str| {
        codex::output(
            id,
            json!([{"text": "Script completed\nWall time 1 seconds\nOutput:\n"}, {"text": text}]),
        )
    };
    assert_eq!(script(&[printing("a", "")]), [Unknown]);
    assert_eq!(script(&[printing("a", r#"{"exit_code":0,"output":""}"#)]), [Passed]);
    let waited = [
        codex::output("a", "Script running with cell ID 4\nWall time 10 seconds\nOutput:\n"),
        codex::call("b", "wait", json!({"cell_id": "4"})),
        printing("b", r#"{"exit_code":1,"output":"./a.go:1:1: undefined: x"}"#),
    ];
    assert_eq!(script(&waited), [Failed]);
}

#[test]
fn a_command_that_outlives_a_successful_call_ends_in_read_bash() {
    let call = |id: &str, name: &str, input: Value, text: &str| {
        let result = json!({"toolCallId": id, "success": true, "result": {"content": text}});
        vec![
            event(
                "tool.execution_start",
                json!({"toolCallId": id, "toolName": name, "arguments": input}),
            ),
            event("tool.execution_complete", result),
        ]
    };
    let note = "<command with shellId: 2 is still running after 30 seconds.>";
    let mut records =
        vec![event("session.start", json!({"sessionId": "s", "copilotVersion": "1"}))];
    records.extend(call("a", "bash", json!({"command": "pytest"}), note));
    assert_eq!(outcomes(&records), [Unknown]);
    let end = "<shellId: 2 completed with exit code 1>";
    records.extend(call("b", "read_bash", json!({"shellId": "2"}), end));
    assert_eq!(outcomes(&records), [Failed]);
}

#[test]
fn a_cell_that_succeeds_says_nothing_of_its_shell_command() {
    let cell = |code: &str, output: &str| {
        let call = pi::call("a", "ipython", json!({"code": code}));
        outcomes(&pi::session(
            json!({}),
            [pi::user("Go"), call, pi::result("a", output, json!({}))],
        ))
    };
    assert_eq!(cell("!pytest", FAILING), [Failed]);
    assert_eq!(cell("%%bash\npytest", PASSING), [Passed]);
    assert_eq!(cell("!make test", "done"), [Unknown]);
    assert_eq!(cell("print('pytest')", PASSING), []);
}

#[test]
fn a_plain_call_is_judged_by_its_output_and_its_last_result() {
    let after = |results: &[(Ending, &str)]| {
        let mut transcript = Transcript::new();
        transcript.call("a", "Bash", r#"{"command": "pytest"}"#);
        for (ending, output) in results {
            transcript.result("a", *ending, output);
        }
        transcript.viewer(Lang::En).evidence().runs[0].outcome
    };
    assert_eq!(after(&[(Ending::Success, "")]), Unknown);
    assert_eq!(after(&[(Ending::Success, PASSING)]), Passed);
    assert_eq!(after(&[(Ending::Success, PASSING), (Ending::Error, FAILING)]), Failed);
}

#[test]
fn a_password_that_is_typed_later_is_hidden_in_earlier_findings() {
    let mut records = vec![
        claude::user("Go"),
        claude::call("a", "Bash", json!({"command": "pytest -k hunter2-x9Q"})),
        claude::result("a", PASSING),
    ];
    let input = json!({"element": "Password", "ref": "e1", "text": "hunter2-x9Q"});
    records.extend(browser::uses("p", [("browser_type", input, json!(""))]));
    let read = read(&claude::session(records));
    let findings = format!("{:?}", read.session.call(FIRST_CALL).findings());
    assert!(findings.contains("pytest") && !findings.contains("hunter2"), "{findings}");
}

#[test]
fn a_worktree_that_the_session_moves_to_is_a_part_of_its_project() {
    let moved_to = |folder: &str| with(claude::reply("Moved."), json!({"cwd": folder}));
    let read = read(&claude::session([claude::user("Go"), moved_to("/shop-fix"), moved_to("/")]));
    assert_eq!(read.session.log(0).project_of("/shop-fix/a.py"), "/shop-fix");
    assert_eq!(read.session.log(0).project_of("/etc/hosts"), "/shop");
}
