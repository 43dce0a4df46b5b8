//! Turns Claude Code's permission request into an ask, and an answer into its decision.

use serde_json::{Value, json};
use tooltrail_core::ask::{content_of_call, rejection};
use tooltrail_core::classify::tools::Tool;
use tooltrail_protocol::{Answer, ApprovalOption, Ask, AskKind};

pub struct PermissionRequest<'a> {
    tool_name: &'a str,
    tool: Tool,
    input: &'a Value,
    /// The further ways to approve, each with the change of permissions that it stands for.
    options: Vec<(ApprovalOption, Value)>,
}

impl<'a> PermissionRequest<'a> {
    pub fn new(tool_name: &'a str, input: &'a Value, suggestions: &Value) -> Self {
        let accept_edits =
            json!([{"type": "setMode", "mode": "acceptEdits", "destination": "session"}]);
        let (tool, suggestions) = match tool_name {
            "AskUserQuestion" => (Tool::Ask, &Value::Null),
            "ExitPlanMode" => (Tool::Plan, &accept_edits),
            _ => (Tool::Other, suggestions),
        };
        let mut options = Vec::new();
        for suggestion in suggestions.as_array().into_iter().flatten() {
            if let Some(option) = option_for(suggestion) {
                options.push((option, suggestion.clone()));
            }
        }
        Self { tool_name, tool, input, options }
    }

    /// `call_ids` are those of the calls in the transcript that the request may be about.
    pub fn ask(&self, call_ids: &[&str]) -> Ask {
        let call = match call_ids {
            [only] => Some((*only).to_owned()),
            _ => None,
        };
        Ask {
            call,
            options: self.options.iter().map(|(option, _)| option.clone()).collect(),
            ..Ask::new(content_of_call(self.tool, self.tool_name, &self.input.to_string()))
        }
    }

    pub fn decision(&self, ask: &Ask, answer: Answer) -> Value {
        let mut allow = json!({"behavior": "allow"});
        // Claude Code ignores the answer to a question or a plan unless the input comes with it.
        if ask.kind() != AskKind::Permission {
            allow["updatedInput"] = self.input.clone();
        }
        match answer {
            Answer::Reject { reason, .. } => {
                return json!({"behavior": "deny", "message": rejection(&reason)});
            }
            Answer::Approve { option: None } => {}
            Answer::Approve { option: Some(index) } => {
                allow["updatedPermissions"] = json!([self.options[index].1])
            }
            Answer::Replies { replies } => {
                let answers =
                    ask.questions().iter().zip(&replies).filter_map(|(question, reply)| {
                        Some((question.text.clone(), Value::from(question.reply_text(reply)?)))
                    });
                allow["updatedInput"]["answers"] = answers.collect();
            }
        }
        allow
    }
}

/// Returns `None` for a suggestion that cannot be put in words, which is then not offered.
fn option_for(suggestion: &Value) -> Option<ApprovalOption> {
    let is_for_session = suggestion["destination"] == "session";
    match suggestion["type"].as_str()? {
        "addRules" if suggestion["behavior"] == "allow" => {
            let rules = joined(&suggestion["rules"], rule_text)?;
            Some(if is_for_session {
                ApprovalOption::ForSession(rules)
            } else {
                ApprovalOption::Always(rules)
            })
        }
        "addDirectories" if is_for_session => {
            let folders =
                joined(&suggestion["directories"], |path| path.as_str().map(str::to_owned))?;
            Some(ApprovalOption::Folders(folders))
        }
        "setMode" if is_for_session && suggestion["mode"] == "acceptEdits" => {
            Some(ApprovalOption::Edits)
        }
        _ => None,
    }
}

/// The texts of all the items of a list, or `None` if any item has none.
fn joined(list: &Value, text_of: impl Fn(&Value) -> Option<String>) -> Option<String> {
    let texts: Option<Vec<String>> = list.as_array()?.iter().map(text_of).collect();
    Some(texts?.join(", "))
}

fn rule_text(rule: &Value) -> Option<String> {
    let tool = rule["toolName"].as_str()?;
    Some(match rule["ruleContent"].as_str() {
        Some(content) => format!("{tool}({content})"),
        None => tool.to_owned(),
    })
}
