//! The Codex reader.

use serde_json::{Value, json};
use tooltrail_core::state::CallState;

use crate::records::codex::*;
use crate::support::read;

fn shown(text: &str) -> Value {
    event("agent_message", json!({"message": text}))
}

#[test]
fn what_is_written_twice_is_said_once() {
    let plan = [
        completed("AgentMessage", json!({"content": [{"type": "Text", "text": "Here."}]})),
        completed("Plan", json!({"text": "1. Do it\n"})),
        message("assistant", "Here.\n<proposed_plan>\n1. Do it\n</proposed_plan>"),
    ];
    let twice = [shown("ok"), message("assistant", "ok"), message("assistant", "ok"), shown("ok")];
    read(&session(twice.into_iter().chain(plan))).check(&[
        "> go",
        "ok",
        "ok",
        "Here.",
        "1. Do it",
        "(success)",
    ]);
}

#[test]
fn injected_context_is_no_prompt() {
    let context = [
        "# AGENTS.md instructions for /shop",
        "<environment_context>\n</environment_context>",
        "Something that a newer version adds",
    ];
    let from_editor = "# Context from my IDE setup:\n\n## Open tabs:\n- a.rs\n\n## My request for Codex:\nFix it\n";
    let records = [
        vec![header(json!({}))],
        context.map(|text| message("user", text)).to_vec(),
        turn(6, from_editor, [shown("ok")]),
    ]
    .concat();
    let mut started = records.clone();
    started[1..5].rotate_right(1);
    read(&started).check(&["> Fix it", "ok", "(success)"]);
    read(&records).check(&["> Fix it", "ok", "(success)"]);
}

#[test]
fn the_bare_layout_is_read() {
    let failed = json!({"output": "no", "metadata": {"exit_code": 2}}).to_string();
    let items = [
        message(
            "user",
            "<environment_context>\nCurrent working directory: /old\n</environment_context>",
        ),
        message("user", "go"),
        call("a", "shell", json!({"command": ["make"]})),
        output("a", failed),
        message("assistant", "ok"),
        item("reasoning", json!({})),
    ];
    let start = [
        json!({"id": "b", "timestamp": "2025-01-01T00:00:00Z", "instructions": null}),
        json!({"record_type": "state"}),
    ];
    let read = read(
        &start.into_iter().chain(items.map(|item| item["payload"].clone())).collect::<Vec<_>>(),
    );
    read.check(&["> go", "[Ran a command · build failed] error", "ok", "[Thought]", "(success)"]);
    assert_eq!(
        [&read.json()["session"]["cwd"], &read.json()["session"]["usage"]],
        [&json!("/old"), &Value::Null]
    );
}

#[test]
fn the_outputs_text_tells_how_a_call_ended() {
    let state = |text: &str| {
        let read =
            read(&session([call("a", "exec_command", json!({"cmd": "make"})), output("a", text)]));
        read.json()["entries"][1]["calls"][0]["state"].clone()
    };
    assert_eq!(
        state(
            "Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 3\nProcess exited with code 3"
        ),
        "success"
    );
    assert_eq!(state("Exit code: -1\nWall time: 1 seconds\nOutput:\n"), "error");
    assert_eq!(
        state("Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"),
        "success"
    );
    assert_eq!(state("apply_patch verification failed: no such line"), "error");
    assert_eq!(state("exec command rejected by user"), "cancelled");
    assert_eq!(state("Wall time: 3.1 seconds\naborted by user"), "cancelled");
    assert_eq!(
        state("exec_command failed for `make`: Rejected(\"rejected by user\")"),
        "cancelled"
    );
}

#[test]
fn a_patchs_report_beats_its_input() {
    let patch =
        custom("a", "apply_patch", "*** Begin Patch\n*** Delete File: old.rs\n*** End Patch");
    let report = |success| {
        event(
            "patch_apply_end",
            json!({"call_id": "a", "success": success, "changes": {"/shop/old.rs": {"type": "delete", "content": "1\n2\n"}}}),
        )
    };
    read(&session([patch.clone(), output("a", "")])).check(&[
        "> go",
        "[Deleted old.rs] success",
        "= 1 file changed",
        "(success)",
    ]);
    read(&session([patch.clone(), report(true), output("a", "")])).check(&[
        "> go",
        "[Deleted old.rs · +0 −2] success",
        "= 1 file changed +0 −2",
        "(success)",
    ]);
    read(&session([patch, report(false), output("a", "")])).check(&[
        "> go",
        "[Deleted old.rs · 1 failed] error",
        "(success)",
    ]);
}

#[test]
fn a_fork_shows_and_counts_only_its_own_turns() {
    let headers =
        vec![header(json!({"forked_from_id": "parent"})), header(json!({"id": "parent"}))];
    let read = read(
        &[
            headers,
            turn(1, "old", [shown("then"), tokens(100, 40, 10)]),
            turn(6, "new", [shown("now"), tokens(150, 60, 15)]),
        ]
        .concat(),
    );
    read.check(&[
        "# Inherited 1 turn from an earlier session",
        "  > old",
        "  then",
        "> new",
        "now",
        "(success)",
    ]);
    assert_eq!(
        read.json()["session"]["usage"],
        json!({"input": 30, "cache_read": 20, "cache_write": 0, "output": 5})
    );
    assert_eq!(read.json()["session"]["id"], THREAD);
}

#[test]
fn rolled_back_turns_are_folded() {
    let back = vec![event("thread_rolled_back", json!({"num_turns": 1}))];
    read(
        &[
            session([shown("1")]),
            turn(7, "two", [shown("2")]),
            back,
            turn(8, "three", [shown("3")]),
        ]
        .concat(),
    )
    .check(&["> go", "1", "# Rewound 1 turn", "  > two", "  2", "> three", "3", "(success)"]);
}

#[test]
fn the_users_own_command_is_no_call() {
    let typed = "<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nOutput:\nno rule\n</result>\n</user_shell_command>";
    let record = completed(
        "CommandExecution",
        json!({"id": "u", "source": "user_shell", "command": ["make"]}),
    );
    read(&[session([shown("ok")]), vec![record, message("user", typed)]].concat()).check(&[
        "> go",
        "ok",
        "# ! make | exit 2 | no rule",
        "(success)",
    ]);
}

const SCRIPT: &str = "await tools.exec_command({cmd: 'cat a.rs'}); await tools.exec_command({cmd: 'make'}); await tools.update_plan({plan: []})";

fn ran(id: &str, command: &str, code: i32) -> Value {
    completed(
        "CommandExecution",
        json!({"id": id, "command": ["/bin/bash", "-lc", command], "exit_code": code}),
    )
}

#[test]
fn a_script_is_summarised_by_its_calls_whether_or_not_they_were_recorded() {
    let script = custom("s", "exec", SCRIPT);
    let done = "Script completed\nWall time 0.1 seconds\nOutput:\n";
    let printed = |code: i32| {
        let result = json!({"exit_code": code, "output": ""});
        json!({"type": "input_text", "text": result.to_string()})
    };
    let ways = [
        vec![script.clone(), ran("x", "cat a.rs", 0), ran("y", "make", 2), output("s", done)],
        vec![script.clone(), ran("x", "cat a.rs", 0), output("s", done), ran("y", "make", 2)],
        vec![
            script,
            output("s", json!([{"type": "input_text", "text": done}, printed(0), printed(2)])),
        ],
    ];
    for work in ways {
        let row = "[Read a.rs, ran a command, updated todos · build failed]";
        read(&session(work)).check(&[
            "> go",
            &format!("{row} success"),
            &format!("  {row} success error success"),
            "(success)",
        ]);
    }
}

#[test]
fn a_script_that_fails_by_itself_says_so() {
    let work = [
        custom("s", "exec", SCRIPT),
        ran("x", "cat a.rs", 0),
        output("s", "Script failed\nWall time 0 seconds\nOutput:\nTypeError"),
    ];
    assert_eq!(read(&session(work)).outline()[1], "[Read a.rs, ran a script · 1 failed] error");
    let open = &session([custom("s", "exec", "await tools.exec_command({cmd: 'make'})")])[..5];
    read(open).live().check(&["> go", "[Running a command…] running", "(running)"]);
}

#[test]
fn a_sub_agents_rollout_nests_without_what_it_inherited() {
    let spawn = [
        call("t", "spawn_agent", json!({"message": "Look"})),
        output("t", r#"{"agent_id":"01900000-0007-7","nickname":"Ada"}"#),
    ];
    let meta = json!({"id": "01900000-0007-7", "forked_from_id": THREAD, "source": {"subagent": {"thread_spawn": {"parent_thread_id": THREAD}}}});
    let child =
        [vec![header(meta)], turn(6, "go", spawn.clone()), turn(8, "Look", [shown("Fine")])]
            .concat();
    let parent = session(spawn);
    read(&parent).with_child(&child).check(&[
        "> go",
        "[Ran sub-agent Ada · done] success",
        "  > Look",
        "  Fine",
        "(success)",
    ]);
    assert_eq!(
        read(&parent).with_child(&child[..child.len() - 1]).live().outline()[1],
        "[Running sub-agent Ada…] running"
    );
    assert_eq!(read(&parent).outline()[1], "[Ran sub-agent Ada] success");
}

fn last_state(records: &[Value]) -> CallState {
    read(records).cards().last().unwrap().state
}

#[test]
fn an_mcp_call_that_was_not_approved_has_not_failed() {
    let state_after = |message: &str| {
        let fields = json!({"id": "a", "server": "notes", "tool": "add", "status": "failed",
                            "error": {"message": message}});
        let script = custom("s", "exec", "await tools.mcp__notes__add({});");
        last_state(&session([script, completed("McpToolCall", fields), output("s", "")]))
    };
    assert_eq!(state_after("user rejected MCP tool call"), CallState::Cancelled);
    assert_eq!(state_after("user cancelled MCP tool call"), CallState::Cancelled);
    assert_eq!(state_after("the disk is full"), CallState::Error);
}

#[test]
fn a_request_that_is_granted_no_permission_was_rejected() {
    let state_after = |granted: Value| {
        let result = json!({"permissions": granted, "scope": "turn"}).to_string();
        last_state(&session([call("a", "request_permissions", json!({})), output("a", result)]))
    };
    assert_eq!(state_after(json!({"network": null, "file_system": null})), CallState::Cancelled);
    assert_eq!(state_after(json!({"network": {"enabled": true}})), CallState::Success);
}

#[test]
fn a_command_that_is_ended_with_its_stopped_turn_has_not_failed() {
    let state_in = |turn_id: &str| {
        let command = json!({"type": "CommandExecution", "id": "a", "command": "make",
                             "status": "failed", "exit_code": -1});
        last_state(&[
            header(json!({})),
            custom("s", "exec", "await tools.exec_command({cmd: 'make'});"),
            event("turn_aborted", json!({"turn_id": "stopped"})),
            event("item_completed", json!({"turn_id": turn_id, "item": command})),
        ])
    };
    assert_eq!(state_in("stopped"), CallState::Cancelled);
    assert_eq!(state_in("another"), CallState::Error);
}
