//! Codex's requests as asks, and answers as its results.

use serde_json::{Map, Value, json};
use tooltrail_core::ask::{Answer, ApprovalOption, Ask, AskContent, AskStage};
use tooltrail_core::classify::shell;
use tooltrail_core::json::Document;

/// What makes a request about more than its command.
const BEYOND_COMMAND: [&str; 2] = ["networkApprovalContext", "additionalPermissions"];

/// The ask, and the decision for each of its options. `changes` are those of the item that it is about.
pub fn ask(method: &str, params: &Value, changes: Option<&Value>) -> Option<(Ask, Vec<Value>)> {
    let text = |key: &str| params[key].as_str().map(str::to_owned);
    let some = |keys: &[&str]| -> Map<String, Value> {
        keys.iter()
            .filter(|key| !params[**key].is_null())
            .map(|key| ((*key).to_owned(), params[*key].clone()))
            .collect()
    };
    let mut ask = Ask {
        call: text("itemId"),
        note: text("reason"),
        ..Ask::new(AskContent::Questions(Vec::new()))
    };
    let (name, input, decisions) = match method {
        "item/commandExecution/requestApproval" => {
            let mut input = some(&[&["command", "cwd"][..], &BEYOND_COMMAND].concat());
            input.extend(some(&["kind"]).into_iter().filter(|(_, kind)| kind != "command"));
            ask.stands_alone = params["approvalId"].is_string()
                || input.keys().any(|key| key != "command" && key != "cwd");
            (
                "exec_command",
                input,
                params["availableDecisions"].as_array().cloned().unwrap_or_default(),
            )
        }
        "item/fileChange/requestApproval" => {
            let mut input = some(&["grantRoot"]);
            ask.stands_alone = !input.is_empty();
            // A change that began before this link did cannot be shown.
            ask.stage = if changes.is_some() { AskStage::Open } else { AskStage::Observed };
            input.extend(changes.into_iter().flat_map(patch));
            ("apply_patch", input, vec![json!("acceptForSession")])
        }
        "item/tool/requestUserInput" => {
            let is_secret =
                params["questions"].as_array()?.iter().any(|question| question["isSecret"] == true);
            ask.stage = if is_secret { AskStage::Observed } else { AskStage::Open };
            let questions =
                tooltrail_core::ask::questions_in(Document::parse(&params.to_string()).root());
            let ids = params["questions"].as_array()?.iter().map(|each| each["id"].clone());
            return Some((Ask { content: AskContent::Questions(questions), ..ask }, ids.collect()));
        }
        "item/permissions/requestApproval" | "mcpServer/elicitation/request" => {
            ask.stage = AskStage::Observed;
            ("request_permissions", some(&["permissions", "serverName", "message"]), Vec::new())
        }
        _ => return None,
    };
    let (options, decisions) =
        decisions.into_iter().filter_map(|decision| Some((way(&decision)?, decision))).unzip();
    Some((
        Ask {
            content: AskContent::Call {
                tool: name.to_owned(),
                input: Value::from(input).to_string(),
            },
            options,
            ..ask
        },
        decisions,
    ))
}

fn way(decision: &Value) -> Option<ApprovalOption> {
    if decision == "acceptForSession" {
        return Some(ApprovalOption::Again);
    }
    let words = decision["acceptWithExecpolicyAmendment"]["execpolicy_amendment"].as_array()?;
    let quoted = words.iter().map(|word| word.as_str().map(|word| shell::quoted(word).to_string()));
    Some(ApprovalOption::Always(quoted.collect::<Option<Vec<_>>>()?.join(" ") + " …"))
}

/// The input of a call to `apply_patch` that makes these changes.
fn patch(changes: &Value) -> Map<String, Value> {
    let (mut text, mut input) = (String::new(), Map::new());
    for change in changes.as_array().into_iter().flatten() {
        let (path, diff) = (
            change["path"].as_str().unwrap_or_default(),
            change["diff"].as_str().unwrap_or_default(),
        );
        let (verb, sign) = match change["kind"]["type"].as_str() {
            Some("add") => ("Add", "+"),
            Some("delete") => ("Delete", "-"),
            _ => ("Update", ""),
        };
        text += &format!("*** {verb} File: {}\n", path.replace('\n', "␊"));
        text.extend(diff.lines().map(|line| format!("{sign}{line}\n")));
        input.extend(
            change["kind"]["move_path"].as_str().map(|to| (format!("{path} →"), to.into())),
        );
    }
    input.insert("patch".to_owned(), text.into());
    input
}

pub fn result(ask: &Ask, answer: &Answer, decisions: &[Value]) -> Value {
    match answer {
        Answer::Approve { option: Some(option) } => json!({"decision": decisions[*option]}),
        Answer::Approve { option: None } => json!({"decision": "accept"}),
        Answer::Reject { .. } => json!({"decision": "decline"}),
        Answer::Replies { replies } => {
            let answers = ask.questions().iter().zip(replies).zip(decisions).map(
                |((question, reply), id)| {
                    let typed = Some(reply.text.trim().to_owned()).filter(|text| !text.is_empty());
                    let all: Vec<String> =
                        question.chosen_labels(reply).into_iter().chain(typed).collect();
                    (id.as_str().unwrap_or_default().to_owned(), json!({"answers": all}))
                },
            );
            json!({"answers": answers.collect::<Value>()})
        }
    }
}
