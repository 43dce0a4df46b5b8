//! The Claude Code reader.

use serde_json::{Value, json};
use tooltrail_core::view::cards::{Card, CardBody};

use crate::records::claude::*;
use crate::records::{PNG, with};
use crate::support::{jsonl, read};

fn bash(id: &str) -> Value {
    call(id, "Bash", json!({"command": "make"}))
}

fn spent(id: &str, output: u64, text: &str) -> Value {
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 5, "output_tokens": output});
    json!({"type": "assistant", "message": {"id": id, "usage": usage, "content": [{"type": "text", "text": text}]}})
}

#[test]
fn a_response_in_three_records_is_counted_once() {
    let read =
        read(&session([user("go"), spent("m", 1, "a"), spent("m", 1, "b"), spent("m", 70, "c")]));
    assert_eq!(
        read.json()["session"]["usage"],
        json!({"input": 10, "cache_read": 5, "cache_write": 0, "output": 70})
    );
}

#[test]
fn copied_history_is_folded_and_not_counted() {
    let earlier = || [user("old"), spent("m1", 100, "then")];
    let own = || [user("new"), spent("m2", 7, "now")];
    let marked = |mark: Value| {
        session(earlier().map(|record| with(record, mark.clone())).into_iter().chain(own()))
    };
    let mut unmarked = read(&session(earlier().into_iter().chain(own())));
    unmarked.session.feeds_mut()[0].log.inherit_from(read(&session(earlier())).session.log(0));
    for fork in [
        read(&marked(json!({"forkedFrom": {"sessionId": "p"}}))),
        read(&marked(json!({"sessionId": "p"}))),
        unmarked,
    ] {
        fork.check(&[
            "# Inherited 1 turn from an earlier session",
            "  > old",
            "  then",
            "> new",
            "now",
            "(success)",
        ]);
        let session = &fork.json()["session"];
        assert_eq!(
            [&session["usage"]["output"], &session["title"], &session["id"]],
            [&json!(7), &json!("new"), &json!("s")]
        );
    }
}

#[test]
fn a_record_written_twice_is_shown_once() {
    let records = session([user("go"), reply("done")]);
    read(&[records.clone(), records].concat()).check(&["> go", "done", "(success)"]);
}

#[test]
fn compaction_keeps_the_history_and_is_one_notice() {
    let boundary = json!({"type": "system", "subtype": "compact_boundary", "parentUuid": null});
    let summary = with(user("So far…"), json!({"isCompactSummary": true}));
    let read =
        read(&session([user("one"), reply("1"), boundary, summary, user("two"), reply("2")]));
    read.check(&["> one", "1", "# Conversation compacted | So far…", "> two", "2", "(success)"]);
}

#[test]
fn parallel_results_are_no_branch_and_may_come_first() {
    let from = |parent: &str, record| with(record, json!({"parentUuid": parent}));
    let records = [
        user("go"),
        result("c", ""),
        bash("a"),
        bash("b"),
        bash("c"),
        from("r3", result("b", "")),
        from("r2", failure("a", "Exit code 2")),
    ];
    read(&session(records.into_iter().chain([reply("ok"), user("next"), reply("ok")]))).check(&[
        "> go",
        "[Ran 3 commands · 1 failed] error success success",
        "ok",
        "> next",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_prompt_that_hangs_from_an_earlier_turn_rewinds() {
    let again = with(user("two, again"), json!({"parentUuid": "r1"}));
    read(&session([
        user("one"),
        reply("1"),
        user("two"),
        reply("2"),
        user("three"),
        reply("3"),
        again,
        reply("2b"),
    ]))
    .check(&[
        "> one",
        "1",
        "# Rewound 2 turns",
        "  > two",
        "  2",
        "  > three",
        "  3",
        "> two, again",
        "2b",
        "(success)",
    ]);
}

#[test]
fn injected_context_is_no_prompt() {
    let text = |text: &str| json!({"type": "text", "text": text});
    let image = json!({"type": "image", "source": {"media_type": "image/png", "data": PNG}});
    let records = [
        with(user("<local-command-caveat>Caveat</local-command-caveat>"), json!({"isMeta": true})),
        user("<command-name>/model</command-name>\n<command-args>opus</command-args>"),
        user("<local-command-stdout>Set model</local-command-stdout>"),
        user("<bash-input>make</bash-input>"),
        user("<bash-stdout>a &lt; b</bash-stdout><bash-stderr></bash-stderr>"),
        user(json!([
            text("<ide_opened_file>a.rs</ide_opened_file>"),
            text("Why <system-reminder> here?\n<system-reminder>x</system-reminder>"),
            image
        ])),
        with(user("Base directory for this skill"), json!({"isMeta": true})),
        reply("ok"),
    ];
    let read = read(&session(records));
    read.check(&[
        "# /model opus | Set model",
        "# ! make | a < b",
        "> Why <system-reminder> here? [Image: [image/png] 800x600]",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_prompt_sent_during_the_work_stays_in_its_turn() {
    let queued = json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": "and lint"}});
    read(&session([user("go"), bash("a"), result("a", ""), queued, reply("ok")])).check(&[
        "> go",
        "[Ran a command] success",
        "> and lint",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_rejection_is_not_a_failure() {
    let rejected = failure("a", "The user doesn't want to proceed with this tool use.");
    read(&session([
        user("go"),
        bash("a"),
        rejected,
        user("[Request interrupted by user for tool use]"),
    ]))
    .check(&["> go", "[Ran a command · 1 rejected · Stopped] cancelled", "(cancelled)"]);
}

#[test]
fn a_hooks_refusal_is_not_a_failure() {
    let refused =
        with(failure("a", "Keep the README."), json!({"toolDenialKind": "permission-rule"}));
    read(&session([bash("a"), refused, reply("ok")])).check(&[
        "[Ran a command · 1 rejected] cancelled",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_warm_up_is_no_prompt_and_does_not_make_the_file_a_sub_agents() {
    let warm_up =
        [user("Warmup"), reply("Ready")].map(|record| with(record, json!({"isSidechain": true})));
    let read = read(&session(warm_up.into_iter().chain([user("go"), reply("ok")])));
    read.check(&["> go", "ok", "(success)"]);
    assert_eq!(read.json()["session"]["id"], "s");
}

#[test]
fn an_open_turn_runs_only_while_the_session_is_live() {
    let records = session([user("go"), bash("a")]);
    read(&records).live().check(&["> go", "[Running a command…] running", "(running)"]);
    read(&records).check(&["> go", "[Ran a command · Interrupted] interrupted", "(interrupted)"]);
    let asking = session([user("go"), call("a", "AskUserQuestion", json!({}))]);
    read(&asking).live().check(&["> go", "[Waiting for your answer] waiting", "(blocked)"]);
}

#[test]
fn a_service_error_ends_the_turn() {
    let error = with(
        reply(r#"API Error: 529 {"error":{"message":"Overloaded"}}"#),
        json!({"isApiErrorMessage": true}),
    );
    read(&session([user("go"), error, json!({"type": "system", "subtype": "turn_duration"})]))
        .check(&["> go", "# API Error: 529 Overloaded", "(error)"]);
}

#[test]
fn the_title_is_the_users_then_the_agents_then_the_prompt() {
    let title = |more: &[Value]| {
        read(&[more, &session([user("\nFix \t  it\nnow")])].concat()).json()["session"]["title"]
            .clone()
    };
    let custom = json!({"type": "custom-title", "customTitle": "Mine", "sessionId": "s"});
    let agents = json!({"type": "ai-title", "aiTitle": "Its", "sessionId": "s"});
    assert_eq!(title(&[custom, agents.clone()]), "Mine");
    assert_eq!(title(&[agents]), "Its");
    assert_eq!(
        title(&[json!({"type": "summary", "summary": "This one's", "leafUuid": "r0"})]),
        "This one's"
    );
    assert_eq!(
        title(&[json!({"type": "summary", "summary": "Another's", "leafUuid": "elsewhere"})]),
        "Fix it"
    );
    assert_eq!(read(&session([reply("hi")])).json()["session"]["title"], "New session");
}

#[test]
fn the_file_card_counts_each_file_once_and_includes_sub_agents() {
    let edit = |id, path| {
        call(id, "Edit", json!({"file_path": path, "old_string": "a", "new_string": "b"}))
    };
    let twice = json!({"structuredPatch": [{"lines": ["-a", "+b", " c", "-a", "+b"]}]});
    let records = [
        user("go"),
        edit("a", "a.rs"),
        detailed("a", "", twice),
        edit("b", "b.rs"),
        failure("b", "No match"),
        agent(),
        result("t", ""),
        reply("ok"),
    ];
    let read = read(&session(records)).with_child(&sub_agent(
        "x",
        [user("Look"), edit("c", "/shop/a.rs"), result("c", ""), reply("done")],
    ));
    let files = json!({"kind": "files", "added": 3, "removed": 3, "files": [{"path": "/shop/a.rs", "moved_from": null, "by": "tool", "added": 3, "removed": 3}]});
    assert_eq!(read.json()["entries"][3], files);
}

#[test]
fn a_result_says_whether_a_written_file_was_new() {
    let write = || call("a", "Write", json!({"file_path": "a.rs", "content": "1\n2\n"}));
    let row = |result| read(&session([write(), result, reply("ok")])).outline().remove(0);
    assert_eq!(
        row(result("a", "File created successfully at: a.rs")),
        "[Created a.rs · +2 −0] success"
    );
    assert_eq!(row(result("a", "The file a.rs has been updated.")), "[Edited a.rs] success");
    assert_eq!(
        row(detailed(
            "a",
            "",
            json!({"type": "update", "structuredPatch": [{"lines": [" 1", "+2"]}]})
        )),
        "[Edited a.rs · +1 −0] success"
    );
}

fn agent() -> Value {
    call("t", "Agent", json!({"description": "Audit", "prompt": "Look"}))
}

fn its_work() -> [Value; 4] {
    [user("Look"), bash("k"), result("k", ""), reply("Fine")]
}

const NESTED: [&str; 7] = [
    "> go",
    "[Ran sub-agent Audit · done] success",
    "  > Look",
    "  [Ran a command] success",
    "  Fine",
    "ok",
    "(success)",
];

#[test]
fn a_sub_agent_nests_in_its_call_wherever_it_is_written() {
    let around = |inner: Vec<Value>| {
        session([vec![user("go"), agent()], inner, vec![result("t", "Fine"), reply("ok")]].concat())
    };
    let inline = its_work().map(|record| with(record, json!({"isSidechain": true})));
    let copies = its_work().map(|record| json!({"type": "progress", "parentToolUseID": "t", "data": {"type": "agent_progress", "agentId": "x", "message": record}}));
    read(&around(inline.to_vec())).check(&NESTED);
    read(&around(copies.to_vec())).check(&NESTED);
    read(&around(copies.to_vec())).with_child(&sub_agent("x", its_work())).check(&NESTED);
    let mut child_first = read(&[]).with_child(&sub_agent("x", its_work()));
    child_first.append(0, &jsonl(&around(Vec::new())));
    child_first.check(&NESTED);
}

#[test]
fn a_background_sub_agent_runs_until_it_ends() {
    let launched =
        detailed("t", "Async agent launched", json!({"status": "async_launched", "agentId": "x"}));
    let news = "<task-notification><task-id>x</task-id><status>failed</status><summary>Audit failed</summary></task-notification>";
    let records = session([
        user("go"),
        agent(),
        launched,
        reply("Started"),
        user(news),
        user(news),
        reply("Pity"),
    ]);
    let child = sub_agent("x", [user("Look"), bash("k")]);
    let running = [
        "> go",
        "[Running sub-agent Audit…] running",
        "  > Look",
        "  [Running a command…] running",
        "Started",
        "(running)",
    ];
    read(&records[..4]).with_child(&child).live().check(&running);
    assert_eq!(
        read(&records[..4]).with_child(&child).outline()[1],
        "[Ran sub-agent Audit · interrupted] success"
    );
    read(&records).live().check(&[
        "> go",
        "[Ran sub-agent Audit · failed] success",
        "Started",
        "# Audit failed",
        "Pity",
        "(success)",
    ]);
}

#[test]
fn sub_agents_nest_to_a_limit_and_a_cycle_ends() {
    let spawning = |child: usize| {
        [
            call(&format!("t{child}"), "Agent", json!({})),
            detailed(&format!("t{child}"), "", json!({"agentId": format!("x{child}")})),
        ]
    };
    let chain = (0..40).fold(read(&session(spawning(0))), |read, id| {
        read.with_child(&sub_agent(&format!("x{id}"), spawning((id + 1) % 40)))
    });
    let says_so = |card: &Card| matches!(&card.body, CardBody::Agent { result, .. } if result.contains("32 levels"));
    assert_eq!(chain.cards().iter().position(says_so), Some(32));
    assert_eq!(chain.cards().len(), 33);
}

#[test]
fn a_stream_has_its_tokens_in_the_result_and_shows_calls_as_they_start() {
    let stream = |record| with(record, json!({"session_id": "s", "parent_tool_use_id": null}));
    let records = [
        json!({"type": "system", "subtype": "init", "uuid": "i", "cwd": "/shop"}),
        spent("m", 1, "Looking"),
        json!({"type": "stream_event", "event": {"type": "content_block_start", "content_block": {"type": "tool_use", "id": "a", "name": "Bash"}}}),
        bash("a"),
        result("a", ""),
        json!({"type": "result", "subtype": "success", "usage": {"input_tokens": 3, "output_tokens": 90}}),
    ]
    .map(stream);
    read(&records[..3]).live().check(&["Looking", "[Running a command…] streaming", "(running)"]);
    read(&records).live().check(&["Looking", "[Ran a command] success", "(success)"]);
    assert_eq!(read(&records).json()["session"]["usage"]["output"], 90);
}
