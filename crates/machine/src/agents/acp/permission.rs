//! Turns an agent's request for permission into an ask, and an answer into its response.
//!
//! Invariant: a plain approval or rejection selects only an option that is for this one call.

use agent_client_protocol_schema::v1::{
    RequestPermissionOutcome, RequestPermissionResponse, SelectedPermissionOutcome,
};
use serde::Deserialize;
use serde_json::Value;
use tooltrail_core::words::Words;
use tooltrail_protocol::{Answer, ApprovalOption, Ask, AskContent};
use tooltrail_runtime::Logged as _;

use super::calls::{Call, CallKey};
use super::note::{self, Shown};

/// Claude's adapter gives this name to the call that presents a plan. That call's own card shows
/// the plan. Other agents' calls do not, so their plans need a card of their own.
const CLAUDE_ADAPTER_PLAN_CALL: &str = "ExitPlanMode";

pub struct PermissionRequest {
    pub call: CallKey,
    approvals: Options,
    rejections: Options,
}

/// The ways to approve, or those to reject.
#[derive(Default)]
struct Options {
    /// The option that the plain answer selects.
    plain: Option<PermissionOption>,
    further: Vec<PermissionOption>,
}

/// The schema's own type for this fails on a kind that it does not know.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PermissionOption {
    option_id: String,
    #[serde(default)]
    name: String,
    kind: String,
}

impl PermissionRequest {
    /// Returns `None` for a request that cannot be read, or that has no option to offer.
    pub fn parse(params: &Value) -> Option<Self> {
        let call = CallKey::of(params, &params["toolCall"])?;
        let mut approvals = Options::default();
        let mut rejections = Options::default();
        for option in params["options"].as_array()? {
            let parsed = PermissionOption::deserialize(option);
            let Some(option) = parsed.or_debug("read an option of a request") else { continue };
            if option.kind.starts_with("allow_") {
                approvals.add(option);
            } else if option.kind.starts_with("reject_") {
                rejections.add(option);
            } else {
                // Nobody could be told whether it lets the call run.
                tracing::warn!("left out a hosted agent's option of the kind `{}`", option.kind);
            }
        }
        let has_options = !approvals.is_empty() || !rejections.is_empty();
        has_options.then_some(Self { call, approvals, rejections })
    }

    /// `can_use_calls_card` is false if the call's card in the transcript cannot take the ask.
    pub fn ask(&self, call: &Call, can_use_calls_card: bool, words: &Words) -> Ask {
        let stands_alone = !can_use_calls_card || call.has_ended;
        let mut ask = match plan_in(call) {
            Some(plan) => plan_ask(call, plan, stands_alone),
            None => self.call_ask(call, stands_alone, words),
        };
        if !call.has_ended {
            ask.call = Some(self.call.id.clone());
        }
        ask.lacks_plain_approval = self.approvals.plain.is_none();
        ask.options = self.approvals.further_labels(words).map(ApprovalOption::Named).collect();
        ask.rejection_options = self.rejections.further_labels(words).collect();
        ask
    }

    fn call_ask(&self, call: &Call, stands_alone: bool, words: &Words) -> Ask {
        let title = call.field("title").as_str().unwrap_or_default();
        let input = call.field("rawInput");
        let input = if input.is_null() { "{}".to_owned() } else { input.to_string() };
        let shown = if stands_alone { Shown::input() } else { Shown::on_card_of(call) };
        let reject = self.rejections.plain_label("approval.reject", words);
        let approve = self.approvals.plain_label("approval.approve", words);
        let has_own_labels = self.rejections.plain.is_some() || self.approvals.plain.is_some();
        Ask {
            stands_alone,
            note: note::of(call, &shown),
            labels: has_own_labels.then_some([reject, approve]),
            ..Ask::new(AskContent::Call { tool: title.to_owned(), input })
        }
    }

    /// If the agent has no option for the answer, its request is cancelled.
    pub fn response(&self, answer: &Answer) -> RequestPermissionResponse {
        let chosen = match answer {
            Answer::Approve { option } => self.approvals.get(*option),
            Answer::Reject { option, .. } => self.rejections.get(*option),
            Answer::Replies { .. } => None,
        };
        let Some(option) = chosen else { return Self::cancellation() };
        let selected = SelectedPermissionOutcome::new(option.option_id.clone());
        RequestPermissionResponse::new(RequestPermissionOutcome::Selected(selected))
    }

    pub fn cancellation() -> RequestPermissionResponse {
        RequestPermissionResponse::new(RequestPermissionOutcome::Cancelled)
    }
}

/// An agent presents a plan by asking to switch its mode.
fn plan_in(call: &Call) -> Option<&str> {
    if call.field("kind") != "switch_mode" {
        return None;
    }
    let in_content = call.field("content")[0]["content"]["text"].as_str();
    call.field("rawInput")["plan"].as_str().or(in_content)
}

/// A plan has tooltrail's own labels.
fn plan_ask(call: &Call, plan: &str, stands_alone: bool) -> Ask {
    Ask {
        stands_alone: stands_alone || call.field("name") != CLAUDE_ADAPTER_PLAN_CALL,
        note: note::of(call, &Shown::text(plan)),
        ..Ask::new(AskContent::Plan { text: plan.to_owned(), file: None })
    }
}

impl Options {
    fn add(&mut self, option: PermissionOption) {
        if self.plain.is_none() && option.scope() == "once" {
            self.plain = Some(option);
        } else {
            self.further.push(option);
        }
    }

    fn is_empty(&self) -> bool {
        self.plain.is_none() && self.further.is_empty()
    }

    /// `None` stands for the plain answer.
    fn get(&self, index: Option<usize>) -> Option<&PermissionOption> {
        match index {
            Some(index) => self.further.get(index),
            None => self.plain.as_ref(),
        }
    }

    fn plain_label(&self, default_key: &str, words: &Words) -> String {
        self.plain.as_ref().map_or_else(|| words.say(default_key), |option| option.label(words))
    }

    fn further_labels(&self, words: &Words) -> impl Iterator<Item = String> {
        self.further.iter().map(|option| option.label(words))
    }
}

impl PermissionOption {
    /// `once`, `always`, or what a later version of the protocol adds.
    fn scope(&self) -> &str {
        self.kind.split_once('_').map_or("", |(_, scope)| scope)
    }

    /// The agent's label, and how long the option lasts unless the label starts by saying so.
    fn label(&self, words: &Words) -> String {
        let name = if self.name.trim().is_empty() { &self.option_id } else { &self.name };
        match self.scope() {
            "once" => name.clone(),
            "always" if name.to_lowercase().starts_with("always") => name.clone(),
            "always" => words.named("hosted.always", name),
            _ => format!("{name} ({})", self.kind),
        }
    }
}
