//! Turns an agent's request for permission into an ask, and an answer into its response.

use agent_client_protocol_schema::v1::{
    ContentBlock, PermissionOption, PermissionOptionKind, RequestPermissionOutcome,
    RequestPermissionResponse, SelectedPermissionOutcome, ToolCallContent, ToolCallUpdate,
    ToolKind,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tooltrail_protocol::{Answer, ApprovalOption, Ask, AskContent};
use tooltrail_runtime::Logged as _;

/// Claude's adapter gives this name to the call that presents a plan. That call's own card shows
/// the plan. Other agents' calls do not, so their plans need a card of their own.
const CLAUDE_ADAPTER_PLAN_CALL: &str = "ExitPlanMode";

/// The schema's own type for this request fails as a whole if one option is of an unknown kind, so
/// the options are read one by one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    tool_call: ToolCallUpdate,
    options: Vec<Value>,
}

pub struct PermissionRequest {
    call: ToolCallUpdate,
    /// The option that a plain approval selects.
    approve: PermissionOption,
    further_approvals: Vec<PermissionOption>,
    reject: Option<PermissionOption>,
}

impl PermissionRequest {
    /// Returns `None` for a request that cannot be read, or that has no option that allows the call.
    pub fn parse(params: Value) -> Option<Self> {
        let params: Params =
            serde_json::from_value(params).or_debug("read a request for permission")?;
        let mut allow_once = Vec::new();
        let mut allow_always = Vec::new();
        let mut reject = None;
        for option in params.options {
            let parsed = serde_json::from_value::<PermissionOption>(option);
            let Some(option) = parsed.or_debug("read an option of a request") else { continue };
            match option.kind {
                PermissionOptionKind::AllowOnce => allow_once.push(option),
                PermissionOptionKind::AllowAlways => allow_always.push(option),
                PermissionOptionKind::RejectOnce if reject.is_none() => reject = Some(option),
                _ => {}
            }
        }
        let mut approvals = allow_once.into_iter().chain(allow_always);
        let approve = approvals.next()?;
        Some(Self {
            call: params.tool_call,
            approve,
            further_approvals: approvals.collect(),
            reject,
        })
    }

    pub fn ask(&self) -> Ask {
        let call = &self.call.fields;
        let mut ask = Ask::new(AskContent::Call {
            tool: call.title.clone().unwrap_or_default(),
            input: json!(call.raw_input).to_string(),
        });
        ask.call = Some(self.call.tool_call_id.to_string());
        if let Some(reject) = &self.reject {
            ask.labels = Some([reject.name.clone(), self.approve.name.clone()]);
        }
        for option in &self.further_approvals {
            ask.options.push(ApprovalOption::Named(option.name.clone()));
        }
        if let Some(plan) = self.plan() {
            ask.content = AskContent::Plan { text: plan.to_owned(), file: None };
            ask.stands_alone = call.name.as_deref() != Some(CLAUDE_ADAPTER_PLAN_CALL);
            // A plan has tooltrail's own labels, unless approving it also allows later calls.
            if self.approve.kind == PermissionOptionKind::AllowOnce {
                ask.labels = None;
            }
        }
        ask
    }

    /// An agent presents a plan by asking to switch its mode.
    fn plan(&self) -> Option<&str> {
        let call = &self.call.fields;
        if call.kind != Some(ToolKind::SwitchMode) {
            return None;
        }
        if let Some(plan) = call.raw_input.as_ref().and_then(|input| input["plan"].as_str()) {
            return Some(plan);
        }
        let ToolCallContent::Content(first) = call.content.as_ref()?.first()? else { return None };
        let ContentBlock::Text(block) = &first.content else { return None };
        Some(&block.text)
    }

    /// If the agent has no option for the answer, its request is cancelled.
    pub fn response(&self, answer: &Answer) -> RequestPermissionResponse {
        let chosen = match answer {
            Answer::Approve { option: None } => Some(&self.approve),
            Answer::Approve { option: Some(index) } => self.further_approvals.get(*index),
            Answer::Reject { .. } => self.reject.as_ref(),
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
