//! What a call did to a file: whether it created it, renamed it, and by how many lines.

use serde_json::{Value, json};

use crate::records::{claude, codex, pi};
use crate::support::read;

/// The summary of the last group in a session of pi whose first turn has the `earlier` entries.
fn write_after(earlier: impl IntoIterator<Item = Value>) -> String {
    let write = pi::call("w", "write", json!({"path": "a.rs", "content": "x\n"}));
    let second_turn = [pi::reply("ok"), pi::user("on"), write, pi::result("w", "", json!({}))];
    let entries = [pi::user("go")].into_iter().chain(earlier).chain(second_turn);
    let outline = read(&pi::session(json!({}), entries)).outline();
    outline.into_iter().rfind(|line| line.starts_with('[')).unwrap()
}

#[test]
fn a_write_is_an_edit_if_an_earlier_turn_showed_that_the_file_exists() {
    let reading = || pi::call("r", "read", json!({"path": "/shop/a.rs"}));
    let deleting = pi::call("d", "apply_patch", json!({"input": "*** Delete File: a.rs"}));
    let found = || pi::result("r", "x", json!({}));
    assert!(write_after([reading(), found()]).starts_with("[Edited a.rs"));
    let missing = pi::result("r", "ENOENT", json!({"isError": true}));
    assert!(write_after([reading(), missing]).starts_with("[Created a.rs"));
    let deleted = [reading(), found(), deleting, pi::result("d", "", json!({}))];
    assert!(write_after(deleted).starts_with("[Created a.rs"));
}

#[test]
fn an_edit_counts_once_for_each_replacement_that_its_result_reports() {
    let input = json!({"file_path": "a.rs", "old_string": "a", "new_string": "b\nc"});
    for (result, counts) in [
        ("Replaced 3 occurrences", "+6 −3"),
        ("Successfully modified file: a.rs (2 replacements).", "+4 −2"),
        ("Successfully replaced 4 block(s) in a.rs.", "+2 −1"),
        ("Updated:\n1 // Replaced 9 occurrences", "+2 −1"),
    ] {
        let records = [
            claude::user("go"),
            claude::call("e", "Edit", input.clone()),
            claude::result("e", result),
            claude::reply("ok"),
        ];
        assert_eq!(
            read(&claude::session(records)).outline()[1],
            format!("[Edited a.rs · {counts}] success")
        );
    }
}

#[test]
fn a_rename_shows_both_names_from_the_patch_and_from_its_event() {
    let patch = "*** Begin Patch\n*** Update File: old.rs\n*** Move to: src/new.rs\n@@\n-a\n+b\n*** End Patch";
    let change = json!({"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n", "move_path": "/shop/src/new.rs"});
    let event = codex::event(
        "patch_apply_end",
        json!({"call_id": "p", "changes": {"/shop/old.rs": change}}),
    );
    for events in [vec![], vec![event]] {
        let work = [
            vec![codex::custom("p", "apply_patch", patch)],
            events,
            vec![codex::output("p", "Done")],
        ];
        let session = read(&codex::session(work.concat()));
        assert_eq!(session.cards()[0].head.subtitle.as_deref(), Some("old.rs → src/new.rs"));
        let files = session
            .viewer()
            .files(&session.viewer().entries(None))
            .map(|files| files.files[0].label.clone());
        assert_eq!(files.as_deref(), Some("old.rs → src/new.rs"));
    }
}

#[test]
fn a_command_that_writes_is_no_read_even_if_an_acp_agent_says_so() {
    let summary = |input: Value| {
        let call = json!({"sessionUpdate": "tool_call", "toolCallId": "c", "kind": "read", "status": "completed", "rawInput": input});
        let update = json!({"jsonrpc": "2.0", "method": "session/update", "params": {"sessionId": "s", "update": call}});
        read(&[update]).json()["entries"][0]["summary"]["label"].clone()
    };
    assert_eq!(summary(json!({"command": "cat a.rs > b.rs"})), "Ran a command");
    assert_eq!(summary(json!({"command": "cat a.rs"})), "Read a.rs");
    assert_eq!(summary(json!({"command": "view", "path": "a.rs"})), "Read a.rs");
}
