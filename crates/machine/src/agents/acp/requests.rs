//! An ACP agent's requests as asks, and answers as its results.

use serde_json::{Map, Value, json};
use tooltrail_core::ask::{Answer, ApprovalOption, Ask, AskContent, Reply};

pub const PERMISSION: &str = "session/request_permission";
/// Claude's adapter gives each question a second field for a typed answer.
const TYPED: &str = "_custom";

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The options that allow. The first is the plain one.
fn allowing(params: &Value) -> Vec<&Value> {
    let of = |kind: &'static str| {
        params["options"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(move |option| option["kind"] == kind)
    };
    of("allow_once").chain(of("allow_always")).collect()
}

fn rejecting(params: &Value) -> Option<&Value> {
    params["options"].as_array()?.iter().find(|option| option["kind"] == "reject_once")
}

/// `None` for a request that is not an ask, or that nobody could grant here.
pub fn ask(method: &str, params: &Value) -> Option<Ask> {
    match method {
        PERMISSION => permission(params),
        "elicitation/create" if params["mode"] != "url" => Some(questions(params)),
        _ => None,
    }
}

fn permission(params: &Value) -> Option<Ask> {
    let (call, allowing) = (&params["toolCall"], allowing(params));
    let (plain, others) = allowing.split_first()?;
    let ask = Ask {
        call: Some(call["toolCallId"].as_str()?.to_owned()),
        labels: rejecting(params).map(|reject| [text(&reject["name"]), text(&plain["name"])]),
        options: others.iter().map(|option| ApprovalOption::Named(text(&option["name"]))).collect(),
        ..Ask::new(AskContent::Call {
            tool: call["title"].as_str().unwrap_or_default().to_owned(),
            input: call["rawInput"].to_string(),
        })
    };
    let plan = call["rawInput"]["plan"].as_str().or(call["content"][0]["content"]["text"].as_str());
    Some(match plan.filter(|_| call["kind"] == "switch_mode") {
        None => ask,
        Some(plan) => Ask {
            content: AskContent::Plan { text: plan.to_owned(), file: None },
            stands_alone: call["name"] != "ExitPlanMode",
            labels: ask.labels.filter(|_| plain["kind"] != "allow_once"),
            ..ask
        },
    })
}

/// A form's fields: each one's key, its schema, and its options' values and labels.
fn fields(params: &Value) -> Vec<(&String, &Value, Vec<Value>)> {
    let Some(all) = params["requestedSchema"]["properties"].as_object() else { return Vec::new() };
    let own = all
        .iter()
        .filter(|(key, _)| key.strip_suffix(TYPED).is_none_or(|of| !all.contains_key(of)));
    let options = |field: &Value| {
        let (list, flags) = (field.get("items").unwrap_or(field), json!([true, false]));
        let given = ["oneOf", "anyOf", "enum"].into_iter().find_map(|key| list.get(key));
        let given =
            given.or((field["type"] == "boolean").then_some(&flags)).and_then(Value::as_array);
        let option = |option: &Value| {
            let value = option.get("const").unwrap_or(option);
            json!({"value": value, "label": text(option.get("title").unwrap_or(value)), "description": option["description"]})
        };
        given.into_iter().flatten().map(option).collect()
    };
    own.map(|(key, field)| (key, field, options(field))).collect()
}

fn questions(params: &Value) -> Ask {
    let (fields, mut note) = (fields(params), params["message"].as_str().map(str::to_owned));
    let is_alone = fields.len() == 1;
    let question = |(key, field, options): (&String, &Value, Vec<Value>)| {
        let asked =
            field["description"].as_str().map(str::to_owned).or_else(|| note.take_if(|_| is_alone));
        let takes_text = options.is_empty()
            || params["requestedSchema"]["properties"].get(format!("{key}{TYPED}")).is_some();
        let asked = asked.unwrap_or_else(|| field["title"].as_str().unwrap_or(key).to_owned());
        json!({"question": asked, "options": options, "multiSelect": field["type"] == "array", "isOther": takes_text})
    };
    let input =
        json!({"questions": fields.into_iter().map(question).collect::<Value>()}).to_string();
    let call = params["toolCallId"].as_str().map(str::to_owned);
    Ask {
        call,
        note,
        stands_alone: true,
        ..Ask::new(AskContent::Questions(tooltrail_core::ask::questions_in(
            tooltrail_core::json::Document::parse(&input).root(),
        )))
    }
}

/// With no answer, the request is cancelled.
pub fn result(method: &str, params: &Value, answer: Option<&Answer>) -> Value {
    let chosen = match answer {
        Some(Answer::Replies { replies }) => return form(params, replies),
        None if method != PERMISSION => return json!({"action": "cancel"}),
        None => None,
        Some(Answer::Approve { option }) => {
            allowing(params).get(option.map_or(0, |option| option + 1)).copied()
        }
        Some(Answer::Reject { .. }) => rejecting(params),
    };
    let selected =
        chosen.map(|option| json!({"outcome": "selected", "optionId": option["optionId"]}));
    json!({"outcome": selected.unwrap_or(json!({"outcome": "cancelled"}))})
}

fn form(params: &Value, replies: &[Reply]) -> Value {
    let mut content = Map::new();
    for ((key, field, options), reply) in fields(params).into_iter().zip(replies) {
        let chosen: Vec<Value> =
            reply.choices.iter().map(|&index| options[index]["value"].clone()).collect();
        if let Some(first) = chosen.first() {
            content.insert(
                key.clone(),
                if field["type"] == "array" { json!(chosen) } else { first.clone() },
            );
        }
        let typed = reply.text.trim();
        let number = serde_json::from_str(typed)
            .ok()
            .filter(|_| field["type"] == "number" || field["type"] == "integer");
        let key = if options.is_empty() { key.clone() } else { format!("{key}{TYPED}") };
        content
            .extend((!typed.is_empty()).then(|| (key, number.map_or(typed.into(), Value::Number))));
    }
    if content.is_empty() && !replies.is_empty() {
        json!({"action": "decline"})
    } else {
        json!({"action": "accept", "content": content})
    }
}
