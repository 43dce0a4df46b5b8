//! The summary line's rules, as data: `summary-cases.json` holds groups and their rows.

use serde_json::{Value, json};
use tooltrail_core::classify::change::Op;
use tooltrail_core::classify::tools::KnownTools;
use tooltrail_core::classify::{Act, ActKind, NamedPaths, classify};
use tooltrail_core::diff::Counts;
use tooltrail_core::json::Document;
use tooltrail_core::state::{CallState, Status};
use tooltrail_core::summary::{Group, GroupCall, LedgerRow, SubAgent, Summary};
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, Transcript};

use crate::records::claude::*;
use crate::support::{jsonl, read};

/// The acts of a block. The cases give kinds, so each is run as a tool of that kind.
fn acts(block: &Value) -> Vec<Act> {
    let mut input = block["args"].clone();
    let name = match block["kind"].as_str().unwrap() {
        "command" => return vec![Act::Use(ActKind::Command, None)],
        "edit" => {
            input =
                json!({"path": input["path"], "oldText": input["old"], "newText": input["new"]});
            "edit"
        }
        "computer" => {
            input = json!({"app": input["name"]});
            "computer"
        }
        "other" => block["args"]["name"].as_str().unwrap_or_default(),
        "search" => "grep",
        "fetch" => "web_fetch",
        "browser" => "mcp__playwright__browser_click",
        "todo" => "TodoWrite",
        "ask" => "ask_user",
        "memory" => "save_memory",
        "image_make" => "image_generation",
        "image_view" => "view_image",
        same => same,
    };
    classify(name, Document::parse(&input.to_string()).root(), "", &KnownTools::default()).acts
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn summarize(case: &Value, lang: Lang) -> Summary {
    let options = &case["options"];
    let mut named = NamedPaths::default();
    let mut call_count = 0;
    let mut acts_of_next = |blocks: &Value| {
        let mut all: Vec<Vec<Act>> = list(blocks).map(acts).collect();
        for acts in &mut all {
            named.add(call_count, acts);
            call_count += 1;
        }
        all
    };
    let before = acts_of_next(&options["before"]);
    let own = acts_of_next(&case["blocks"]);
    let after = acts_of_next(&options["after"]);
    let row = |row: &Value| {
        let path = row["path"].as_str().unwrap();
        let writes = |act: &Act| act.change().is_some() && act.target() == Some(path);
        let op = match row["op"].as_str().unwrap() {
            "create" => Op::Create,
            "modify" => Op::Edit,
            "delete" => Op::Delete,
            other => panic!("unknown operation {other}"),
        };
        let counts = row["added"]
            .as_u64()
            .zip(row["removed"].as_u64())
            .map(|(added, removed)| Counts { added, removed });
        LedgerRow {
            path: path.to_owned(),
            op,
            counts,
            shared: before.iter().chain(&after).flatten().any(writes),
        }
    };
    let state = |block: &Value| match block["state"].as_str() {
        Some("failed") => CallState::Error,
        Some("cancelled") => CallState::Cancelled,
        Some("interrupted") => CallState::Interrupted,
        Some("running") => CallState::Running,
        _ => CallState::Success,
    };
    let status = |agent: &Value| match agent["state"].as_str().unwrap() {
        "done" => Status::Success,
        "failed" => Status::Error,
        "cancelled" => Status::Cancelled,
        _ => Status::Running,
    };
    let group = Group {
        calls: own
            .iter()
            .zip(list(&case["blocks"]))
            .map(|(acts, block)| GroupCall { acts, state: state(block), is_rejected: false })
            .collect(),
        agents: list(&options["agents"])
            .map(|agent| SubAgent { name: agent["name"].as_str(), status: Some(status(agent)) })
            .collect(),
        ledger: &list(&options["ledger"]).map(row).collect::<Vec<_>>(),
        has_thinking: list(&case["blocks"]).any(|block| block["kind"] == "thinking"),
        live: options["live"] == true,
    };
    group.summary(Words::of(lang))
}

#[test]
fn every_case_holds_in_both_languages() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("summary-cases.json")).unwrap();
    assert_eq!(cases.len(), 69);
    for case in &cases {
        let en = summarize(case, Lang::En);
        let zh = summarize(case, Lang::Zh);
        assert_eq!((en.failed, en.counts), (zh.failed, zh.counts));
        let added = en.counts.map(|counts| counts.added);
        let removed = en.counts.map(|counts| counts.removed);
        let ours = json!({"en": en.label, "zh": zh.label, "failed": en.failed, "added": added, "removed": removed});
        assert_eq!(ours, case["expected"], "{}", case["name"]);
    }
}

#[test]
fn every_tool_has_a_phrase_in_each_form_and_language() {
    let names = "Bash TaskOutput KillShell write_stdin ipython exec Read Write Edit apply_patch LS Grep Glob WebSearch \
        WebFetch mcp__chrome-devtools__click computer Task wait_agent SendMessage close_agent TodoWrite TaskCreate TaskList \
        ExitPlanMode EnterPlanMode AskUserQuestion Skill save_memory image_generation view_image Artifact ToolSearch sleep";
    for name in names.split_whitespace() {
        let records = session([call("a", name, json!({})), call("b", name, json!({}))]);
        for read in [read(&records[..1]), read(&records), read(&records).live()] {
            let english = read.outline().remove(0);
            assert!(!english.starts_with("[Used") || name == "Skill", "{english}");
            assert!(!read.cards()[0].head.title.is_empty());
            assert!(!read.in_chinese().outline()[0].is_ascii(), "{name}");
        }
    }
}

#[test]
fn one_unknown_tool_is_counted_and_loses_its_server() {
    let records = session(
        ["a", "b"]
            .into_iter()
            .flat_map(|id| [call(id, "mcp__linear__list_issues", json!({})), result(id, "")]),
    );
    assert_eq!(
        read(&records).outline()[0],
        "[Used list_issues 2 times · Interrupted] success success"
    );
}

#[test]
fn a_pattern_is_cut_between_characters() {
    let records = session([
        call("a", "Grep", json!({"pattern": "😀".repeat(25)})),
        result("a", ""),
        reply("ok"),
    ]);
    assert_eq!(
        read(&records).outline()[0],
        format!("[Searched for \"{}…\"] success", "😀".repeat(24))
    );
}

#[test]
fn a_host_can_map_a_tool_or_supply_the_header() {
    let mut transcript = Transcript::new();
    transcript.map_tool("open_doc", "Read");
    transcript.feed(&jsonl(&session([call("a", "OpenDoc", json!({"path": "a.md"}))])));
    assert!(transcript.to_json(Lang::En).unwrap().contains("Reading a.md…"));
    transcript.finish();
    assert!(transcript.to_json(Lang::Zh).unwrap().contains("读取了 a.md"));
    assert_eq!(
        Summary::from("Setup".to_owned()),
        Summary { label: "Setup".to_owned(), failed: 0, rejected: 0, counts: None }
    );
}
