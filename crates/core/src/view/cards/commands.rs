//! The cards of shell commands.

use super::source::CardSource;
use super::tense::Tense;
use super::{Card, CardBody, Head};
use crate::classify::shell;
use crate::classify::tools::Tool;
use crate::state::CallState;
use crate::text;

const MAX_PREVIEW_CHARS: usize = 50;
const MAX_PROGRAM_LIST_CHARS: usize = 80;

pub fn card(source: &CardSource<'_>) -> Card {
    let words = source.words;
    let command = shell::command_text(source.input);
    let description = source.input.get("description").non_blank();
    let plain_title = command_tense(source).title("command-card", words);
    let title = description
        .clone()
        .or_else(|| title_with_programs(source, &command))
        .unwrap_or_else(|| plain_title.clone());
    let head = Head::new(title, Some(text::first_line(&command).to_owned()));
    let row = Head::new(plain_title, Some(preview(&command)));
    let status = source.call.in_background().then(|| words.say("command-card.background"));
    let body = CardBody::Command { command, description, output: source.output.clone() };
    Card { row, status, ..Card::new(source.view.state, head, body) }
}

/// `Ran command: cat, grep`.
fn title_with_programs(source: &CardSource<'_>, command: &str) -> Option<String> {
    let programs = shell::program_names(command);
    if programs.is_empty() {
        return None;
    }
    let list = text::cut_to(&programs.join(", "), MAX_PROGRAM_LIST_CHARS);
    let title = command_tense(source).title("command-card", source.words);
    Some(source.words.with("command-card.programs", &[("x", title.into()), ("y", list.into())]))
}

/// The card of a call that reads from, types into or stops a command that is already running.
pub fn control_card(source: &CardSource<'_>) -> Card {
    let typed = source.input.get("chars").str().filter(|chars| !chars.is_empty());
    let message = if source.call.tool == Tool::ShellKill {
        "kill-card"
    } else if typed.is_some() {
        "input-card"
    } else {
        "output-card"
    };
    // An exit code is that of the command, and not of the call that reached it.
    let has_exit_code = source.call.outcome.as_ref().is_some_and(|outcome| outcome.exit.is_some());
    let tense = if has_exit_code { command_tense(source) } else { source.tense() };
    let title = tense.title(message, source.words);
    let body = CardBody::Command {
        command: String::new(),
        description: source.input.get("description").non_blank(),
        output: source.output.clone(),
    };
    Card::new(source.view.state, Head::new(title, typed.as_deref().map(preview)), body)
}

/// A command that failed has still run, so it is in the past tense too.
fn command_tense(source: &CardSource<'_>) -> Tense {
    if source.view.state == CallState::Error { Tense::Past } else { source.tense() }
}

/// The start of some code, for a subtitle.
pub fn preview(code: &str) -> String {
    text::cut_to(text::first_line(code), MAX_PREVIEW_CHARS)
}
