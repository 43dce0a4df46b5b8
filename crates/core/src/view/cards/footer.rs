//! The foot of a card that has an ask: its status, and its controls if it can be answered.
//!
//! Invariant: nobody approves what they cannot see. Whatever of the input the card's body leaves
//! out is in the footer, and hidden characters are spelled out in both.

use serde::Serialize;

use super::{Card, CardBody, CardSource};
use crate::ask::{Answer, ApprovalOption, Ask, AskKind, AskStage};
use crate::classify::PATH_KEYS;
use crate::json::Json;
use crate::state::CallState;
use crate::words::Words;
use crate::{body, text};

/// The parts of an input that a command's card shows, and a diff's.
const IN_COMMAND: &[&str] = &["command", "cmd", "description"];
const IN_DIFF: &[&str] =
    &["content", "edits", "old_string", "new_string", "oldText", "newText", "input", "patch"];

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Footer {
    pub status: Option<String>,
    /// It still waits for an answer.
    pub open: bool,
    /// Why the agent asks, and the rest of the input.
    pub details: Vec<String>,
    /// What was chosen, and where.
    pub outcome: Option<String>,
    pub controls: Option<Controls>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Controls {
    /// The id of the ask that they answer.
    pub ask: String,
    pub kind: AskKind,
    pub reject: String,
    pub approve: String,
    pub options: Vec<String>,
}

pub fn of(source: &CardSource<'_>, card: &Card) -> Option<Footer> {
    let (words, held) = (source.words, source.viewer.session.asks.of(source.view.id));
    if card.state == CallState::Waiting {
        let ask = held.map(|held| &held.ask).filter(|ask| ask.is_waiting());
        let controls =
            ask.filter(|ask| ask.stage == AskStage::Open).map(|ask| controls(ask, words));
        let is_plan = controls.as_ref().is_some_and(|controls| controls.kind == AskKind::Plan);
        let status = words.say(if is_plan { "approval.choose" } else { "status.blocked" });
        let details = ask.and_then(|ask| ask.note.clone()).into_iter().chain(unshown(source, card));
        let details = details.map(|detail| text::revealed(&detail)).collect();
        return Some(Footer { status: Some(status), open: true, details, outcome: None, controls });
    }
    let outcome = source.viewer.verdict(held?).map(|verdict| source.viewer.verdict_words(verdict));
    let status = match (&held?.ask.stage, card.state) {
        (AskStage::Answered(Answer::Approve { .. }, _), CallState::Running) => {
            Some("approval.starting")
        }
        (AskStage::Answered(..), CallState::Running) => Some("approval.sending"),
        _ => None,
    };
    let status = status.map(|key| words.say(key));
    (status.is_some() || outcome.is_some()).then(|| Footer {
        status,
        open: false,
        details: Vec::new(),
        outcome,
        controls: None,
    })
}

fn controls(ask: &Ask, words: &Words) -> Controls {
    let keys = match ask.kind() {
        AskKind::Plan => ["page.stay", "page.execute"],
        AskKind::Permission | AskKind::Question => ["approval.reject", "approval.approve"],
    };
    let [reject, approve] = ask.labels.clone().unwrap_or_else(|| keys.map(|key| words.say(key)));
    let name = |way: &ApprovalOption| match way {
        ApprovalOption::Named(name) => name.clone(),
        ApprovalOption::Always(rule) => words.named("way.always", rule),
        ApprovalOption::ForSession(rule) => words.named("way.for-session", rule),
        ApprovalOption::Again => words.say("way.again"),
        ApprovalOption::Folders(folders) => words.named("way.folders", folders),
        ApprovalOption::Edits if ask.kind() == AskKind::Plan => words.say("way.execute-edits"),
        ApprovalOption::Edits => words.say("way.edits"),
    };
    let options = ask.options.iter().map(|way| text::revealed(&name(way))).collect();
    Controls { ask: ask.id.clone(), kind: ask.kind(), reject, approve, options }
}

fn unshown(source: &CardSource<'_>, card: &Card) -> Vec<String> {
    let (shown, is_text_shown): (&[&str], bool) = match &card.body {
        CardBody::Plan(_) | CardBody::Question { .. } => return Vec::new(),
        CardBody::Command { command, .. } if !command.is_empty() => (IN_COMMAND, true),
        CardBody::Diff(files) if !files.is_empty() => (IN_DIFF, true),
        CardBody::Cell(_) | CardBody::Script { .. } => (&["code"], true),
        CardBody::Command { .. }
        | CardBody::Diff(_)
        | CardBody::Search { .. }
        | CardBody::Thinking(_)
        | CardBody::Todo(_)
        | CardBody::Mcp { .. }
        | CardBody::Agent { .. }
        | CardBody::Generic { .. } => (&[], false),
    };
    if !source.input.is_object() {
        // A diff does not show that a patch moves its file.
        let lines = source
            .input_text
            .lines()
            .filter(|line| !is_text_shown || line.starts_with("*** Move to:"));
        return lines.map(str::to_owned).collect();
    }
    let is_idle = |value: Json<'_>| value.is_null() || (is_text_shown && value.is_false());
    let is_told = |key: &str, value: &str| match &card.body {
        CardBody::Diff(files) => {
            PATH_KEYS.contains(&key)
                && files.iter().any(|file| file.path == source.viewer.short_path(value))
        }
        _ => key == "cwd" && source.viewer.session.log(0).facts.cwd.as_deref() == Some(value),
    };
    let rest = source.input.entries().filter(|(key, value)| {
        !shown.contains(&key.tag()) && !is_idle(*value) && !is_told(key.tag(), &value.text())
    });
    rest.map(|(key, value)| format!("{}: {}", key.text(), body::plain(value))).collect()
}

/// Spells out the hidden characters in a body that is being approved.
pub fn reveal(body: &mut CardBody) {
    match body {
        CardBody::Command { command: code, .. } | CardBody::Script { code, .. } => {
            *code = text::revealed(code)
        }
        CardBody::Cell(cell) => cell.code = text::revealed(&cell.code),
        CardBody::Diff(files) => files.iter_mut().for_each(super::FileDiff::reveal),
        CardBody::Search { .. }
        | CardBody::Thinking(_)
        | CardBody::Todo(_)
        | CardBody::Plan(_)
        | CardBody::Question { .. }
        | CardBody::Mcp { .. }
        | CardBody::Agent { .. }
        | CardBody::Generic { .. } => {}
    }
}
