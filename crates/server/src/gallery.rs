//! A session with each card in each state.
//!
//! `samples/gallery.json` describes its calls. They are written out as Claude
//! Code's records and read like any others, so the gallery shows what the core makes.

use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};
use tooltrail_core::ask::{self, Answer, Ask, AskStage, Capabilities, Surface};
use tooltrail_core::classify::tools::Aliases;
use tooltrail_engine::asks::Refusal;
use tooltrail_engine::{Open, Progress, Tracked};

const BROWSER: &str = include_str!("../samples/browser.jsonl");
pub const ID: &str = "gallery";
/// The call whose answer never arrives, which shows how that looks.
const UNREACHABLE: &str = "unreachable";
/// An answer takes this long, so that the state of sending it can be seen.
const SENDING: Duration = Duration::from_millis(600);

pub fn session() -> Tracked {
    let steps: Vec<Value> =
        serde_json::from_str(include_str!("../samples/gallery.json")).expect("valid JSON");
    let mut tracked = Tracked::in_memory(ID.to_owned());
    write(&steps, None, &mut tracked);
    tracked
}

fn push(tracked: &mut Tracked, parent: Option<&str>, mut record: Value) {
    let shared = json!({"sessionId": ID, "cwd": "/home/dev/shop", "gitBranch": "main", "timestamp": Timestamp::now().to_string(), "parent_tool_use_id": parent});
    record
        .as_object_mut()
        .into_iter()
        .zip(shared.as_object())
        .for_each(|(record, shared)| record.extend(shared.clone()));
    tracked.push(0, format!("{record}\n").as_bytes());
}

fn said(role: &str, content: Value) -> Value {
    json!({"type": role, "message": {"model": "scripted", "content": content}})
}

fn result(id: &str, content: &Value, is_error: bool) -> Value {
    said(
        "user",
        json!([{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}]),
    )
}

fn write(steps: &[Value], parent: Option<&str>, tracked: &mut Tracked) {
    for step in steps {
        let push = |tracked: &mut Tracked, record: Value| push(tracked, parent, record);
        if step["recording"] == "browser" {
            let records =
                BROWSER.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            for record in records.filter(|record| record["message"].is_object()) {
                push(tracked, json!({"type": record["type"], "message": record["message"]}));
            }
            continue;
        }
        let Some(id) = step["id"].as_str() else {
            let role = ["user", "assistant"].into_iter().find(|role| step.get(role).is_some());
            push(tracked, role.map_or_else(|| step.clone(), |role| said(role, step[role].clone())));
            continue;
        };
        let call =
            json!({"type": "tool_use", "id": id, "name": step["name"], "input": step["input"]});
        match step.get("input") {
            Some(_) => push(tracked, said("assistant", json!([call]))),
            None => push(
                tracked,
                json!({"type": "stream_event", "event": {"type": "content_block_start", "content_block": call}}),
            ),
        }
        write(step["work"].as_array().map_or(&[], Vec::as_slice), Some(id), tracked);
        if let Some(content) = step.get("output").or(step.get("error")) {
            let mut result = result(id, content, step.get("error").is_some());
            result["toolUseResult"] = step["detail"].clone();
            push(tracked, result);
        }
        if let Some(given) = step.get("ask") {
            let name = step["name"].as_str().unwrap_or_default();
            let content = ask::content_of_call(
                Aliases::default().kind_of(name),
                name,
                &step["input"].to_string(),
            );
            let ask = Ask {
                id: id.to_owned(),
                call: Some(id.to_owned()),
                labels: serde_json::from_value(given["labels"].clone()).ok(),
                options: serde_json::from_value(given["options"].clone()).unwrap_or_default(),
                stage: if given["observed"] == true { AskStage::Observed } else { AskStage::Open },
                ..Ask::new(content)
            };
            let all = asks(tracked).into_iter().chain([ask]).collect();
            tracked.session_mut().set_asks(all, Capabilities::default());
            _ = serde_json::from_value(given["answer"].clone())
                .map(|answer| settle(tracked, id, answer));
        }
    }
}

fn asks(tracked: &Tracked) -> Vec<Ask> {
    tracked.session().asks.all().map(|held| held.ask.clone()).collect()
}

/// Does what an ask's owner and its agent would.
fn settle(tracked: &mut Tracked, id: &str, answer: Answer) -> Result<(), Refusal> {
    let mut all = asks(tracked);
    let ask =
        all.iter_mut().find(|ask| ask.id == id && ask.accepts(&answer)).ok_or(Refusal::Closed)?;
    if let Answer::Reject { reason } = &answer {
        push(tracked, None, result(id, &tooltrail_core::ask::rejection(reason).into(), true));
    }
    ask.stage = AskStage::Answered(answer, Surface::Page);
    tracked.session_mut().set_asks(all, Capabilities::default());
    Ok(())
}

pub fn answer(open: &Open, ask: &str, answer: Answer) -> Result<(), Refusal> {
    thread::sleep(SENDING);
    let mut result = Err(Refusal::Unreachable);
    open.change(|tracked| {
        if ask != UNREACHABLE {
            result = settle(tracked, ask, answer);
        }
        Progress::Grew
    });
    result
}
