//! What `--json` prints.

use serde_json::json;

use crate::harness::{Home, append, each, record};
use crate::samples::{home_for_searching, rich_home, write_short_session};
use crate::shapes::Shapes;
use crate::support::{Process, assert_includes, items, parse};

const SHAPES: &str = "release/json-output.json";

#[test]
fn every_key_kind_and_value_is_still_printed_with_its_type() {
    let home = rich_home();
    let mut shapes = Shapes::load(SHAPES);
    let list = home.ask(&["list"]);
    shapes.check("List", &list);
    for session in items(&list["sessions"]) {
        shapes.check("Show", &home.ask(&["show", session["id"].as_str().unwrap()]));
    }
    shapes.check("Search", &home.ask(&["search", "e"]));
    shapes.check("Workspaces", &home.ask(&["status"]));
    shapes.assert_all_seen_except(&[]);
}

#[test]
fn show_tells_a_session_in_order() {
    let home = Home::new();
    write_short_session(&home);
    let expected = json!({
        "version": 1,
        "session": {"id": "s", "agent": "claude", "title": "Build it", "cwd": "/shop", "branch": null, "model": "m", "bad_lines": 0},
        "entries": [
            {"kind": "prompt", "text": "Build it", "images": 0},
            {"kind": "group", "summary": {"failed": 0, "added": null, "removed": null},
             "calls": [{"id": "make", "name": "Bash", "state": "success", "entries": []}]},
            {"kind": "reply", "text": "It builds."},
        ],
    });
    assert_includes(&home.ask(&["show", "s"]), &expected);
}

#[test]
fn following_prints_the_whole_session_on_one_line_at_each_change() {
    for flag in ["--follow", "-f"] {
        let home = Home::new();
        let path = write_short_session(&home);
        let mut shapes = Shapes::load(SHAPES);
        let process = Process::start(&mut home.command(&["show", "s", flag, "--json"]));
        let mut report = parse(&process.line());
        shapes.check("Show", &report);
        append(&path, record("user", json!("Again")));
        while !each(&report["entries"], "text").contains(&json!("Again")) {
            report = parse(&process.line());
            shapes.check("Show", &report);
        }
        assert_eq!(report["entries"][0]["text"], "Build it");
    }
}

#[test]
fn list_gives_the_newest_first_with_paths_and_utc_times() {
    let home = home_for_searching();
    let path = home.path().join(".claude/projects/p/old.jsonl");
    let old = json!({"id": "old", "agent": "claude", "title": "needle one", "cwd": "/old", "status": "success", "path": path, "updated": "2026-01-01T12:00:00.000Z"});
    let expected = json!({"version": 1, "sessions": [{"id": "new"}, {"id": "mid"}, old]});
    assert_includes(&home.ask(&["list"]), &expected);
}

#[test]
fn a_hit_names_its_session_entry_and_call() {
    let home = home_for_searching();
    let hits = json!([
        {"session": "new", "entry": 0, "kind": "call", "call": "read", "tool": "Read"},
        {"session": "new", "entry": 0, "kind": "call", "call": "run", "tool": "Bash"},
        {"session": "mid"},
        {"session": "old", "entry": 0, "kind": "prompt", "call": null, "tool": null, "snippet": "needle one", "time": "2026-01-01T12:00:00.000Z"},
    ]);
    let expected = json!({"version": 1, "more": false, "hits": hits});
    assert_includes(&home.ask(&["search", "needle"]), &expected);
    assert_eq!(home.ask(&["search", "needle", "--limit", "1"])["more"], true);
}

#[test]
fn status_puts_the_workspace_that_waits_first() {
    let home = rich_home();
    let status = home.ask(&["status"]);
    let expected = json!({
        "folder": home.path().join("repository"),
        "name": "Busy",
        "needs_you": true,
        "directories": ["~/repository"],
        "branches": [{"name": "main", "added": 2, "removed": 1, "pull_request": "https://example.com/shop/pull/482"}],
    });
    assert_eq!(status["version"], 1);
    assert_includes(&status["workspaces"][0], &expected);
}
