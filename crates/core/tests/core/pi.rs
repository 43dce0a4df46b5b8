//! The reader for pi and Prime Agent.

use serde_json::json;

use crate::records::pi::*;
use crate::records::with;
use crate::support::read;

#[test]
fn a_branch_can_leave_from_inside_a_turn_and_be_come_back_to() {
    let from = |parent: &str, entry| with(entry, json!({"parentId": parent}));
    let entries = [
        user("go"),
        call("a", "ls", json!({})),
        result("a", "", json!({})),
        reply("first"),
        from("e2", reply("second")),
        from("e3", user("on")),
        reply("ok"),
    ];
    let records = session(json!({}), entries);
    read(&records[..6]).check(&[
        "> go",
        "[Listed a folder] success",
        "# Rewound 1 turn",
        "  first",
        "second",
        "(success)",
    ]);
    read(&records).check(&[
        "> go",
        "[Listed a folder] success",
        "first",
        "# Rewound 1 turn",
        "  second",
        "> on",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_fork_folds_what_it_copied_once_it_has_a_turn_of_its_own() {
    let header = json!({"parentSession": "/old.jsonl", "timestamp": "2026-01-01T10:01:30Z"});
    let records = session(header, [user("old"), reply("then"), user("new"), reply("now")]);
    read(&records).check(&[
        "# Inherited 1 turn from an earlier session",
        "  > old",
        "  then",
        "> new",
        "now",
        "(success)",
    ]);
    assert_eq!(read(&records).json()["session"]["usage"]["input"], 10);
    read(&records[..3]).check(&["> old", "then", "(success)"]);
}

#[test]
fn calls_of_a_failed_message_do_not_spin_through_the_retry() {
    let mut failed = call("a", "bash", json!({"command": "make"}));
    failed["message"] = with(
        failed["message"].clone(),
        json!({"stopReason": "error", "errorMessage": "terminated"}),
    );
    let outline = read(&session(
        json!({}),
        [user("go"), failed, call("b", "bash", json!({"command": "make"}))],
    ))
    .live()
    .outline();
    assert_eq!(
        outline,
        [
            "> go",
            "[Ran a command] interrupted",
            "# terminated",
            "[Running a command…] running",
            "(running)"
        ]
    );
}

#[test]
fn commands_end_by_their_last_line() {
    let ran = |id: &str, text: &str| {
        [call(id, "bash", json!({"command": "make"})), result(id, text, json!({"isError": true}))]
    };
    let entries =
        [ran("a", "oops\n\nCommand exited with code 2"), ran("b", "half\n\nCommand aborted")]
            .concat();
    let stopped = message("assistant", json!({"content": [], "stopReason": "aborted"}));
    let typed = message("bashExecution", json!({"command": "ls", "output": "a.rs", "exitCode": 0}));
    read(&session(json!({}), entries.into_iter().chain([stopped, typed]))).check(&[
        "[Ran 2 commands · 1 failed · Stopped] error cancelled",
        "# ! ls | a.rs",
        "(cancelled)",
    ]);
}

#[test]
fn only_what_the_user_saw_is_shown() {
    let custom = |display| json!({"type": "custom_message", "customType": "lint", "content": "2 warnings", "display": display});
    let skill = user("<skill name=\"pdf\" location=\"/s\">\nLong text\n</skill>\n\nread it");
    read(&session(json!({}), [skill, custom(false), custom(true), reply("ok")])).check(&[
        "> /skill:pdf read it",
        "# Message from lint | 2 warnings",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_prime_cell_reports_its_edits_and_holds_its_sub_agents() {
    let details = json!({"details": {"status": "ok", "diffs": [{"path": "a.py", "oldStr": "a", "newStr": "b\nc", "startLine": 4}]}});
    let parent = session(
        json!({}),
        [
            user("go"),
            call("a", "ipython", json!({"code": "work()"})),
            result("a", "", details),
            reply("ok"),
        ],
    );
    let child = session(
        json!({"id": "c", "rlmDepth": 1, "parentSession": "/s.jsonl", "timestamp": "2026-01-01T10:01:10Z"}),
        [user("Look"), reply("Fine")],
    );
    read(&parent).with_child(&child).check(&[
        "> go",
        "[Ran a command, edited a.py · +2 −1] success",
        "  > Look",
        "  Fine",
        "ok",
        "= 1 file changed +2 −1",
        "(success)",
    ]);
}
