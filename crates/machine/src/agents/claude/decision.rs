//! Turns Claude Code's permission request into an ask, and an answer into its decision.
//!
//! Invariant: what goes back to Claude Code is copied as it was written. Decoding and encoding it
//! would change half of a surrogate pair, or a long number.

use serde_json::{Value, json};
use tooltrail_core::ask::{content_of_call, given_questions, rejection};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::json::Json;
use tooltrail_protocol::{Answer, ApprovalOption, Ask, AskKind, Reply};

const ACCEPT_EDITS: &str = r#"{"type":"setMode","mode":"acceptEdits","destination":"session"}"#;

pub struct PermissionRequest<'a> {
    tool_name: &'a str,
    tool: Tool,
    input: Json<'a>,
    /// The further ways to approve, each with the JSON of the change of permissions that it stands for.
    options: Vec<(ApprovalOption, &'a str)>,
}

impl<'a> PermissionRequest<'a> {
    pub fn new(tool_name: &'a str, input: Json<'a>, suggestions: Json<'a>) -> Self {
        let mut options = Vec::new();
        let tool = match tool_name {
            "AskUserQuestion" => Tool::Ask,
            "ExitPlanMode" => {
                options.push((ApprovalOption::Edits, ACCEPT_EDITS));
                Tool::Plan
            }
            _ => {
                for suggestion in suggestions.items() {
                    if let Some(option) = option_for(suggestion) {
                        options.push((option, suggestion.raw()));
                    }
                }
                Tool::Other
            }
        };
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
            ..Ask::new(content_of_call(self.tool, self.tool_name, self.input.raw()))
        }
    }

    /// The decision, as JSON.
    pub fn decision(&self, ask: &Ask, answer: Answer) -> String {
        let mut members = vec![r#""behavior":"allow""#.to_owned()];
        match answer {
            Answer::Reject { reason, .. } => {
                return json!({"behavior": "deny", "message": rejection(&reason)}).to_string();
            }
            Answer::Approve { option } => {
                // Claude Code ignores the approval of a plan unless the input comes with it.
                if ask.kind() == AskKind::Plan && self.input.exists() {
                    members.push(format!(r#""updatedInput":{}"#, self.input.raw()));
                }
                if let Some(index) = option {
                    members.push(format!(r#""updatedPermissions":[{}]"#, self.options[index].1));
                }
            }
            Answer::Replies { replies } => {
                members.push(format!(r#""updatedInput":{}"#, self.input_with(ask, &replies)));
            }
        }
        object_of(&members)
    }

    /// The input with `answers`, in which each reply is under the text of its question.
    fn input_with(&self, ask: &Ask, replies: &[Reply]) -> String {
        let mut answers = Vec::new();
        let questions = given_questions(self.input).zip(ask.questions());
        for ((given, question), reply) in questions.zip(replies) {
            let key = given.get("question");
            if let Some(text) = question.reply_text(reply)
                && key.is_string()
            {
                answers.push(format!("{}:{}", key.raw(), Value::from(text)));
            }
        }
        let mut members = Vec::new();
        for (key, value) in self.input.entries() {
            if key.raw_str() != "answers" {
                members.push(format!("{}:{}", key.raw(), value.raw()));
            }
        }
        members.push(format!(r#""answers":{}"#, object_of(&answers)));
        object_of(&members)
    }
}

fn object_of(members: &[String]) -> String {
    format!("{{{}}}", members.join(","))
}

/// Returns `None` for a suggestion that cannot be put in words, which is then not offered.
fn option_for(suggestion: Json<'_>) -> Option<ApprovalOption> {
    let is_for_session = suggestion.get("destination").raw_str() == "session";
    match suggestion.kind() {
        "addRules" if suggestion.get("behavior").raw_str() == "allow" => {
            let rules = joined(suggestion.get("rules"), rule_text)?;
            Some(if is_for_session {
                ApprovalOption::ForSession(rules)
            } else {
                ApprovalOption::Always(rules)
            })
        }
        "addDirectories" if is_for_session => {
            let folders = joined(suggestion.get("directories"), |path| path.non_blank())?;
            Some(ApprovalOption::Folders(folders))
        }
        "setMode" if is_for_session && suggestion.get("mode").raw_str() == "acceptEdits" => {
            Some(ApprovalOption::Edits)
        }
        _ => None,
    }
}

/// The texts of all the items of a list, or `None` if it is empty or any item has none.
fn joined(list: Json<'_>, text_of: impl Fn(Json<'_>) -> Option<String>) -> Option<String> {
    let texts: Option<Vec<String>> = list.items().map(text_of).collect();
    Some(texts.filter(|texts| !texts.is_empty())?.join(", "))
}

fn rule_text(rule: Json<'_>) -> Option<String> {
    let tool = rule.get("toolName").str()?;
    Some(match rule.get("ruleContent").str() {
        Some(content) => format!("{tool}({content})"),
        None => tool.into_owned(),
    })
}
