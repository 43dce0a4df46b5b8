//! Builds the foot of a card that has an ask: its status, and its controls if it can be answered.
//!
//! Invariant: nobody approves what they cannot see. Whatever the card's body leaves out of the input
//! is in the footer, and hidden characters are spelled out in both.

use super::source::CardSource;
use super::{Card, CardBody, Controls, Footer};
use crate::ask::{Answer, ApprovalOption, Ask, AskKind, AskStage};
use crate::classify::PATH_KEYS;
use crate::state::{CallState, Status};
use crate::words::Words;
use crate::{body, text};

/// The keys of an input that each kind of body shows.
const KEYS_IN_COMMAND: &[&str] = &["command", "cmd", "description"];
const KEYS_IN_DIFF: &[&str] =
    &["content", "edits", "old_string", "new_string", "oldText", "newText", "input", "patch"];
const KEYS_IN_CODE: &[&str] = &["code"];

pub fn of(source: &CardSource<'_>, card: &Card) -> Option<Footer> {
    if card.state == CallState::Waiting {
        Some(waiting_footer(source, card))
    } else {
        closed_footer(source, card.state)
    }
}

/// A call can wait without an ask, if only its transcript says so. It then has no controls.
fn waiting_footer(source: &CardSource<'_>, card: &Card) -> Footer {
    let placed = source.viewer.session.asks.of(source.view.id);
    let ask = placed.map(|placed| &placed.ask).filter(|ask| ask.is_waiting());
    let controls =
        ask.filter(|ask| ask.stage == AskStage::Open).map(|ask| controls(ask, source.words));
    let is_plan = controls.as_ref().is_some_and(|controls| controls.kind == AskKind::Plan);
    let status = if is_plan {
        source.words.say("approval.choose")
    } else {
        source.viewer.status_word(Status::Blocked)
    };

    let mut details = Vec::new();
    if controls.is_some() && ask.is_some_and(|ask| ask.may_be_declined) {
        let agent = source.viewer.agent_name().unwrap_or_default();
        details.push(source.words.named("approval.may-be-declined", agent));
    }
    details.extend(ask.and_then(|ask| ask.note.clone()));
    details.extend(input_not_in_body(source, &card.body));
    let details = details.iter().map(|detail| text::revealed(detail)).collect();
    Footer { status: Some(status), open: true, details, outcome: None, controls }
}

/// Returns `None` if the call had no ask, or if there is nothing to say of it.
fn closed_footer(source: &CardSource<'_>, state: CallState) -> Option<Footer> {
    let viewer = source.viewer;
    let placed = viewer.session.asks.of(source.view.id)?;
    let outcome = viewer.verdict(placed).map(|verdict| viewer.verdict_words(verdict));
    let status = match (source.answer(), state) {
        (Some(Answer::Approve { .. }), CallState::Running) => {
            Some(source.words.say("approval.starting"))
        }
        // The answer has been taken. It is not called a verdict until the agent's result agrees.
        (Some(Answer::Reject { .. }), CallState::Running) if outcome.is_none() => {
            Some(source.words.say("approval.rejection-sent"))
        }
        _ => None,
    };
    if status.is_none() && outcome.is_none() {
        return None;
    }
    Some(Footer { status, open: false, details: Vec::new(), outcome, controls: None })
}

fn controls(ask: &Ask, words: &Words) -> Controls {
    let kind = ask.kind();
    let default_keys = match kind {
        AskKind::Plan => ["page.stay", "page.execute"],
        AskKind::Permission | AskKind::Question => ["approval.reject", "approval.approve"],
    };
    let [reject, approve] =
        ask.labels.clone().unwrap_or_else(|| default_keys.map(|key| words.say(key)));
    let options =
        ask.options.iter().map(|option| text::revealed(&option_label(option, kind, words)));
    Controls {
        ask: ask.id.clone(),
        kind,
        reject,
        approve,
        has_plain_approval: !ask.lacks_plain_approval,
        options: options.collect(),
        rejection_options: ask
            .rejection_options
            .iter()
            .map(|label| text::revealed(label))
            .collect(),
    }
}

fn option_label(option: &ApprovalOption, kind: AskKind, words: &Words) -> String {
    match option {
        ApprovalOption::Named(name) => name.clone(),
        ApprovalOption::Always(rule) => words.named("way.always", rule),
        ApprovalOption::ForSession(rule) => words.named("way.for-session", rule),
        ApprovalOption::Again => words.say("way.again"),
        ApprovalOption::Folders(folders) => words.named("way.folders", folders),
        ApprovalOption::Edits if kind == AskKind::Plan => words.say("way.execute-edits"),
        ApprovalOption::Edits => words.say("way.edits"),
    }
}

/// The lines or the `key: value` pairs of the input that the body does not show.
fn input_not_in_body(source: &CardSource<'_>, body: &CardBody) -> Vec<String> {
    let keys_in_body: &[&str] = match body {
        CardBody::Plan(_) | CardBody::Question { .. } => return Vec::new(),
        CardBody::Command { command, .. } if !command.is_empty() => KEYS_IN_COMMAND,
        CardBody::Diff(files) if !files.is_empty() => KEYS_IN_DIFF,
        CardBody::Cell(_) | CardBody::Script { .. } => KEYS_IN_CODE,
        CardBody::Command { .. }
        | CardBody::Diff(_)
        | CardBody::Search { .. }
        | CardBody::Thinking(_)
        | CardBody::Todo(_)
        | CardBody::Mcp { .. }
        | CardBody::Agent { .. }
        | CardBody::Generic { .. } => &[],
    };
    let body_shows_input = !keys_in_body.is_empty();
    if !source.input.is_object() {
        // A diff shows all of a patch, except that it moves its file.
        let is_left_out = |line: &&str| !body_shows_input || line.starts_with("*** Move to:");
        return source.input_text.lines().filter(is_left_out).map(str::to_owned).collect();
    }
    let mut pairs = Vec::new();
    for (key, value) in source.input.entries() {
        // For a tool that we know, a flag that is off changes nothing.
        let has_no_effect = value.is_null() || (body_shows_input && value.is_false());
        let is_shown = keys_in_body.contains(&key.raw_str())
            || is_known_path(source, body, key.raw_str(), &value.text());
        if !has_no_effect && !is_shown {
            pairs.push(format!("{}: {}", key.text(), body::plain(value)));
        }
    }
    pairs
}

/// True if the argument is the path of a file in the diff, or is the session's own folder.
fn is_known_path(source: &CardSource<'_>, body: &CardBody, key: &str, value: &str) -> bool {
    if let CardBody::Diff(files) = body {
        return PATH_KEYS.contains(&key)
            && files.iter().any(|file| file.path == source.viewer.short_path(value));
    }
    key == "cwd" && source.viewer.session.log(0).facts.cwd.as_deref() == Some(value)
}

/// Spells out the characters that would not be seen, in a body that is being approved.
pub fn reveal_hidden_characters(body: &mut CardBody) {
    match body {
        CardBody::Command { command: code, .. } | CardBody::Script { code, .. } => {
            *code = text::revealed(code);
        }
        CardBody::Cell(cell) => cell.code = text::revealed(&cell.code),
        CardBody::Diff(files) => {
            for file in files {
                file.reveal_hidden_characters();
            }
        }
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
