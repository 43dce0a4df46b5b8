//! The tools that have only words, or only a known name, in their own agent's sessions.

use serde_json::{Value, json};
use tooltrail_core::classify::tools::{KnownTools, Tool};
use tooltrail_core::formats::Agent;
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, ToolRow};

use crate::records::claude::*;
use crate::support::{Read, read};

fn known_to(agent: Agent) -> KnownTools {
    let mut known_tools = KnownTools::default();
    known_tools.set_agents_tools(agent.format().tools);
    known_tools
}

fn read_claude(records: impl IntoIterator<Item = Value>) -> Read {
    read(&session(records))
}

#[test]
fn every_listed_tool_has_its_kind_and_its_words() {
    for agent in Agent::ALL {
        let known_tools = known_to(agent);
        for &(name, kind) in agent.format().tools {
            assert_eq!(known_tools.kind_of(name), kind, "{name} of {}", agent.name());
            let Tool::Worded(message) = kind else { continue };
            for form in ["any", "now-any", "base-any"] {
                let key = format!("{message}.{form}");
                assert!(Words::of(Lang::En).find(&key, &[]).is_some(), "{key}");
            }
        }
    }
}

#[test]
fn a_worded_tool_has_a_phrase_and_a_card() {
    let read = read_claude([
        call("a", "EnterWorktree", json!({"name": "fix-cart"})),
        result("a", "Entered"),
        call("b", "CronCreate", json!({"cron": "0 9 * * *", "prompt": "Check the build"})),
        result("b", "Scheduled"),
        call("c", "CronCreate", json!({})),
        result("c", "Scheduled"),
        call("d", "LSP", json!({"operation": "hover"})),
    ])
    .live();
    let label = |read: &Read| read.json()["entries"][0]["summary"]["label"].clone();
    assert_eq!(
        label(&read),
        "Entered a worktree, scheduled 2 tasks, querying the language server…"
    );
    let head = read.cards().remove(1).head;
    assert_eq!(head.title, "Scheduled a task");
    assert_eq!(head.subtitle.as_deref(), Some("Check the build"));
    assert_eq!(label(&read.in_chinese()), "进入了工作树，安排了 2 个定时任务，正在查询语言服务器…");
}

#[test]
fn a_tool_for_resources_keeps_the_card_of_an_mcp_tool() {
    let read =
        read_claude([call("a", "ListMcpResourcesTool", json!({})), result("a", "[]"), reply("ok")]);
    assert_eq!(read.outline()[0], "[Listed MCP resources] success");
    assert_eq!(read.cards()[0].head.title, "Listed Resources");
}

#[test]
fn a_rare_tool_is_shown_by_its_name_and_is_not_unknown() {
    let read = read_claude([call("a", "DesignSync", json!({})), call("b", "Novel", json!({}))]);
    assert_eq!(read.json()["entries"][0]["summary"]["label"], "Used DesignSync and Novel");
    let unknown: Vec<&str> =
        read.session.log(0).unknowns.iter().map(|unknown| &*unknown.name).collect();
    assert_eq!(unknown, ["Novel"]);
}

#[test]
fn one_agents_general_names_mean_nothing_in_other_sessions() {
    assert_eq!(known_to(Agent::Copilot).kind_of("sql"), Tool::Worded("database-query"));
    for agent in [Agent::AiSdk, Agent::AgUi, Agent::Pi] {
        for name in ["sql", "create_goal", "advisor", "execute", "store_memory"] {
            assert_eq!(known_to(agent).kind_of(name), Tool::Other, "{name}");
        }
    }
}

#[test]
fn a_hosts_words_for_a_tool_come_before_ours() {
    let mut known_tools = known_to(Agent::Claude);
    known_tools.describe("LSP", ToolRow::new("Looked it up"));
    assert_eq!(known_tools.kind_of("LSP"), Tool::Other);
}
