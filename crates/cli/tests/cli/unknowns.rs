//! What `doctor` says about records, blocks and tools that the readers do not know.

use serde_json::json;

use crate::harness::{Home, succeeded};

const SECRET: &str = "hunter2";

fn home_with_unknowns() -> Home {
    let home = Home::new();
    for (session, version) in [("a", "9.0.0"), ("b", "9.0.0"), ("c", "9.1.0")] {
        let call =
            json!({"type": "tool_use", "id": "t", "name": "Teleport", "input": {"to": SECRET}});
        let mcp_call =
            json!({"type": "tool_use", "id": "m", "name": "mcp__own__tool", "input": {}});
        let block = json!({"type": "hologram", "frames": [1, 2, SECRET]});
        let message = json!({"content": [call, mcp_call, block]});
        let records = [
            json!({"type": "assistant", "parentUuid": null, "sessionId": session, "version": version, "message": message}),
            json!({"type": "mood", "byFile": {"/home/hunter2/a": true, "id_8f3a91": true}, "note": SECRET}),
            json!({"type": format!("/home/{SECRET}/a.sh")}),
        ];
        let text: String = records.iter().map(|record| format!("{record}\n")).collect();
        home.write(&format!(".claude/projects/p/{session}.jsonl"), text);
    }
    home
}

#[test]
fn doctor_counts_them_by_agent_and_version_also_from_the_cache() {
    let home = home_with_unknowns();
    for _ in 0..2 {
        let text = succeeded(home.run(&["doctor"]));
        let unknowns = "record (other) ×2, record mood ×2, block hologram ×2, tool Teleport ×2\n";
        assert!(text.contains(&format!("! Claude Code 9.0.0  not known: {unknowns}")), "{text}");
        assert!(text.contains("! Claude Code 9.1.0  not known: record (other) ×1"), "{text}");
    }
}

#[test]
fn the_report_has_keys_and_types_but_no_values_or_paths() {
    let home = home_with_unknowns();
    let report = succeeded(home.run(&["doctor", "--report"]));
    for line in [
        "  record mood ×2: {type: string, byFile: {*: boolean}, note: string}",
        "  block hologram ×2: {type: string, frames: [number | string]}",
        "  tool Teleport ×2: {to: string}",
    ] {
        assert!(report.lines().any(|own| own == line), "{report}");
    }
    assert!(!report.contains(SECRET) && !report.contains('/'), "{report}");
}

#[test]
fn the_recorded_sessions_have_nothing_unknown() {
    let report = succeeded(Home::with_fixtures().run(&["doctor", "--report"]));
    assert!(report.ends_with("Every record and tool is known.\n"), "{report}");
}
