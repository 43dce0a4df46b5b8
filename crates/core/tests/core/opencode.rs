//! The exports of OpenCode 1 and 2.

use serde_json::{Value, json};
use tooltrail_core::event::UnknownKind;

use crate::support::{Read, read};

/// When each session is made. Messages are a minute apart from then on.
const START: i64 = 1_800_000_000_000;

fn session(info: Value, mut messages: Vec<Value>) -> Read {
    for (index, message) in messages.iter_mut().enumerate() {
        let parts = message.get_mut("parts").and_then(Value::as_array_mut);
        for (number, part) in parts.into_iter().flatten().enumerate() {
            part["id"] = json!(format!("prt_{index}_{number}"));
        }
        let fields = if message["info"].is_object() { &mut message["info"] } else { message };
        fields["id"] = json!(format!("msg_{index}"));
        if fields["time"].is_null() {
            let created = START + 60_000 * index as i64;
            fields["time"] = json!({"created": created, "completed": created + 1000});
        }
    }
    let usual =
        json!({"id": "ses_1", "directory": "/shop", "version": "9.1", "time": {"created": START}});
    read(&[json!({"info": with(usual, info), "messages": messages})])
}

fn messages(messages: Vec<Value>) -> Read {
    session(json!({}), messages)
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn tokens(input: u64, output: u64) -> Value {
    json!({"input": input, "output": output, "reasoning": 1, "cache": {"read": 0, "write": 0}})
}

fn usage(read: &Read) -> [u64; 2] {
    let tokens = read.session.usage().unwrap();
    [tokens.input, tokens.output]
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// The output of each call.
fn outputs(read: &Read) -> Vec<String> {
    read.session.log(0).calls.iter().map(|call| call.output().text(read).unwrap()).collect()
}

/// How each call ended, and whether it was refused.
fn endings(read: &Read) -> Vec<String> {
    let mut endings = Vec::new();
    for call in &read.session.log(0).calls {
        let ending = format!("{:?}", call.ending().unwrap());
        endings.push(if call.is_rejected { format!("{ending}, refused") } else { ending });
    }
    endings
}

fn unknowns(read: &Read) -> Vec<(UnknownKind, &str)> {
    let unknowns = read.session.log(0).unknowns.iter();
    unknowns.map(|unknown| (unknown.kind, unknown.name.as_str())).collect()
}

mod version1 {
    use super::*;

    fn user(parts: Value) -> Value {
        json!({"info": {"role": "user"}, "parts": parts})
    }

    fn response(finish: &str, parts: Value) -> Value {
        json!({"info": {"role": "assistant", "finish": finish, "tokens": tokens(100, 9)}, "parts": parts})
    }

    fn call(id: &str, tool: &str, state: Value) -> Value {
        let usual = json!({"status": "completed", "input": {"command": "make"}});
        json!({"type": "tool", "callID": id, "tool": tool, "state": with(usual, state)})
    }

    fn failure(id: &str, tool: &str, error: &str) -> Value {
        call(id, tool, json!({"status": "error", "error": error}))
    }

    fn synthetic(words: &str) -> Value {
        with(text(words), json!({"synthetic": true}))
    }

    #[test]
    fn an_invalid_call_fails_as_the_tool_that_was_meant() {
        let input = json!({"tool": "write", "error": "bad JSON"});
        let invalid = call("a", "invalid", json!({"input": input, "output": "Invalid: bad JSON"}));
        let read = messages(vec![response("tool-calls", json!([invalid]))]);
        assert_eq!(endings(&read), ["Error"]);
        assert_eq!(read.session.log(0).calls[0].name, "write");
        assert_eq!(unknowns(&read), []);
    }

    #[test]
    fn refused_stopped_and_failed_calls_are_told_apart() {
        let aborted = "so far\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>";
        let late = "\n\n<shell_metadata>\nterminated command after exceeding timeout 5 ms\n</shell_metadata>";
        let calls = json!([
            failure(
                "a",
                "bash",
                "The user has specified a rule which prevents you from using this"
            ),
            failure("b", "task", "Task cancelled"),
            failure("c", "task", "Cancelled"),
            call("d", "bash", json!({"output": aborted, "metadata": {"exit": null}})),
            call("e", "bash", json!({"output": late, "metadata": {"exit": null}})),
            failure("f", "read", "File not found"),
            failure("g", "bash", "The user rejected permission to use this specific tool call."),
        ]);
        let read = messages(vec![user(json!([text("Go")])), response("tool-calls", calls)]).live();
        let refused = "Cancelled, refused";
        assert_eq!(
            endings(&read),
            [refused, "Cancelled", "Cancelled", "Cancelled", "Error", "Error", refused]
        );
        assert_eq!(read.outline().last().unwrap(), "(cancelled)");
    }

    #[test]
    fn outputs_have_no_placeholder_and_no_tags() {
        let answer =
            "<task id=\"ses_2\" state=\"completed\">\n<task_result>\nTwo.\n</task_result>\n</task>";
        let calls = json!([
            call("a", "bash", json!({"output": "(no output)", "metadata": {"exit": 0}})),
            call("b", "task", json!({"output": answer})),
            call(
                "c",
                "task",
                json!({"output": "task_id: ses_3\n\n<task_result>\nThree.\n</task_result>"})
            ),
        ]);
        assert_eq!(outputs(&messages(vec![response("stop", calls)])), ["", "Two.", "Three."]);
    }

    #[test]
    fn a_fork_folds_what_it_copied_and_counts_only_its_own_tokens() {
        let turns = vec![
            user(json!([text("Old")])),
            response("stop", json!([text("Then")])),
            user(json!([text("New")])),
            response("stop", json!([text("Now")])),
        ];
        let fork = session(json!({"time": {"created": START + 90_000}}), turns.clone());
        fork.check(&[
            "# Inherited 1 turn from an earlier session",
            "  > Old",
            "  Then",
            "> New",
            "Now",
            "(success)",
        ]);
        assert_eq!(usage(&fork), [100, 10]);
        assert_eq!(usage(&messages(turns.clone())), [200, 20]);
        assert_eq!(usage(&session(json!({"time": {"created": START + 900_000}}), turns)), [0, 0]);
    }

    #[test]
    fn only_what_the_user_typed_is_a_prompt() {
        let report = "<task id=\"ses_2\" state=\"error\">\n<summary>Background task failed: Look</summary>\n<task_error>\nNo model\n</task_error>\n</task>";
        let read = messages(vec![
            user(json!([synthetic("The following tool was executed by the user")])),
            response("", json!([call("a", "bash", json!({"output": "built"}))])),
            user(json!([{"type": "subtask", "command": "review", "prompt": "You are a reviewer"}])),
            user(json!([text("Read @a"), synthetic("<task id=\"x\">\n</task>")])),
            user(json!([synthetic(report)])),
            user(json!([with(text("Pruned 3 outputs"), json!({"ignored": true}))])),
            response("stop", json!([text("Done")])),
        ]);
        read.check(&[
            "# ! make | built",
            "> /review",
            "# Interrupted",
            "> Read @a",
            "# Message from Look | No model",
            "# Pruned 3 outputs",
            "Done",
            "(success)",
        ]);
    }

    #[test]
    fn undoing_can_start_in_the_middle_of_a_response() {
        let turn =
            vec![user(json!([text("Go")])), response("stop", json!([text("One"), text("Two")]))];
        let read = session(json!({"revert": {"messageID": "msg_1", "partID": "prt_1_1"}}), turn);
        assert_eq!(read.outline()[..2], ["> Go", "One"]);
        assert_eq!(read.outline()[3], "  Two");
    }

    #[test]
    fn an_id_that_a_later_response_uses_again_is_another_call() {
        let step = |output: &str| {
            response("tool-calls", json!([call("call_0", "bash", json!({"output": output}))]))
        };
        assert_eq!(outputs(&messages(vec![step("one"), step("two")])), ["one", "two"]);
    }

    #[test]
    fn new_roles_and_parts_are_counted() {
        let read = messages(vec![
            user(json!([{"type": "agent"}, {"type": "voice"}])),
            response("stop", json!([{"type": "step-start"}, {"type": "retry"}, {"type": "chart"}])),
            json!({"info": {"role": "critic"}, "parts": []}),
        ]);
        let (block, record) = (UnknownKind::Block, UnknownKind::Record);
        assert_eq!(unknowns(&read), [(block, "voice"), (block, "chart"), (record, "critic")]);
    }
}

mod version2 {
    use super::*;

    fn user(words: &str) -> Value {
        json!({"type": "user", "text": words})
    }

    fn response(finish: &str, content: Value) -> Value {
        json!({"type": "assistant", "finish": finish, "content": content, "tokens": tokens(2000, 9)})
    }

    fn idle(outcome: &str) -> Value {
        json!({"type": "idle", "outcome": outcome})
    }

    fn call(id: &str, name: &str, state: Value) -> Value {
        let usual = json!({"status": "completed", "input": {"command": "make", "path": "a.txt"}});
        json!({"type": "tool", "id": id, "name": name, "state": with(usual, state)})
    }

    fn failure(id: &str, name: &str, kind: &str, message: &str) -> Value {
        call(id, name, json!({"status": "error", "error": {"type": kind, "message": message}}))
    }

    #[test]
    fn a_turn_ends_as_its_idle_message_or_else_its_session_says() {
        let status = |info: Value, last: Option<Value>| {
            let mut turn = vec![user("Go"), response("tool-calls", json!([text("Working")]))];
            turn.extend(last);
            session(info, turn).live().outline().pop().unwrap()
        };
        assert_eq!(status(json!({}), None), "(running)");
        assert_eq!(status(json!({}), Some(idle("succeeded"))), "(success)");
        assert_eq!(status(json!({}), Some(idle("failed"))), "(error)");
        assert_eq!(status(json!({}), Some(idle("interrupted"))), "(cancelled)");
        assert_eq!(status(json!({}), Some(idle("postponed"))), "(interrupted)");
        let failed_at = |idle: i64| json!({"outcome": "failed", "time": {"idle": idle}});
        assert_eq!(status(failed_at(START + 90_000), None), "(error)");
        assert_eq!(status(failed_at(START - 1), None), "(running)");
    }

    #[test]
    fn an_error_that_is_recorded_twice_is_shown_once() {
        let error = json!({"error": {"type": "provider.auth", "message": "Bad key"}});
        let turn = vec![
            user("Go"),
            with(response("error", json!([])), error.clone()),
            with(idle("failed"), error),
        ];
        messages(turn).check(&["> Go", "# Bad key", "(error)"]);
    }

    #[test]
    fn refused_stopped_and_failed_calls_are_told_apart() {
        let calls = json!([
            failure("a", "shell", "permission.rejected", "Permission denied: shell"),
            failure("b", "write", "aborted", "The user declined this tool call"),
            failure("c", "shell", "aborted", "Tool execution interrupted"),
            failure("d", "subagent", "tool.execution", "Subagent cancelled (sessionID: ses_2)"),
            failure("e", "shell", "tool.interrupted", "Tool execution was interrupted"),
            failure("f", "write", "tool.input-json", "The tool input could not be parsed"),
            call("g", "shell", json!({"content": [text("")], "metadata": {"timeout": true}})),
            call("h", "execute", json!({"content": [text("boom")], "metadata": {"error": true}})),
        ]);
        let refused = "Cancelled, refused";
        assert_eq!(
            endings(&messages(vec![response("tool-calls", calls)])),
            [refused, refused, "Cancelled", "Cancelled", "Interrupted", "Error", "Error", "Error"]
        );
    }

    #[test]
    fn outputs_have_no_placeholder_and_no_tags() {
        let exited = |output: &str| json!({"content": [text(output), text("Exited with code 1")]});
        let answer = "<subagent sessionID=\"ses_2\" state=\"completed\">\nTwo.\n</subagent>";
        let calls = json!([
            call("a", "shell", exited("(no output)")),
            call("b", "shell", exited("bad")),
            call("c", "subagent", json!({"content": [text(answer)]})),
        ]);
        assert_eq!(outputs(&messages(vec![response("stop", calls)])), ["", "bad", "Two."]);
    }

    #[test]
    fn results_say_what_was_done_to_files() {
        let file = |name: &str, status: &str, patch: &str| json!({"file": name, "status": status, "patch": patch});
        let files = [
            file("b.txt", "added", "@@ -0,0 +1 @@\n+b\n"),
            file("c.txt", "deleted", "@@ -1 +0,0 @@\n-c\n"),
        ];
        let calls = json!([
            call("a", "write", json!({"content": [text("Wrote file successfully: a.txt")]})),
            call("b", "patch", json!({"content": [text("Done")], "metadata": {"files": files}})),
        ]);
        let read = messages(vec![response("stop", calls)]);
        let changes = read.session.log(0).calls.iter().flat_map(|call| call.changes());
        let changes: Vec<_> = changes
            .map(|change| format!("{:?} {}", change.op, change.path.as_ref().unwrap()))
            .collect();
        assert_eq!(changes, ["Edit /shop/a.txt", "Create /shop/b.txt", "Delete /shop/c.txt"]);
    }

    #[test]
    fn a_script_holds_the_calls_that_it_made() {
        let made = json!([{"tool": "github.get_issue", "status": "error", "input": {"number": 1}}]);
        let script =
            call("a", "execute", json!({"content": [text("x")], "metadata": {"toolCalls": made}}));
        let read = messages(vec![response("stop", json!([script]))]);
        let calls = &read.session.log(0).calls;
        assert_eq!((&calls[0].nested[..], &*calls[1].name), (&[1][..], "mcp__github__get_issue"));
        assert_eq!(endings(&read), ["Success", "Error"]);
    }

    #[test]
    fn a_sub_agent_in_the_background_runs_until_its_end_is_reported() {
        let metadata = json!({"sessionID": "ses_2", "status": "running"});
        let start =
            call("a", "subagent", json!({"content": [text("Working")], "metadata": metadata}));
        let mut turn = vec![user("Go"), response("stop", json!([start])), idle("succeeded")];
        assert_eq!(messages(turn.clone()).live().outline().pop().unwrap(), "(running)");
        let report = "<subagent sessionID=\"ses_2\" state=\"cancelled\" description=\"a > b\">\nSubagent cancelled\n</subagent>";
        turn.push(json!({"type": "synthetic", "text": report, "description": "Look"}));
        let read = messages(turn).live();
        assert_eq!(read.outline()[2..], ["# Message from Look | Subagent cancelled", "(success)"]);
        let call = tooltrail_core::session::CallId { file: 0, index: 0 };
        let ending = read.session.agent_end(call).unwrap().ending;
        assert_eq!(ending, Some(tooltrail_core::state::Ending::Cancelled));
    }

    #[test]
    fn only_what_the_user_typed_is_a_prompt() {
        let goal = json!({"type": "synthetic", "metadata": {"source": "goal"},
            "text": "Work on.\n<untrusted_objective>\na &lt; b\n</untrusted_objective>\nStart."});
        let done = || response("stop", json!([text("Done")]));
        let read = messages(vec![
            json!({"type": "agent-switched", "agent": "plan"}),
            json!({"type": "synthetic", "text": "<system-reminder>Plan mode</system-reminder>"}),
            user("You are a subagent spawned by another session.\nLook"),
            json!({"type": "system", "text": "The tools have changed."}),
            done(),
            with(goal.clone(), json!({"description": "Goal: a < b"})),
            goal,
            done(),
            with(user("Check the build"), json!({"metadata": {"schedule": {"name": "Nightly"}}})),
            done(),
            json!({"type": "shell", "command": "ls", "exit": 2, "output": {"output": "none"}}),
            json!({"type": "skill", "name": "deploy", "text": "Steps"}),
        ]);
        read.check(&[
            "> Look",
            "Done",
            "> a < b",
            "Done",
            "# Message from Nightly | Check the build",
            "Done",
            "# ! ls | exit 2 | none",
            "# /deploy | Steps",
            "(success)",
        ]);
        assert_eq!(unknowns(&read), []);
    }

    #[test]
    fn a_prompt_between_two_steps_belongs_to_their_turn() {
        let steering = with(user("And this"), json!({"time": {"created": START + 61_020}}));
        let step = response("tool-calls", json!([text("Working")]));
        let read =
            messages(vec![user("Go"), step, steering, response("stop", json!([text("Done")]))]);
        assert_eq!(read.session.log(0).threads[0].turns.len(), 1);
    }

    #[test]
    fn a_compaction_spends_tokens_and_says_how_large_the_context_was() {
        let compaction = json!({"type": "compaction", "status": "completed", "summary": "So far", "tokens": tokens(500, 49)});
        let read = messages(vec![user("Go"), response("stop", json!([text("Done")])), compaction]);
        assert_eq!(read.outline()[2], "# Conversation compacted from 2.0k tokens | So far");
        assert_eq!(usage(&read), [2500, 60]);
    }

    #[test]
    fn a_fork_counts_only_its_own_tokens_and_folds_what_was_undone() {
        let mut turns = Vec::new();
        for prompt in ["Old", "New", "Undone"] {
            turns.extend([user(prompt), response("stop", json!([])), idle("succeeded")]);
        }
        let info = json!({"time": {"created": START + 150_000}, "revert": {"messageID": "msg_6"}});
        let read = session(info, turns);
        read.check(&[
            "# Inherited 1 turn from an earlier session",
            "  > Old",
            "> New",
            "# Rewound 1 turn",
            "  > Undone",
            "(success)",
        ]);
        assert_eq!(usage(&read), [4000, 20]);
    }

    #[test]
    fn new_messages_blocks_and_states_are_counted_under_the_version() {
        let content = json!([
            {"type": "chart"},
            call("a", "shell", json!({"status": "queued"})),
            call("b", "shell", json!({"content": [{"type": "audio"}]})),
        ]);
        let read = messages(vec![json!({"type": "handoff"}), response("stop", content)]);
        let (block, record) = (UnknownKind::Block, UnknownKind::Record);
        assert_eq!(
            unknowns(&read),
            [(record, "handoff"), (block, "chart"), (record, "tool/queued"), (block, "audio")]
        );
        let mut all = read.session.log(0).unknowns.iter();
        assert!(all.all(|unknown| unknown.version.as_deref() == Some("9.1")));
    }
}
