//! Turns Codex's requests into asks, and answers into its results.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tooltrail_core::classify::shell;
use tooltrail_protocol::{
    Answer, ApprovalOption, Ask, AskContent, AskStage, Question, QuestionOption, Reply,
};

use super::messages::{
    self, Answers, ChangeKind, CommandApproval, Decision, FileChange, FileChangeApproval, Request,
    RequestResult, Subject,
};

/// What Codex calls the parts of an ask. An answer names them only by their positions.
#[derive(Default)]
pub struct AnswerKey {
    /// One decision for each of the ask's further options.
    decisions: Vec<Decision>,
    /// One id for each of its questions.
    question_ids: Vec<String>,
}

/// `changes` are those of the item that the request is about, if they are known.
pub fn to_ask(request: Request, changes: Option<&[FileChange]>) -> (Ask, AnswerKey) {
    let (mut ask, key) = match request.subject {
        Subject::Command(approval) => command_ask(approval),
        Subject::FileChange(approval) => file_change_ask(approval, changes),
        Subject::Questions(asked) => questions_ask(asked.questions),
        Subject::Permissions(approval) => {
            let mut ask = call_ask("request_permissions", json!(approval));
            ask.stage = AskStage::Observed;
            (ask, AnswerKey::default())
        }
    };
    ask.call = request.context.item_id;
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

    let mut key = AnswerKey::default();
    for decision in approval.available_decisions.unwrap_or_default() {
        if let Some(option) = option_for(&decision) {
            ask.options.push(option);
            key.decisions.push(decision);
        }
    }
    (ask, key)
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
    ask.stands_alone = approval.grant_root.is_some();
    ask.options.push(ApprovalOption::Again);
    // A change that began before the driver subscribed cannot be shown, so it cannot be approved.
    if changes.is_none() {
        ask.stage = AskStage::Observed;
    }
    (ask, AnswerKey { decisions: vec![Decision::AcceptForSession], ..AnswerKey::default() })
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
    (ask, AnswerKey { question_ids, ..AnswerKey::default() })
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

impl AnswerKey {
    /// `answer` must be one of those that `ask` offers.
    pub fn result(&self, ask: &Ask, answer: &Answer) -> RequestResult {
        match answer {
            Answer::Approve { option: None } => RequestResult::Decision(Decision::Accept),
            Answer::Approve { option: Some(index) } => {
                RequestResult::Decision(self.decisions[*index].clone())
            }
            Answer::Reject { .. } => RequestResult::Decision(Decision::Decline),
            Answer::Replies { replies } => {
                let mut answers = BTreeMap::new();
                for (index, id) in self.question_ids.iter().enumerate() {
                    answers
                        .insert(id.clone(), to_answers(&ask.questions()[index], &replies[index]));
                }
                RequestResult::Answers(answers)
            }
        }
    }
}

fn to_answers(question: &Question, reply: &Reply) -> Answers {
    let mut answers = question.chosen_labels(reply);
    let typed = reply.text.trim();
    if !typed.is_empty() {
        answers.push(typed.to_owned());
    }
    Answers { answers }
}
