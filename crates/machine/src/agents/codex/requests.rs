//! Turns Codex's requests into asks, and answers into its results.

use serde_json::{Map, Value, json};
use tooltrail_core::classify::shell;
use tooltrail_protocol::{
    Answer, ApprovalOption, Ask, AskContent, AskStage, Question, QuestionOption, Reply,
};

use super::mcp::{self, McpKey};
use super::messages::items::{ChangeKind, FileChange};
use super::messages::requests::{
    self as messages, CommandApproval, Decision, FileChangeApproval, PermissionsApproval, Request,
    Subject,
};
use super::turn::RunningTurn;

/// What Codex calls the parts of an ask. An answer names them only by their positions.
pub enum AnswerKey {
    /// One decision for each of the ask's further options.
    Decisions(Vec<Decision>),
    /// One id for each of its questions.
    QuestionIds(Vec<String>),
    /// The permissions that are asked for.
    Permissions(Map<String, Value>),
    Mcp(McpKey),
}

pub fn to_ask(request: Request, turn: &RunningTurn) -> (Ask, AnswerKey) {
    let item_id = request.context.item_id;
    let (mut ask, key) = match request.subject {
        Subject::Command(approval) => command_ask(approval),
        Subject::FileChange(approval) => {
            file_change_ask(approval, item_id.as_ref().and_then(|id| turn.file_changes(id)))
        }
        Subject::Questions(asked) => questions_ask(asked.questions),
        Subject::Permissions(approval) => permissions_ask(approval),
        Subject::Elicitation(params) => {
            let (ask, key) = mcp::to_ask(params, turn.mcp_calls());
            return (ask, AnswerKey::Mcp(key));
        }
    };
    ask.call = item_id;
    ask.note = request.context.reason;
    (ask, key)
}

fn call_ask(tool: &str, input: Value) -> Ask {
    Ask::new(AskContent::Call { tool: tool.to_owned(), input: input.to_string() })
}

fn command_ask(approval: CommandApproval) -> (Ask, AnswerKey) {
    let mut input = approval.input;
    if input.kind.as_deref() == Some("command") {
        input.kind = None;
    }
    let mut ask = call_ask("exec_command", json!(input));
    // The call's own card shows only its command, and these requests are about something more.
    ask.stands_alone = approval.approval_id.is_some()
        || input.kind.is_some()
        || input.network_approval_context.is_some()
        || input.additional_permissions.is_some();

    let mut decisions = Vec::new();
    for decision in approval.available_decisions.unwrap_or_default() {
        if let Some(option) = option_for(&decision) {
            ask.options.push(option);
            decisions.push(decision);
        }
    }
    (ask, AnswerKey::Decisions(decisions))
}

/// Returns `None` for a decision that is not a further way to approve, or that is not known.
fn option_for(decision: &Decision) -> Option<ApprovalOption> {
    match decision {
        Decision::AcceptForSession => Some(ApprovalOption::Again),
        Decision::AcceptWithExecpolicyAmendment { execpolicy_amendment: words, .. } => {
            let quoted: Vec<String> =
                words.iter().map(|word| shell::quoted(word).to_string()).collect();
            Some(ApprovalOption::Always(format!("{} …", quoted.join(" "))))
        }
        Decision::Accept | Decision::Decline | Decision::Other(_) => None,
    }
}

fn file_change_ask(
    approval: FileChangeApproval,
    changes: Option<&[FileChange]>,
) -> (Ask, AnswerKey) {
    let mut input = Map::new();
    if let Some(folder) = &approval.grant_root {
        input.insert("grantRoot".to_owned(), folder.as_str().into());
    }
    if let Some(changes) = changes {
        input.extend(patch_input(changes));
    }
    let mut ask = call_ask("apply_patch", input.into());
    // The patch on the call's own card names a file that it deletes, but has none of its text.
    let mut kinds = changes.unwrap_or_default().iter().map(|change| &change.kind);
    let deletes_a_file = kinds.any(|kind| matches!(kind, ChangeKind::Delete));
    ask.stands_alone = approval.grant_root.is_some() || deletes_a_file;
    ask.options.push(ApprovalOption::Again);
    // A change that the daemon has not described cannot be shown, so it cannot be approved.
    if changes.is_none() {
        ask.stage = AskStage::Observed;
    }
    (ask, AnswerKey::Decisions(vec![Decision::AcceptForSession]))
}

/// The input of a call to `apply_patch` that makes these changes. Each move is a field of its own.
fn patch_input(changes: &[FileChange]) -> Map<String, Value> {
    let mut input = Map::new();
    let mut patch = String::new();
    for FileChange { path, kind, diff } in changes {
        let (verb, line_prefix) = match kind {
            ChangeKind::Add => ("Add", "+"),
            ChangeKind::Delete => ("Delete", "-"),
            ChangeKind::Update { .. } | ChangeKind::Other => ("Update", ""),
        };
        // A line break in a path would make the rest of it look like a line of the patch.
        patch += &format!("*** {verb} File: {}\n", path.replace('\n', "␊"));
        for line in diff.lines() {
            patch += &format!("{line_prefix}{line}\n");
        }
        if let ChangeKind::Update { move_path: Some(new_path) } = kind {
            input.insert(format!("{path} →"), new_path.as_str().into());
        }
    }
    input.insert("patch".to_owned(), patch.into());
    input
}

fn questions_ask(asked: Vec<messages::Question>) -> (Ask, AnswerKey) {
    let has_secret = asked.iter().any(|question| question.is_secret == Some(true));
    let question_ids = asked.iter().map(|question| question.id.clone()).collect();
    let mut ask = Ask::new(AskContent::Questions(asked.into_iter().map(to_question).collect()));
    // An answer is shown on every surface, so a secret is typed only in Codex's own terminal.
    if has_secret {
        ask.stage = AskStage::Observed;
    }
    (ask, AnswerKey::QuestionIds(question_ids))
}

fn to_question(asked: messages::Question) -> Question {
    let allows_text = asked.is_other != Some(false) || asked.options.is_none();
    let mut options = Vec::new();
    for option in asked.options.unwrap_or_default() {
        let description = option.description.filter(|text| !text.trim().is_empty());
        options.push(QuestionOption { label: option.label, description });
    }
    Question {
        text: asked.question,
        options,
        min_choices: 1,
        max_choices: 1,
        allows_text,
        rules: None,
    }
}

/// Approving it grants the permissions until the turn ends.
fn permissions_ask(approval: PermissionsApproval) -> (Ask, AnswerKey) {
    let mut permissions = approval.permissions;
    permissions.retain(|_, value| !value.is_null());
    let mut ask = call_ask("request_permissions", permissions.clone().into());
    // The call's own card has the paths as the model wrote them, and these are resolved.
    ask.stands_alone = true;
    ask.options.push(ApprovalOption::Again);
    (ask, AnswerKey::Permissions(permissions))
}

impl AnswerKey {
    /// The result that answers the request. `answer` must be one of those that `ask` offers.
    pub fn result(&self, ask: &Ask, answer: &Answer) -> Value {
        match self {
            Self::Decisions(further) => {
                let decision = match answer {
                    Answer::Approve { option: None } => &Decision::Accept,
                    Answer::Approve { option: Some(index) } => &further[*index],
                    Answer::Reject { .. } | Answer::Replies { .. } => &Decision::Decline,
                };
                json!({"decision": decision})
            }
            Self::QuestionIds(ids) => {
                let mut answers = Map::new();
                if let Answer::Replies { replies } = answer {
                    for ((id, question), reply) in ids.iter().zip(ask.questions()).zip(replies) {
                        answers.insert(id.clone(), json!({"answers": to_answers(question, reply)}));
                    }
                }
                json!({"answers": answers})
            }
            Self::Permissions(asked) => match answer {
                Answer::Approve { option: None } => json!({"permissions": asked, "scope": "turn"}),
                Answer::Approve { option: Some(_) } => {
                    json!({"permissions": asked, "scope": "session"})
                }
                Answer::Reject { .. } | Answer::Replies { .. } => {
                    json!({"permissions": {}, "scope": "turn"})
                }
            },
            Self::Mcp(key) => key.result(answer),
        }
    }
}

fn to_answers(question: &Question, reply: &Reply) -> Vec<String> {
    let mut answers = question.chosen_labels(reply);
    let typed = reply.text.trim();
    if !typed.is_empty() {
        answers.push(typed.to_owned());
    }
    answers
}
