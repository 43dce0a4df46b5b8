//! The foot of a card that has an ask: its status, and its controls if it can be answered.

use serde::Serialize;

use super::Source;
use crate::ask::Answer;
use crate::classify::tools::Tool;
use crate::state::CallState;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Footer {
    pub status: String,
    /// It still waits for an answer.
    pub open: bool,
    /// What was chosen: `Approved` or `Rejected`.
    pub outcome: Option<String>,
    pub controls: Option<Controls>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Controls {
    Permission { reject: String, approve: String, options: Vec<String> },
    Plan,
    Question,
}

pub fn of(source: &Source<'_>) -> Option<Footer> {
    let (words, state, tool) = (source.words, source.view.state, source.call.tool);
    let ask = source.ask();
    if state == CallState::Waiting {
        let controls = ask.filter(|ask| ask.answerable).map(|ask| match tool {
            Tool::Plan => Controls::Plan,
            Tool::Ask => Controls::Question,
            _ => {
                let [reject, approve] = ask.labels.clone().unwrap_or_else(|| {
                    ["approval.reject", "approval.approve"].map(|key| words.say(key))
                });
                Controls::Permission { reject, approve, options: ask.options.clone() }
            }
        });
        let key = if matches!(controls, Some(Controls::Plan)) {
            "approval.choose"
        } else {
            "status.blocked"
        };
        return Some(Footer { status: words.say(key), open: true, outcome: None, controls });
    }
    let (status, outcome) = match ask?.answer.as_ref()? {
        Answer::Approve { .. } if state.is_open() => ("approval.starting", "approval.approved"),
        Answer::Reject { .. } => ("card.cancelled", "approval.rejected"),
        Answer::Approve { .. } | Answer::Replies { .. } => return None,
    };
    Some(Footer {
        status: words.say(status),
        open: false,
        outcome: Some(words.say(outcome)),
        controls: None,
    })
}
