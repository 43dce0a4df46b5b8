//! The card of a plan that the agent presents for approval.

use super::source::CardSource;
use super::{Card, CardBody, Head, Plan, TodoState, todo};
use crate::ask::{self, Answer, AskContent};
use crate::paths;
use crate::state::CallState;

pub fn card(source: &CardSource<'_>) -> Card {
    let words = source.words;
    let markdown = markdown(source);
    let (heading, rest) = split_heading(&markdown);
    let title = heading.map(str::to_owned).or(source.input.get("plan").get("title").non_blank());
    let summary = if rest.is_empty() { words.say("plan-card.empty") } else { rest.to_owned() };
    let row_title = words.say(match source.view.state {
        CallState::Streaming => "plan-card.now",
        CallState::Running | CallState::Waiting => "plan-card.ready",
        CallState::Success => "plan-card.done",
        CallState::Error | CallState::Cancelled | CallState::Interrupted => {
            "plan-card.not-approved"
        }
    });
    let row = Head::new(row_title, title.clone());
    let body = CardBody::Plan(Plan { title, progress: progress(source), summary });
    Card { row, ..source.card(Head::new(file_name(source), None), body) }
}

fn markdown(source: &CardSource<'_>) -> String {
    if let Some(AskContent::Plan { text, .. }) = source.ask_content() {
        return text.clone();
    }
    source.detail.get("plan").non_blank().or_else(|| ask::plan_in(source.input)).unwrap_or_default()
}

/// The top-level heading that the text starts with, if it does, and the rest of the text.
fn split_heading(markdown: &str) -> (Option<&str>, &str) {
    let Some(after_mark) = markdown.trim_start().strip_prefix("# ") else {
        return (None, markdown.trim());
    };
    let (heading, rest) = after_mark.split_once('\n').unwrap_or((after_mark, ""));
    (Some(heading.trim()), rest.trim())
}

/// The name of the plan's file, or else a name that is made up from the plan's id.
fn file_name(source: &CardSource<'_>) -> String {
    let path = match source.ask_content() {
        Some(AskContent::Plan { file: None, .. }) => return source.words.say("plan-card.name"),
        Some(AskContent::Plan { file, .. }) => file.clone(),
        _ => source.input.get("planFilePath").or(source.detail.get("filePath")).non_blank(),
    };
    let name = path.map(|path| paths::name(&path).to_owned());
    match name.or(source.input.get("plan").get("id").non_blank()) {
        Some(name) if name.ends_with(".md") => name,
        Some(id) => format!("plan-{id}.md"),
        None => "plan-working.md".to_owned(),
    }
}

fn progress(source: &CardSource<'_>) -> Option<String> {
    let steps = todo::read_list(source.input.get("plan").get("steps"));
    if !steps.is_empty() {
        let done = steps.iter().filter(|step| step.state == TodoState::Completed).count();
        let counts = [("x", done.into()), ("y", steps.len().into())];
        return Some(source.words.with("plan-card.progress", &counts));
    }
    let was_approved_here = matches!(source.answer(), Some(Answer::Approve { .. }));
    let key = match source.view.state {
        CallState::Success => "plan-card.approved",
        CallState::Running if was_approved_here => "plan-card.approved",
        CallState::Waiting => "plan-card.awaiting",
        _ => return None,
    };
    Some(source.words.say(key))
}
